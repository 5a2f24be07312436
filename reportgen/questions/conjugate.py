"""Questions shared by the kinds with one continuous parameter. They use the first prior."""

from collections.abc import Iterator

from reportgen.kinds.conjugate.results import Inference
from reportgen.questions.ready import Mistake, Ready, mistakes


def estimate(results: Inference) -> Ready:
    frequentist = results.frequentist
    known = mistakes(
        posterior_mean=results.bayes[0].posterior.mean,
        standard_error=frequentist.standard_error,
        null_value=results.theta0,
        upper_end=frequentist.interval.upper,
    )
    value, spread = frequentist.estimate, frequentist.standard_error or None
    return Ready("estimate", value, known, _is_probability(results), spread, "estimate")


def inference(results: Inference) -> Iterator[Ready]:
    """All but the estimate, which a statement may give away."""
    yield _posterior_mean(results)
    yield _interval_end(results, "lower", "upper")
    yield _interval_end(results, "upper", "lower")
    if results.theta0 is not None:
        yield from _on_the_hypothesis(results)


def _is_probability(results: Inference) -> bool:
    return results.data.SUPPORT[1] == 1


def _posterior_mean(results: Inference) -> Ready:
    prior, posterior = results.bayes[0].prior, results.bayes[0].posterior
    known = mistakes(
        prior_ignored=results.frequentist.estimate,
        prior=prior.mean if prior.proper else None,
        posterior_mode=posterior.mode,
        posterior_sd=posterior.sd,
    )
    name = "posterior_mean"
    return Ready(name, posterior.mean, known, _is_probability(results), posterior.sd, name)


def _interval_end(results: Inference, end: str, other: str) -> Ready:
    frequentist = results.frequentist
    method, interval = next(iter(frequentist.intervals.items()))
    known = mistakes(
        other_end=getattr(interval, other),
        estimate=frequentist.estimate,
        margin=frequentist.margin,
        likelihood_interval=getattr(results.likelihood.levels[0].interval, end),
    )
    return Ready(
        end,
        getattr(interval, end),
        known,
        _is_probability(results),
        frequentist.standard_error or None,
        wording="interval_end",
        about={"end": end, "method": method},
    )


def _on_the_hypothesis(results: Inference) -> Iterator[Ready]:
    frequentist, bayes = results.frequentist, results.bayes[0]
    method = "z" if "z" in frequentist.tests else "t"
    test, about = frequentist.tests[method], {"method": method}
    known = mistakes(
        p_value=test.p_value,
        critical_value=frequentist.critical_value,
        deviance=results.likelihood.deviance_at_theta0,
    )
    yield Ready("statistic", test.statistic, known, wording="statistic", about=about)
    known = [Mistake("other_alternative", value) for value in results.other_p_values(test)]
    yield Ready("p_value", test.p_value, known, is_probability=True, wording="p_value", about=about)
    known = mistakes(
        prior=bayes.prior_prob_above_theta0,
        p_value=test.p_value,
        posterior_mean=bayes.posterior.mean,
    )
    name = "prob_above_theta0"
    yield Ready(name, bayes.prob_above_theta0, known, is_probability=True, wording=name)
