"""Root finding. Importing scipy.optimize for it would take longer than building a handout."""

import struct
from bisect import bisect_left
from collections.abc import Callable


def _rank(value: float) -> int:
    """Where a double stands among all doubles in order."""
    magnitude: int = struct.unpack("q", struct.pack("d", abs(value)))[0]
    return -magnitude if value < 0 else magnitude


def _ranked(rank: int) -> float:
    magnitude: float = struct.unpack("d", struct.pack("q", abs(rank)))[0]
    return -magnitude if rank < 0 else magnitude


def first_float(holds: Callable[[float], bool], low: float, high: float) -> float:
    """The first double at which a condition, false and then true, holds; `high` if none before.

    Halving the doubles' ranks reaches the last bit in 64 steps, at any magnitude.
    """
    below, above = _rank(low) - 1, _rank(high)
    while above - below > 1:
        middle = (below + above) // 2
        if holds(_ranked(middle)):
            above = middle
        else:
            below = middle
    return _ranked(above)


def first_integer(holds: Callable[[int], bool], low: int, high: int) -> int:
    """The first integer from `low` to `high` at which a condition holds, else `high` + 1."""
    return low + bisect_left(range(low, high + 1), True, key=holds)
