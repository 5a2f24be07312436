"""What a lecturer reads on the pages of textbook exercises on kind: model."""

import pytest
from scipy import stats
from support import Site, page, words

from reportgen.stats.laws import InverseGamma
from reportgen.stats.windows import window


@pytest.mark.parametrize("likelihood", ["poisson", "exponential"])
def test_the_prior_predictive_is_drawn_before_any_data(tmp_path, likelihood):
    scenario = f"kind: model\nlikelihood: {likelihood}\npriors: [{{gamma: [3, 2]}}]\npredict: 1\n"
    text = words(Site(tmp_path).handout(scenario))
    assert "O que esperar dos novos dados" in text
    assert "preditiva a posteriori" not in text


def test_an_exercise_gives_the_gamma_convention_once(tmp_path):
    site = Site(tmp_path)
    keys = "likelihood: exponential\ndata: [1, 2]\npriors: [{gamma: [2, 1]}]\npublish: false\n"
    site.write("m.yaml", "kind: model\n" + keys)
    site.write("a.md", '---\ntitle: A\nuses: {t: m}\n---\n{{ t.exercise(["posterior_mean"]) }}\n')
    site.html()
    assert words(page(site.out / "a/index.html")).count("sua forma e sua taxa") == 1


@pytest.mark.parametrize(
    ("name", "said"), [("gama", "the shape"), ("pareto", "the minimum"), ("normal", "variance")]
)
def test_a_missing_constant_is_named(tmp_path, name, said):
    assert said in Site(tmp_path).problems(f"kind: model\nlikelihood: {name}\ndata: [2]\n")


def test_a_prior_by_its_moments_keeps_its_digits_in_the_posterior(tmp_path):
    keys = "likelihood: exponential\ndata: {n: 20, mean: 3.8}\npriors: [{mean: 0.2, sd: 1}]\n"
    assert "Gama(20,04; 76,2)" in words(Site(tmp_path).handout("kind: model\n" + keys))


def test_a_heavy_tail_leaves_the_peak_readable():
    first, third = stats.invgamma(1, scale=3).ppf([0.25, 0.75])
    low, high = window([InverseGamma(1, 3)], [])
    assert low < first < third < high < 6 * (third - first)
