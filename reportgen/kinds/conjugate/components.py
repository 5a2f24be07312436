"""How each component of a mixture fares with the data."""

from typing import NamedTuple

from reportgen.stats.distributions import Distribution
from reportgen.stats.mixture import Mixture


class Component(NamedTuple):
    prior: Distribution
    prior_weight: float
    posterior: Distribution | None
    posterior_weight: float
    # Its marginal likelihood over the largest of them.
    relative_evidence: float


def components_of(prior: Distribution, posterior: Distribution) -> list[Component]:
    """Empty unless the prior is a mixture."""
    if not (isinstance(prior, Mixture) and isinstance(posterior, Mixture)):
        return []
    gains = [after / before for before, after in zip(prior.weights, posterior.weights, strict=True)]
    return [
        Component(
            prior.components[at],
            prior.weights[at],
            posterior.components[at] if gain else None,
            posterior.weights[at],
            gain / max(gains),
        )
        for at, gain in enumerate(gains)
    ]
