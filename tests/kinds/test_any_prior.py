"""Any prior in proportion, rate and mean. Expected values come from scipy's laws and quadrature."""

import math

import pytest
from scipy import integrate, special, stats
from support import page, rows, words

PROPORTION = "kind: proportion\nn: 20\ny: 6\n"
RATE = "kind: rate\ncounts: [7, 4, 11]\n"
MEAN = "kind: mean\nvalues: [1, 2, 6]\nsigma: 2\n"
LIKELIHOODS = {
    PROPORTION: (lambda t: t**6 * (1 - t) ** 14, 0, 1),
    RATE: (lambda t: t**22 * math.exp(-3 * t), 0, 40),
    MEAN: (lambda t: math.exp(-3 * (t - 3) ** 2 / 8), -20, 20),
}
MIXTURE = "priors: {mixture: [{weight: 0.2, beta: [2, 10]}, {beta: [4, 2]}]}\n"


@pytest.mark.parametrize(
    ("data", "prior", "density"),
    [
        (PROPORTION, "{média: 0.5, dp: 0.1}", stats.beta(12, 12).pdf),
        (PROPORTION, "{normal: [0.5, 0.2]}", stats.norm(0.5, 0.2).pdf),
        (PROPORTION, "{densidade: 1 / (1 + theta^2)}", lambda t: 1 / (1 + t * t)),
        (RATE, "{lognormal: [1, 0.5]}", stats.lognorm(0.5, scale=math.e).pdf),
        (RATE, "{gama inversa: [3, 2]}", stats.invgamma(3, scale=2).pdf),
        (RATE, "{seminormal: 3}", stats.halfnorm(scale=3).pdf),
        (RATE, "{pareto: [2, 6]}", stats.pareto(2, scale=6).pdf),
        (RATE, "{density: 1 / theta}", lambda t: 1 / t),
        (MEAN, "{cauchy: [-1, 2]}", stats.cauchy(-1, 2).pdf),
        (MEAN, "{uniforme: [1, 6]}", stats.uniform(1, 5).pdf),
    ],
)
def test_the_posterior_mean_is_that_of_the_product(site, data, prior, density):
    likelihood, low, high = LIKELIHOODS[data]

    def moment(order):
        def integrand(t):
            return t**order * likelihood(t) * density(t)

        jumps = [point for point in (1, 6) if point < high] or None
        return integrate.quad(integrand, low, high, points=jumps, epsabs=0)[0]

    bayes = site.results(f"{data}priors: {prior}")["bayes"][0]
    assert bayes["posterior"]["mean"] == pytest.approx(moment(1) / moment(0), rel=1e-6)
    assert (bayes["prior_size"] is None) == ("média" not in prior)


def test_a_mixture_shows_how_its_weights_move(site):
    first = 0.2 * special.beta(8, 24) / special.beta(2, 10)
    second = 0.8 * special.beta(10, 16) / special.beta(4, 2)
    weights = site.results(PROPORTION + MIXTURE)["bayes"][0]["posterior"]["weights"]
    assert weights == pytest.approx([first / (first + second), second / (first + second)])
    handout = site.handout(PROPORTION + MIXTURE + "sections: [update]")
    assert [[cell.replace("\xa0", " ") for cell in row] for row in rows(handout.table)[1:]] == [
        ["1", "Beta(2; 10)", "0,2", "1", "0,416", "Beta(8; 24)"],
        ["2", "Beta(4; 2)", "0,8", "0,351", "0,584", "Beta(10; 16)"],
    ]
    assert "integrada numericamente" not in words(handout)


def test_a_batch_varies_a_weight(site):
    varied = "sections: [credible]\nvary: {prioris.0.mistura.0.peso: [0.2, 0.5]}"
    site.write("b.yaml", PROPORTION + MIXTURE + varied)
    site.html("--only", "handout")
    assert "0,329" in rows(page(site.out / "b/index.html").table)[1]


@pytest.mark.parametrize("alternative", ["less", "greater", "two-sided"])
def test_the_bayes_factor_faces_the_alternative(site, alternative):
    after = stats.beta(7, 15)
    below = after.cdf(0.4) / after.sf(0.4) / (0.4 / 0.6)
    expected = {"less": below, "greater": 1 / below, "two-sided": 1 / after.pdf(0.4)}[alternative]
    scenario = f"{PROPORTION}theta0: 0.4\nalternative: {alternative}\nsections: [hypothesis]"
    assert site.results(scenario)["bayes"][0]["bayes_factor"] == pytest.approx(expected)
    assert f"{expected:#.3g}".replace(".", ",") in words(site.handout(scenario))


@pytest.mark.parametrize(
    ("data", "prior", "message"),
    [
        (PROPORTION, "{uniform: [2, 3]}", "no mass in the parameter's range"),
        (PROPORTION, "{density: theta^-8}", "leaves the posterior improper"),
        (PROPORTION, "{density: theta - 0.5}", "negative or undefined"),
        (PROPORTION, "{density: 0 * theta}", "has no mass"),
        (PROPORTION, "{mean: 0.5, sd: 2}", "no Beta prior meets"),
        (PROPORTION, "{gamma: [0, 0]}", "improper law cannot be cut"),
        (RATE, "{cauchy: [0, 0]}", "a scale above 0"),
        (RATE, "{mixture: [{weight: 0.5, gamma: [1, 0]}, {gamma: [1, 1]}]}", "is improper"),
        (RATE, "{mixture: [{weight: 0.5, gamma: [2, 1]}, {weight: 0.4, gamma: [1, 1]}]}", "to 0.9"),
        ("kind: mean\nvalues: [1, 2]\n", "{cauchy: [0, 1]}", "needs sigma"),
    ],
)
def test_a_faulty_prior_is_refused_at_its_line(site, data, prior, message):
    problems = site.problems(f"{data}priors:\n  - jeffreys\n  - {prior}\n")
    assert f"a.yaml:{data.count(chr(10)) + 3}:" in problems and message in problems


@pytest.mark.parametrize(
    ("macro", "expected"),
    [
        ("{% macro law(it, digits=none) %}Be[{{ it.alpha }}]{% endmacro %}", "Be[3]"),
        ("{% macro derivation() %}Vira {{ law(r.bayes[0].posterior) }}.{% endmacro %}", "Beta(9"),
    ],
)
def test_a_course_keeps_its_own_words_beside_new_priors(site, macro, expected):
    released = "{% extends 'reportgen/sections/proportion/_words.md' %}\n"
    site.write("templates/sections/proportion/_words.md", released + macro)
    priors = "priors: [{beta: [3, 3]}, {cauchy: [0, 1]}]\nsections: [priors, update]"
    text = words(site.handout(PROPORTION + priors))
    assert expected in text and "truncada" in text and "integrada numericamente" in text
