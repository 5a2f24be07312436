"""The highest point of a log-likelihood, found by a scan of every magnitude and then by zooming."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

FARTHEST = 1e30
LogLikelihood = Callable[[Any], Any]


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


def maximum(log: LogLikelihood, support: tuple[float, float]) -> Maximum:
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
    return _polished(log, float(xs[best]), support)


def _polished(log: LogLikelihood, at: float, support: tuple[float, float]) -> Maximum:
    """Heights alone place a rounded top to half of a double's digits; Newton's step does better."""
    height = float(log(at))
    reach = min(at - support[0], support[1] - at, FARTHEST)
    steps = reach / 50 * 0.5 ** np.arange(200)
    with np.errstate(invalid="ignore"):
        step = steps[np.argmax(2 * height - log(at - steps) - log(at + steps) < 1e-3)]
        far_left, left, right, far_right = log(at + step * np.array([-2, -1, 1, 2])) - height
        near, far = -(left + right), -(far_left + far_right)
        if not (near > 0 and abs(far / near - 4) < 0.2):
            return Maximum(at, height, None)
    curvature = (16 * near - far) / 12 / step**2
    at += (8 * (right - left) - (far_right - far_left)) / 12 / step / curvature
    return Maximum(float(at), float(log(at)), float(curvature))
