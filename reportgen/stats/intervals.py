"""Intervals, and the two kinds of credible interval of any distribution."""

from dataclasses import dataclass

from reportgen.stats.counts import CountDistribution
from reportgen.stats.distributions import Distribution
from reportgen.stats.roots import first_float


@dataclass(frozen=True)
class Interval:
    lower: float
    upper: float

    def __contains__(self, value: float) -> bool:
        return self.lower <= value <= self.upper

    @property
    def length(self) -> float:
        return self.upper - self.lower


@dataclass(frozen=True)
class Region(Interval):
    """An interval, less a `gap` in its middle where the density is U-shaped."""

    gap: Interval | None = None

    def __contains__(self, value: float) -> bool:
        return super().__contains__(value) and not (
            self.gap and self.gap.lower < value < self.gap.upper
        )

    @property
    def length(self) -> float:
        return self.upper - self.lower - (self.gap.length if self.gap else 0)

    @property
    def pieces(self) -> list[Interval]:
        if self.gap:
            return [Interval(self.lower, self.gap.lower), Interval(self.gap.upper, self.upper)]
        return [Interval(self.lower, self.upper)]


def around(centre: float, margin: float, bounds: tuple[float, float] | None = None) -> Interval:
    lower, upper = centre - margin, centre + margin
    return (
        Interval(max(lower, bounds[0]), min(upper, bounds[1])) if bounds else Interval(lower, upper)
    )


def equal_tails(distribution: Distribution | CountDistribution, level: float = 0.95) -> Interval:
    """For counts the interval holds at least `level`, since its ends are whole."""
    tail = (1 - level) / 2
    if isinstance(distribution, CountDistribution):
        return Interval(distribution.quantile(tail), distribution.quantile(1 - tail))
    return Interval(distribution.quantile(tail), distribution.upper_quantile(tail))


def hpd(distribution: Distribution, level: float = 0.95) -> Region:
    """The shortest region that holds `level`: inside it the density is higher than outside.

    It touches the boundary when the density is monotone. A flat density has no shortest region,
    and gets equal tails.
    """
    low, high = distribution.SUPPORT
    if distribution.u_shaped:
        return Region(low, high, _level_ends(distribution, level, rising=False))
    if distribution.mode == low:
        return Region(low, distribution.upper_quantile(1 - level))
    if distribution.mode == high:
        return Region(distribution.quantile(1 - level), high)
    if distribution.mode is None or distribution.mode == distribution.median:
        return Region(**vars(equal_tails(distribution, level)))
    return Region(**vars(_level_ends(distribution, 1 - level, rising=True)))


def _level_ends(distribution: Distribution, outside: float, rising: bool) -> Interval:
    """The two points of equal density that leave `outside` beyond them."""

    def ends(left_tail: float) -> Interval:
        return Interval(
            distribution.quantile(left_tail), distribution.upper_quantile(outside - left_tail)
        )

    def is_past(left_tail: float) -> bool:
        interval = ends(left_tail)
        left, right = distribution.log_density([interval.lower, interval.upper])
        return bool(left >= right if rising else left <= right)

    # A thinner tail than this moves neither end by a printable amount.
    return ends(first_float(is_past, 1e-30, outside))
