"""A test with two results for a condition that is present or absent.

Pairs over the states are in the order (present, absent).
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from reportgen.quantities import Inside, complement
from reportgen.stats.discrete import Update, ratio, update


@dataclass(frozen=True)
class Test:
    sensitivity: float
    specificity: float

    def likelihood(self, positive: bool) -> tuple[float, float]:
        """The probability of a result in each state."""
        if positive:
            return self.sensitivity, complement(self.specificity)
        return complement(self.sensitivity), self.specificity

    def likelihood_ratio(self, positive: bool) -> float | None:
        return ratio(*self.likelihood(positive))

    def after(self, positive: bool, prevalence: float) -> Update:
        return update((prevalence, complement(prevalence)), self.likelihood(positive))

    def ppv(self, prevalence: float) -> float | None:
        return self.after(True, prevalence).posterior[0]

    def npv(self, prevalence: float) -> float | None:
        return self.after(False, prevalence).posterior[1]


def predictive_curves(test: Test) -> tuple[list[float], list[float], list[float]]:
    """Prevalences from 0 to 1, denser near the ends, with the ppv and npv of each (NaN if none)."""
    prevalences = [1 / (1 + math.exp(-step / 8)) for step in range(-72, 73)]

    def share(part: float, rest: float) -> float:
        return part / (part + rest) if part + rest else math.nan

    (tp, fp), (fn, tn) = test.likelihood(True), test.likelihood(False)
    ppv = [share(tp * p, fp * (1 - p)) for p in prevalences]
    return prevalences, ppv, [share(tn * (1 - p), fn * p) for p in prevalences]


def _both(first: float, second: float) -> float:
    return first * second


def _either(first: float, second: float) -> float:
    union = first + second * (1 - first)
    return Inside(union) if max(first, second) < 1 and union > 0 else round(union)


def in_series(first: Test, second: Test) -> Test:
    """Positive only when both are, the tests being independent in each state."""
    return Test(
        _both(first.sensitivity, second.sensitivity), _either(first.specificity, second.specificity)
    )


def in_parallel(first: Test, second: Test) -> Test:
    """Positive when either is, the tests being independent in each state."""
    return Test(
        _either(first.sensitivity, second.sensitivity), _both(first.specificity, second.specificity)
    )


@dataclass(frozen=True)
class Frequencies:
    """Expected counts in a population, rounded so that they add up. `exact`: nothing was."""

    population: int
    present: int
    absent: int
    tp: int
    fn: int
    fp: int
    tn: int
    positive: int
    negative: int
    exact: bool


def frequencies(test: Test, prevalence: float, population: int) -> Frequencies:
    remainders = []

    def share(count: int, probability: float) -> int:
        expected = count * Fraction(repr(probability))
        nearest = math.floor(expected + Fraction(1, 2))
        remainders.append(abs(expected - nearest))
        return nearest

    present = share(population, prevalence)
    absent = population - present
    tp, tn = share(present, test.sensitivity), share(absent, test.specificity)
    fn, fp = present - tp, absent - tn
    exact = max(remainders) < 1e-9
    return Frequencies(population, present, absent, tp, fn, fp, tn, tp + fp, fn + tn, exact)


MAX_POPULATION = 10**15


def population_to_show(smallest: int, *shares: float | None, at_least: float = 1) -> int:
    """`smallest`, times ten until each share that is not 0 has `at_least` members."""
    rarest = min((share for share in shares if share), default=1)
    while smallest * rarest < at_least * (1 - 1e-9) and smallest * 10 <= MAX_POPULATION:
        smallest *= 10
    return smallest
