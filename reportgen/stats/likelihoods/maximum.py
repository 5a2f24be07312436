"""The highest point of a log-likelihood, found by a scan of every magnitude and then by zooming."""

import math
from typing import Any, NamedTuple

import numpy as np

from reportgen.stats.peaks import parabola
from reportgen.stats.quadrature import LogKernel

FARTHEST = 1e30


class NoMaximum(ValueError):
    """Says why, as the end of a sentence about the likelihood."""


class Maximum(NamedTuple):
    at: float
    height: float
    # Minus the second derivative; None on the boundary, or at a top that is no parabola.
    curvature: float | None


def scan(low: float, high: float) -> Any:
    """Points strictly inside a range, at all distances from its ends and from zero."""
    steps = np.geomspace(1 / FARTHEST, FARTHEST, 721)
    points = [origin + side * steps for origin in (low, high, 0) for side in (-1, 1)]
    if math.isfinite(high - low):
        points.append(np.linspace(low, high, 401))
    found = np.unique(np.concatenate(points))
    return found[(low < found) & (found < high)]


def maximum(log: LogKernel, support: tuple[float, float]) -> Maximum:
    xs = scan(*support)
    ys = np.nan_to_num(log(xs), nan=-np.inf, posinf=np.inf, neginf=-np.inf)
    best, height = int(ys.argmax()), float(ys.max())
    if height == -math.inf:
        raise NoMaximum("is zero or undefined for every theta")
    if height == math.inf:
        raise NoMaximum(f"is infinite at theta = {xs[best]:g}")
    level = ys >= height - 1e-12 * max(1, abs(height))
    if level.all():
        raise NoMaximum("is the same for every theta")
    for end, outer, inner in ((support[0], 0, 1), (support[1], -1, -2)):
        if level[outer]:
            if math.isinf(end) or ys[outer] - ys[inner] > 1e-6 * max(1, abs(height)):
                raise NoMaximum(f"has no maximum: it keeps rising as theta nears {end:g}")
            return Maximum(end, height, None)
    for _ in range(9):
        xs = np.linspace(xs[max(best - 1, 0)], xs[min(best + 1, len(xs) - 1)], 65)
        best = int(np.nan_to_num(log(xs), nan=-np.inf).argmax())
    smooth = parabola(log, float(xs[best]), support)
    at = smooth[0] if smooth else float(xs[best])
    return Maximum(at, float(log(at)), smooth[1] ** -2 if smooth else None)
