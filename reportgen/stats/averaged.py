"""The distribution of new data, averaged over a belief that has no closed predictive."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from reportgen.stats.counts import CountDistribution
from reportgen.stats.distributions import Distribution
from reportgen.stats.mixture import mixed_moments
from reportgen.stats.model import Model
from reportgen.stats.numerical import Outlined
from reportgen.stats.quadrature import Array
from reportgen.stats.roots import first_float

_UNPUBLISHED = {"published": False}


@dataclass(frozen=True, eq=False)
class _Average:
    model: Model = field(metadata=_UNPUBLISHED)
    belief: Distribution = field(metadata=_UNPUBLISHED)
    size: Any = field(metadata=_UNPUBLISHED)

    def _given(self, theta: Any) -> Any:
        return self.model.sampling(theta, self.size)

    def _pieces(self, low: float, high: float) -> int:
        """Enough that the new data move by a few sd at most across each."""
        first, last = (self._given(low + share * (high - low)) for share in (0.1, 0.9))
        if None in (first.sd, last.sd) or not 0 < first.sd + last.sd < math.inf:
            return 1
        return int(min(1 + abs(last.mean - first.mean) / (first.sd + last.sd) / 2, 200))

    @cached_property
    def _nodes(self) -> tuple[Array, Array]:
        return self.belief.panels.nodes(1e-13, self._pieces)

    @cached_property
    def _laws(self) -> list[Any]:
        thetas = self._nodes[0]
        return (
            [self._given(thetas)] if self.model.BROADCASTS else [*map(self._given, thetas.tolist())]
        )

    def _average(self, method: str, x: ArrayLike) -> Any:
        weights = self._nodes[1]
        if not self.model.BROADCASTS:
            return np.tensordot(weights, [getattr(law, method)(x) for law in self._laws], 1)[()]
        values = [getattr(self._laws[0], method)(one) @ weights for one in np.ravel(x)]
        return np.reshape(values, np.shape(x))[()]

    def _moments_given(self, thetas: Array) -> Any:
        laws = [self._given(thetas)] if self.model.BROADCASTS else map(self._given, thetas.tolist())
        pairs = [np.broadcast_arrays(law.mean, law.variance) for law in laws]
        return np.array(pairs[0] if self.model.BROADCASTS else np.transpose(pairs), float)

    @cached_property
    def _moments(self) -> tuple[Any, Any]:
        thetas, weights = self.belief.panels.nodes(1e-13)
        with np.errstate(all="ignore"):
            means, variances = self._moments_given(thetas)
            mean, variance = mixed_moments(weights, means, variances)
            # A moment exists only if it grows more slowly than the belief's tails fall.
            for tail in self.belief.panels.tails:
                if tail.power < 50 and mean is not None and tail.end in (0, math.inf, -math.inf):
                    far = math.copysign(1, tail.start) * np.array([1e20, 1e40]) ** (
                        1 if tail.end else -1
                    )
                    centres, spreads = self._moments_given(far)
                    sizes = np.abs([centres, spreads + centres**2])
                    growth = np.log(sizes[:, 1] / sizes[:, 0]) / math.log(1e20)
                    endless = (growth >= tail.power - 1e-9) | np.isinf(sizes[:, 1])
                    mean += math.copysign(math.inf, centres[1]) if endless[0] else 0
                    variance = math.inf if endless.any() else variance
        return (None, None) if mean is None or math.isnan(mean) else (mean, variance)

    @property
    def mean(self) -> Any:
        return self._moments[0]

    @property
    def variance(self) -> Any:
        return self._moments[1]


@dataclass(frozen=True, eq=False)
class AveragedCounts(_Average, CountDistribution):
    @property
    def largest(self) -> int:
        return int(self._laws[0].largest)

    def at_most(self, k: ArrayLike) -> Any:
        return np.minimum(self._average("at_most", k), 1)


@dataclass(frozen=True, eq=False)
class Averaged(_Average, Outlined):
    @cached_property
    def SUPPORT(self) -> tuple[float, float]:
        ends = [end for law in self._laws for end in law.SUPPORT]
        return min(ends), max(ends)

    def log_density(self, x: ArrayLike) -> Any:
        with np.errstate(divide="ignore"):
            return np.log(self._average("density", x))

    def cdf(self, x: float) -> float:
        return min(float(self._average("cdf", x)), 1.0)

    def sf(self, x: float) -> float:
        return min(float(self._average("sf", x)), 1.0)

    def quantile(self, below: float) -> float:
        return first_float(lambda x: self.cdf(x) >= below, *self.SUPPORT)

    def upper_quantile(self, above: float) -> float:
        return first_float(lambda x: self.sf(x) <= above, *self.SUPPORT)
