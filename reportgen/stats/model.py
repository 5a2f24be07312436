"""What a one-parameter model with its data must offer, for all three paradigms to work on it."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike

from reportgen.stats.counts import CountDistribution
from reportgen.stats.distributions import Distribution


class Model(ABC):
    SUPPORT: ClassVar[tuple[float, float]]
    # The number of cases, or the exposure.
    size: Any

    @property
    @abstractmethod
    def estimate(self) -> float:
        """The maximum-likelihood estimate."""

    @property
    @abstractmethod
    def information(self) -> float | None:
        """The log-likelihood's curvature at its maximum; None when that lies on the boundary."""

    @abstractmethod
    def deviance(self, theta: ArrayLike) -> Any:
        """−2 ln of the relative likelihood."""

    @abstractmethod
    def scaled_likelihood(self) -> Distribution:
        """The likelihood with area 1, to be drawn beside prior and posterior."""

    @abstractmethod
    def update(self, prior: Any) -> Distribution:
        """The posterior of a conjugate prior."""

    @abstractmethod
    def prior_size(self, prior: Any) -> float:
        """How much data the prior is worth, in the units of `size`."""

    @abstractmethod
    def predictive(self, belief: Any, size: Any) -> Distribution | CountDistribution:
        """The distribution of new data, averaged over a prior or a posterior."""

    @abstractmethod
    def resized(self, size: Any) -> Self:
        """Data of another size, with as nearly as possible the same estimate."""
