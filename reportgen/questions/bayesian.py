"""Questions on the posterior of one continuous parameter. They use the first prior."""

import math
from collections.abc import Iterator
from operator import attrgetter, truediv
from typing import Any

from reportgen.kinds.conjugate.results import Inference
from reportgen.questions import conjugate, laws, working
from reportgen.questions.ready import Ready, mistakes
from reportgen.questions.routes import noted, through
from reportgen.stats.discrete import ratio
from reportgen.stats.distributions import Beta, Gamma, Normal
from reportgen.stats.intervals import equal_tails


def questions(results: Inference, predict: float | None) -> Iterator[Ready]:
    yield laws.posterior(results.bayes[0])
    yield _credible_end(results, "lower", "upper")
    yield _credible_end(results, "upper", "lower")
    yield _mode(results)
    counts = isinstance(results.bayes[0].posterior, Beta | Gamma)
    yield (_expected_count if counts else _predictive_sd)(results, predict or 1)
    if results.theta0 is not None:
        yield _bayes_factor(results, results.theta0)


def _credible_end(results: Inference, end: str, other: str) -> Ready:
    bayes, level = results.bayes[0], results.level
    law = bayes.posterior
    known = mistakes(
        other_end=getattr(bayes.credible, other),
        prior_ignored=getattr(next(iter(results.frequentist.intervals.values())), end),
        one_tail=getattr(equal_tails(law, 2 * level - 1), end) if level > 0.5 else None,
        prior=getattr(equal_tails(bayes.prior, level), end) if bayes.prior.proper else None,
        posterior_mean=law.mean,
    )
    if not bayes.prior_weight:  # a prior that weighs nothing may well be ignored
        known = [it for it in known if it.name != "prior_ignored"]
    value, about = getattr(bayes.credible, end), {"end": end}
    spread = law.sd if law.sd and math.isfinite(law.sd) else results.frequentist.standard_error
    return Ready(
        f"credible_{end}",
        value,
        known,
        isinstance(law, Beta),
        spread,
        "credible_end",
        about,
        working.quantile_of(law, (1 + level if end == "upper" else 1 - level) / 2),
    )


def _mode(results: Inference) -> Ready:
    prior, law = results.bayes[0].prior, results.bayes[0].posterior
    known = mistakes(
        posterior_mean=law.mean,
        prior_ignored=results.frequentist.estimate,
        prior=prior.mode if prior.proper else None,
        posterior_sd=law.sd,
    )
    name = "posterior_mode"
    is_mean = not isinstance(law, Beta | Gamma)
    honest = (
        conjugate.to_posterior_mean(results.bayes[0])
        if is_mean
        else [working.from_law(law, attrgetter("mode"))]
    )
    return Ready(name, law.mode, known, isinstance(law, Beta), law.sd, name, honest=honest)


def _expected_count(results: Inference, size: float) -> Ready:
    """Of one new case of a proportion, it is the probability of a success."""
    prior, law = results.bayes[0].prior, results.bayes[0].posterior
    known = mistakes(
        plug_in=size * results.frequentist.estimate,
        prior=size * prior.mean if prior.proper else None,
        size_forgotten=law.mean if size != 1 else None,
        posterior_mode=None if law.mode is None else size * law.mode,
    )
    value, is_probability = size * law.mean, isinstance(law, Beta) and size == 1
    about = {"size": size, "value": value}
    honest = [
        through(lambda mean: size * mean, noted(working.from_law(law, attrgetter("mean")), law.sd))
    ]
    return Ready(
        "predictive", value, known, is_probability, size * law.sd, "expected_count", about, honest
    )


def _predictive_sd(results: Inference, size: float) -> Ready:
    data: Any = results.data
    law, sampling = results.bayes[0].posterior, data.sd / math.sqrt(size)
    value = data.predictive(law, size).sd
    known = mistakes(
        plug_in=sampling,
        posterior_sd=law.sd,
        deviations_added=law.sd and law.sd + sampling,
        variance=value and value**2,
    )
    about = {"size": size, "value": value}
    honest = [through(math.hypot, law.sd, sampling)] if isinstance(law, Normal) else []
    return Ready("predictive", value, known, wording="predictive_sd", about=about, honest=honest)


def _bayes_factor(results: Inference, theta0: float) -> Ready:
    """For the scenario's one-sided alternative; else for the point θ0, against the prior."""
    bayes = results.bayes[0]
    beliefs = (bayes.posterior, bayes.prior)
    if not bayes.prior.proper:
        return Ready("bayes_factor", None)
    if results.alternative == "two-sided":
        value = bayes.bayes_factor_point
        after, before = (float(law.density(theta0)) for law in beliefs)
        known = mistakes(
            inverted=value and 1 / value,
            likelihood_ratio=results.likelihood.relative_at_theta0,
            posterior_density=after,
            p_value=results.frequentist.test.p_value,
        )
        about: dict[str, Any] = {"value": value, "after": after, "before": before}
        density = working.from_law(bayes.posterior, lambda law: law.density(theta0))
        honest = [through(truediv, noted(density), before)]
        return Ready(
            "bayes_factor", value, known, wording="point_factor", about=about, honest=honest
        )
    step = 1 if results.alternative == "greater" else -1
    (p, q), (u, v) = ((law.above(theta0), law.below(theta0))[::step] for law in beliefs)
    above = bayes.bayes_factor_above
    value = above if step == 1 or above is None else ratio(1, above)
    known = mistakes(
        posterior_odds=ratio(p, q),
        inverted=value and 1 / value,
        posterior_over_prior=ratio(p, u),
        posterior_probability=p,
    )
    about = {"value": value, "p": p, "q": q, "u": u, "v": v}
    odds = (
        noted(
            through(
                lambda it: it / (1 - it),
                noted(working.area_of(law, theta0, results.alternative)[0]),
            )
        )
        for law in beliefs
    )
    honest = [through(truediv, *odds)]
    return Ready("bayes_factor", value, known, wording="sided_factor", about=about, honest=honest)
