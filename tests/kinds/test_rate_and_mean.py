"""The two other conjugate families, where the reference cases leave off."""

import numpy as np
import pytest
from scipy import optimize, stats

VALUES = [4.1, 5.3, 3.8, 6.0, 5.1, 4.4]
MEAN = f"kind: mean\nvalues: {VALUES}\ntheta0: 4\n"


@pytest.mark.parametrize(
    ("alternative", "p_value"),
    # poisson.test(25, T = 14, r = 2.5, alternative = ...)
    [("less", 0.0486201889), ("greater", 0.96762589), ("two-sided", 0.107129548)],
)
def test_the_exact_test_of_a_rate(site, alternative, p_value):
    r = site.results(
        f"kind: rate\ncounts: [7,18]\nexposure: [3; 11]\ntheta0: 2.5\nalternative: {alternative}"
    )
    assert r["frequentist"]["tests"]["exact"]["p_value"] == pytest.approx(p_value)


def test_exposure_in_the_data_and_in_the_prediction(site):
    scenario = "kind: rate\ncounts: [2,2,6,0,3]\nexposure: [1, 2, 2.5, 0.5, 1]\npriors: {gamma: [2, 1]}\npredict: 3"
    (b,) = site.results(scenario)["bayes"]
    assert (b["posterior"]["shape"], b["posterior"]["rate"]) == (15, 8)
    law, predictive = stats.nbinom(15, 8 / 11), b["posterior_predictive"]
    assert (predictive["mean"], predictive["sd"]) == pytest.approx((law.mean(), law.std()))
    assert tuple(predictive["interval"].values()) == law.interval(0.95)


@pytest.mark.parametrize(
    "opinion",
    [
        "mean: 3, interval: [1, 5], probability: 0.8",
        "mode: 2, interval: [1, 5], probability: 0.8",
        "quantiles: {0.1: 1, 0.9: 5}",
    ],
)
def test_elicited_gamma_and_normal_priors_meet_their_opinion(site, opinion):
    gamma = site.results(f"kind: rate\ncounts: [1]\npriors: {{{opinion}}}")["bayes"][0]["prior"]
    normal = site.results(f"{MEAN}sigma: 1\npriors: {{{opinion}}}")["bayes"][0]["prior"]
    for law in (
        stats.gamma(gamma["shape"], scale=1 / gamma["rate"]),
        stats.norm(normal["mean"], normal["sd"]),
    ):
        assert law.cdf(5) - law.cdf(1) == pytest.approx(0.8)


def test_unknown_sigma_gives_the_t_interval_and_the_reference_posterior(site):
    r, expected = site.results(MEAN + "predict: 1"), stats.ttest_1samp(VALUES, 4)
    (b,) = r["bayes"]
    for interval in (r["frequentist"]["intervals"]["t"], b["credible"]):
        assert tuple(interval.values()) == pytest.approx(tuple(expected.confidence_interval()))
    assert r["frequentist"]["tests"]["t"]["p_value"] == pytest.approx(expected.pvalue)
    assert b["prob_above_theta0"] == pytest.approx(1 - expected.pvalue / 2)
    assert b["bayes_factor_point"] is None
    new = stats.t(5, np.mean(VALUES), stats.tstd(VALUES) * (1 + 1 / 6) ** 0.5)
    assert tuple(b["posterior_predictive"]["interval"].values()) == pytest.approx(
        new.interval(0.95)
    )

    def profile(mu):
        worst = optimize.minimize_scalar(
            lambda sd: -stats.norm.logpdf(VALUES, mu, sd).sum(), bounds=(0.1, 9)
        )
        return np.exp(-worst.fun)

    assert r["likelihood"]["relative_at_theta0"] == pytest.approx(
        profile(4) / profile(np.mean(VALUES))
    )


def test_known_sigma_bayes_factor_and_prediction(site):
    (b,) = site.results(MEAN + "sigma: 2\npriors: {normal: [3, 1.5]}\npredict: 4")["bayes"]
    error = 2 / 6**0.5
    marginal = stats.norm(3, np.hypot(1.5, error)).pdf(np.mean(VALUES))
    assert b["bayes_factor_point"] == pytest.approx(
        stats.norm(4, error).pdf(np.mean(VALUES)) / marginal
    )
    assert b["prior_predictive"]["sd"] == pytest.approx((1.5**2 + 4 / 4) ** 0.5)


@pytest.mark.parametrize("values", ["[1,5; 2,5]", "[1,5, 2,5]", "[1.500, 2.5]", "\n- 1,5\n- 2,50"])
def test_ways_to_write_measurements(site, values):
    assert site.results(f"kind: mean\nvalues: {values}")["frequentist"]["estimate"] == 2


@pytest.mark.parametrize(
    ("scenario", "expected"),
    [
        ("kind: mean\nvalues: [12,5]", "one value with a decimal comma, or two?"),
        ("kind: mean\nvalues: [950, 1.200]", "ambiguous"),
        ("kind: mean\nvalues: [3, 3]", "give sigma"),
        (MEAN + "priors: {normal: [0, 1]}", "needs sigma"),
        (MEAN + "sigma: 1\npriors: {normal: [0, 0]}", "above 0"),
        ("kind: rate\ncounts: [1, 2]\nexposure: [1]", "2 counts and 1 exposures"),
        ("kind: rate\ncounts: [1.5]", "whole number"),
    ],
)
def test_errors(site, scenario, expected):
    assert expected in site.problems(scenario)
