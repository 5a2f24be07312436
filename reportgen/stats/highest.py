"""The region of highest density, for any number of peaks."""

from itertools import pairwise

import numpy as np

from reportgen.stats.numerical import Outlined
from reportgen.stats.roots import crossing, first_float

Piece = tuple[float, float]


def highest_pieces(law: Outlined, level: float) -> list[Piece]:
    (start, end), steps = law.SUPPORT, law.outline.logs
    if law.mode == start and (steps[1:] <= steps[:-1] + 1e-9).all():
        return [(start, law.upper_quantile(1 - level))]
    if law.mode == end and (steps[:-1] <= steps[1:] + 1e-9).all():
        return [(law.quantile(1 - level), end)]

    def excess(height: float) -> float:
        return _mass(law, _above(law, height)) - level

    values, weights = law.panels.nodes(1e-18)
    logs = law.log_density(values)
    order = np.argsort(-logs)
    guess = float(logs[order][np.searchsorted(np.cumsum(weights[order])[:-1], level)])
    low, high = (
        next(
            (
                guess + step
                for step in side * 4.0 ** np.arange(-1, 7)
                if side * excess(guess + step) < 0
            ),
            guess,
        )
        for side in (-1, 1)
    )
    height = crossing(excess, float(low), float(high))
    pieces = _above(law, height)
    if abs(_mass(law, pieces) - level) < 1e-9:
        return pieces
    return _across_plateau(law, _above(law, height + 1e-9), _above(law, height - 1e-9), level)


def _mass(law: Outlined, pieces: list[Piece]) -> float:
    return sum(law.mass(*piece) for piece in pieces)


def _above(law: Outlined, height: float) -> list[Piece]:
    points, logs, _ = law.outline
    inside = logs > height

    def end(at: int) -> float:
        low, high = float(points[at]), float(points[at + 1])
        if at in (0, len(points) - 2):
            # These outermost cells span hundreds of orders of magnitude.
            with np.errstate(all="ignore"):
                return first_float(lambda x: (law.log_density(x) > height) != inside[at], low, high)
        return crossing(lambda x: float(law.log_density(x)) - height, low, high)

    ends = [end(int(at)) for at in np.flatnonzero(inside[1:] != inside[:-1])]
    ends = [law.SUPPORT[0]] * int(inside[0]) + ends + [law.SUPPORT[1]] * int(inside[-1])
    return list(zip(ends[::2], ends[1::2], strict=True))


def _across_plateau(
    law: Outlined, inner: list[Piece], outer: list[Piece], level: float
) -> list[Piece]:
    """Where the density is flat at the cut, every flat stretch gives up the same share."""
    least, most = _mass(law, inner), _mass(law, outer)
    if not least < level < most:
        return outer
    spare, pieces = (most - level) / (most - least), []
    for low, high in outer:
        first, last = law.cdf(low), law.cdf(high)
        cores = [(law.cdf(a), law.cdf(b)) for a, b in inner if low <= (a + b) / 2 <= high]
        cores = cores or [((first + last) / 2,) * 2]
        ends = [first + spare * (cores[0][0] - first)]
        for (_, left), (right, _) in pairwise(cores):
            ends += [(left + right + side * spare * (right - left)) / 2 for side in (-1, 1)]
        ends.append(last - spare * (last - cores[-1][1]))
        places = [min(max(law.quantile(end), low), high) for end in ends]
        pieces += list(zip(places[::2], places[1::2], strict=True))
    return pieces
