"""The charts of a diagnostic test: predictive values, and a run of results."""

from collections.abc import Sequence

import numpy as np

from reportgen.drawing import palette
from reportgen.figures.canvas import DASH_DOT, POSTERIOR, PRIOR, Canvas, Dot
from reportgen.figures.plot import Axis, Plot
from reportgen.formats import Numbers
from reportgen.kinds.diagnostic.results import Diagnostic, Run
from reportgen.stats.diagnostic import Test, predictive_curves

NPV = DASH_DOT
MOST_NAMED_STEPS = 12


def curves(
    numbers: Numbers,
    test: Test | Diagnostic,
    prevalences: Sequence[float],
    x_label: str,
    y_label: str,
    names: Sequence[str],
) -> Canvas:
    """Both predictive values against prevalence. The first of `prevalences` is the problem's own."""
    canvas, test = Canvas(180), Test(test.sensitivity, test.specificity)
    plot = Plot(canvas, numbers, Axis(0, 1, x_label), Axis(0, 1, y_label))
    across, ppv, npv = predictive_curves(test)
    plot.curve([0, 1], [0, 1], PRIOR._replace(width=1))
    plot.curve(across, npv, NPV)
    plot.curve(across, ppv, POSTERIOR)
    for prevalence in prevalences[:1]:
        plot.vertical(prevalence)
    for position, prevalence in enumerate(prevalences):
        for value, pen in ((test.ppv(prevalence), POSTERIOR), (test.npv(prevalence), NPV)):
            if value is not None:
                plot.points(prevalence, value, Dot(pen.colour, hollow=position > 0))
                if position == 0:
                    plot.label(prevalence, value, numbers.number(value), pen.colour, "below")
    canvas.legend(
        list(zip((POSTERIOR, NPV, PRIOR._replace(width=1)), names, strict=True)), plot.left
    )
    return canvas


def run(numbers: Numbers, run: Run, start: str, x_label: str, y_label: str) -> Canvas:
    """The probability of the condition before the first result and after each."""
    canvas = Canvas(150)
    path = run.path
    steps = [
        start,
        *(f"{step.test or ''} {'+' if step.positive else '−'}".strip() for step in run.steps),
    ]
    named = len(path) <= MOST_NAMED_STEPS
    ticks = list(enumerate(steps)) if named else None
    plot = Plot(
        canvas,
        numbers,
        Axis(-0.4, len(path) - 0.6, x_label, ticks, whole=True),
        Axis(0, 1, y_label),
    )
    plot.horizontal(0.5)
    heights = np.array(path, float)
    plot.curve(range(len(path)), heights, POSTERIOR if named else POSTERIOR._replace(width=0.8))
    for step, probability in enumerate(path):
        if probability is not None and (named or step in (0, len(path) - 1)):
            colour = palette.POSTERIOR if step else palette.PRIOR
            plot.points(step, probability, Dot(colour, 7, hollow=not step))
            plot.label(step, probability, numbers.number(probability), colour, "over")
    return canvas
