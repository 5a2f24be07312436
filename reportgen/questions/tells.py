"""The rules by which a student might pick among numeric choices without working anything out."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, pairwise
from math import log


def chances(units: Sequence[int], one: int, stated: Collection[int]) -> list[float]:
    """How often each rule, and its opposite, would pick the first choice, which is the right one.

    The choices are counted in their last decimal place, and `one` is 1 counted so.
    """
    found = []
    for picked in _picks(units, one, stated):
        for group in (picked, set(units) - picked):
            found.append((units[0] in group) / len(group) if group else 1 / len(units))
    return found


def _picks(units: Sequence[int], one: int, stated: Collection[int]) -> Iterator[set[int]]:
    ordered = sorted(units)
    yield from ({it} for it in ordered)
    yield {it for it in units if it in stated}
    pairs = list(combinations(sorted(units, key=abs), 2))
    opposite = {it for a, b in pairs if abs(a + b - one) <= 1 for it in (a, b)}
    double, tenfold = (
        {it for a, b in pairs if a and any(abs(b / a / k - 1) < 0.01 for k in by) for it in (a, b)}
        for by in ((2,), (10, 100))
    )
    yield from (opposite, double, tenfold, double | tenfold, opposite | double | tenfold)
    gaps = {pair: pair[1] - pair[0] for pair in pairwise(ordered)}
    yield set(min(gaps, key=gaps.__getitem__))
    yield set(min(gaps, key=lambda pair: gaps[pair] / max(map(abs, pair))))
    mean, sizes = sum(units) / len(units), [log(abs(it) or 1) for it in units]
    for measures in (
        [abs(it - mean) for it in units],
        [abs(it - sum(sizes) / len(sizes)) for it in sizes],
        [min(abs(it - other) for other in units if other != it) for it in units],
        [len(str(abs(it))) for it in units],
        [len(str(abs(it)).rstrip("0")) for it in units],
        [len(str(it)) - len(str(it).rstrip("0")) for it in units],
    ):
        for extreme in (min(measures), max(measures)):
            yield {it for it, measure in zip(units, measures, strict=True) if measure == extreme}
