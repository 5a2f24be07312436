"""Fagan's nomogram: on log-odds scales, Bayes' theorem is a straight line.

Fagan, "Nomogram for Bayes's theorem", New England Journal of Medicine 293 (1975), 257.
"""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal

from reportgen.drawing import palette
from reportgen.figures.canvas import DASH_DOT, POSTERIOR, Canvas, Dot, Pen
from reportgen.figures.plot import TICK_SIZE
from reportgen.figures.space import Space
from reportgen.formats import Number, Numbers

LEFT, MIDDLE, RIGHT = 70, 220, 370
BOTTOM, TOP = 8, 190
TICK_GAP = 10.5


def nomogram(
    numbers: Numbers,
    space: Space,
    prior_odds: float,
    ratios: Sequence[float | None],
    titles: Sequence[str],
    names: Sequence[str],
) -> Canvas:
    """One line for each likelihood ratio that is finite and not 0."""
    canvas = Canvas(TOP + 22)
    prior = math.log10(prior_odds)
    lines = [
        (math.log10(ratio), pen, name)
        for ratio, pen, name in zip(ratios, (POSTERIOR, DASH_DOT), names, strict=True)
        if ratio and math.isfinite(ratio)
    ]
    reach = math.ceil(max(3, abs(prior), *(abs(prior + step) for step, _, _ in lines)))

    def height(log_odds: float) -> float:
        return (BOTTOM + TOP) / 2 + log_odds / reach * (TOP - BOTTOM) / 2

    chances = probability_ticks(numbers, reach)
    factors: list[tuple[float, str]] = [
        (power / 2, numbers.decimal(Decimal(1).scaleb(power)))
        for power in sorted(range(1 - 2 * reach, 2 * reach), key=abs)
    ]
    scales = (
        (LEFT, -1, [(-at, text) for at, text in chances], palette.PRIOR),
        (MIDDLE, 1, factors, palette.LIKELIHOOD),
        (RIGHT, 1, chances, palette.POSTERIOR),
    )
    for step, pen, _ in lines:
        canvas.line([LEFT, RIGHT], [height(-prior), height(prior + step)], pen)
    for (x, side, ticks, colour), title in zip(scales, titles, strict=True):
        canvas.text(x, TOP + 12, title, colour=colour, bold=True)
        spaced = _spaced((height(at), text) for at, text in ticks)
        marks = [(x, y, x + 3 * side, y) for y, _ in spaced]
        canvas.strokes([(x, BOTTOM, x, TOP), *marks], Pen(colour, 0.9))
        for y, text in spaced:
            canvas.text(
                x + 6 * side,
                y,
                text,
                "left" if side > 0 else "right",
                colour=palette.MUTED,
                size=TICK_SIZE,
                backed=x == MIDDLE,
            )
    for step, pen, _ in lines:
        canvas.dots([MIDDLE, RIGHT], [height(step / 2), height(prior + step)], Dot(pen.colour, 5))
    canvas.dots(LEFT, height(-prior), Dot(palette.PRIOR))
    canvas.legend([(pen, name) for _, pen, name in lines], 30)
    return canvas


def probability_ticks(numbers: Numbers, reach: int) -> list[tuple[float, str]]:
    """Log odds with their probability, the most wanted first."""
    tails = [Decimal(1).scaleb(-power) for power in range(1, reach + 1)]
    ticks: list[tuple[float, str]] = []
    for tail in (
        Decimal("0.5"),
        *tails,
        *map(Decimal, ("0.3", "0.2", "0.05", "0.02", "0.005", "0.002")),
    ):
        log_odds = max(math.log10(tail / (1 - tail)), -reach)
        ticks.append((log_odds, numbers.decimal(tail)))
        if tail >= Decimal("1e-9"):
            ticks.append((-log_odds, Number(numbers.decimal(1 - tail))))
    return ticks


def _spaced(ticks: Iterable[tuple[float, str]]) -> list[tuple[float, str]]:
    kept: list[tuple[float, str]] = []
    for y, text in ticks:
        if all(abs(y - other) >= TICK_GAP for other, _ in kept):
            kept.append((y, text))
    return kept
