"""Prior, likelihood and posterior as curves, zoomed to where the mass is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reportgen.drawing import palette
from reportgen.figures.canvas import LIKELIHOOD, PLAIN, POSTERIOR, PRIOR, WIDTH, Canvas, Key
from reportgen.figures.panels import Panels
from reportgen.figures.plot import Axis, Plot
from reportgen.formats import Numbers
from reportgen.kinds.conjugate.results import Bayes
from reportgen.stats.distributions import Distribution
from reportgen.stats.intervals import Interval

PENS = (PRIOR, LIKELIHOOD, POSTERIOR)
# A prior this many times wider than the posterior and the likelihood is shown only in part.
WIDEST_PRIOR = 5
Window = tuple[float, float]


def bulk(law: Distribution) -> Window:
    """Where nearly all the mass is, short of the far reaches of a heavy tail."""
    low, high = law.quantile(0.0005), law.upper_quantile(0.0005)
    first, third = law.quantile(0.1), law.upper_quantile(0.1)
    return max(low, first - 3 * (third - first)), min(high, third + 3 * (third - first))


def padded(low: float, high: float, support: Window) -> Window:
    """A little wider, and out to a boundary of the support that is near anyway."""
    span = max(high - low, abs(high) * 1e-12, 1e-200)
    start, end = support
    return (
        start if low - start < 0.3 * span else low - 0.05 * span,
        end if end - high < 0.3 * span else high + 0.05 * span,
    )


def window(analyses: Sequence[Bayes], theta0: float | None = None) -> Window:
    ends = [end for one in analyses for law in (one.posterior, one.likelihood) for end in bulk(law)]
    span = max(ends) - min(ends)
    optional = [bulk(one.prior) for one in analyses if one.prior.proper]
    for extra in optional + ([] if theta0 is None else [(theta0, theta0)]):
        if max(*ends, *extra) - min(*ends, *extra) <= WIDEST_PRIOR * span:
            ends += extra
    return padded(min(ends), max(ends), analyses[0].posterior.SUPPORT)


def trace(law: Distribution, low: float, high: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Points of the density, closer together where its mass is."""
    start, end = np.clip(bulk(law), low, high)
    xs = np.unique(np.concatenate([np.linspace(low, high, 90), np.linspace(start, end, 110)]))
    return xs, law.density(xs)


def peak(law: Distribution, low: float, high: float) -> float:
    """How high to draw. A density that is infinite at a boundary is followed only so far."""
    xs, ys = trace(law, low, high)
    margin = 0.015 * (high - low)
    keep = np.ones(len(xs), bool)
    for end in law.SUPPORT:
        if np.isfinite(end) and np.isinf(law.density(end)):
            keep &= np.abs(xs - end) >= margin
    return float(ys[keep].max())


def shade(plot: Plot, law: Distribution, part: Interval, fill: str) -> None:
    low, high = max(part.lower, plot.x.low), min(part.upper, plot.x.high)
    if low < high:
        plot.area(*trace(law, low, high), fill)


def _laws(one: Bayes) -> list[tuple[Distribution, Any]]:
    laws = (one.prior, one.likelihood, one.posterior)
    return [(law, pen) for law, pen in zip(laws, PENS, strict=True) if law.proper]


def _height(one: Bayes, span: Window) -> float:
    return 1.12 * max(peak(law, *span) for law, _ in _laws(one)) or 1


def _legend(analyses: Sequence[Bayes], names: Sequence[str]) -> list[tuple[Key, str]]:
    entries: list[tuple[Key, str]] = list(zip(PENS, names, strict=True))
    return entries if any(one.prior.proper for one in analyses) else entries[1:]


def update(
    numbers: Numbers,
    bayes: Bayes,
    theta0: float | None,
    theta0_label: str,
    x_label: str,
    y_label: str,
    names: Sequence[str],
) -> Canvas:
    canvas, span = Canvas(170), window([bayes], theta0)
    plot = Plot(canvas, numbers, Axis(*span, x_label), Axis(0, _height(bayes, span), y_label))
    for law, pen in _laws(bayes):
        plot.curve(*trace(law, *span), pen)
    if theta0 is not None:
        plot.vertical(theta0, theta0_label)
    canvas.legend(_legend([bayes], names), plot.left)
    return canvas


def panels(
    numbers: Numbers,
    analyses: Sequence[Bayes],
    titles: Sequence[str],
    x_label: str,
    names: Sequence[str],
) -> Canvas:
    """Up to six updates on one horizontal scale unless that would make a spike of some."""
    grid = Panels.in_grid(len(analyses))
    canvas, shared = grid.canvas(), window(analyses)
    spans = [window([one]) for one in analyses]
    if min(high - low for low, high in spans) > (shared[1] - shared[0]) / 12:
        spans = [shared] * len(spans)
    for position, (one, title, span) in enumerate(zip(analyses, titles, spans, strict=True)):
        area = grid.area(position)
        plot = Plot(
            canvas, numbers, Axis(*span), Axis(0, _height(one, span), ticks=[]), area, title
        )
        for law, pen in _laws(one):
            plot.curve(*trace(law, *span), pen._replace(width=pen.width * 0.85))
    canvas.text(WIDTH / 2, 1, x_label, va="bottom", room=WIDTH)
    canvas.legend(_legend(analyses, names), 12)
    return canvas


def shaded(
    numbers: Numbers,
    law: Distribution,
    parts: Sequence[Interval],
    marks: Sequence[tuple[float, str]],
    x_label: str,
    y_label: str,
    posterior: bool = True,
) -> Canvas:
    """One density with some of its area filled, and named vertical lines."""
    low, high = bulk(law)
    near = [x for x, _ in marks if low - 2 * (high - low) < x < high + 2 * (high - low)]
    span = padded(min([low, *near]), max([high, *near]), law.SUPPORT)
    canvas = Canvas(160)
    plot = Plot(canvas, numbers, Axis(*span, x_label), Axis(0, 1.2 * peak(law, *span), y_label))
    pen = POSTERIOR if posterior else PLAIN
    for part in parts:
        shade(plot, law, part, palette.tint(pen.colour, 0.22))
    plot.curve(*trace(law, *span), pen)
    for x, label in marks:
        plot.vertical(x, label)
    return canvas
