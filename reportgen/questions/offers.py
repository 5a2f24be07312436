"""The choices of a part as a student sees them, in an exam or in an exercise."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from reportgen.problems import Invalid

Option = TypeVar("Option")


def offer(
    options: Iterable[Option],
    printed: Callable[[Option], str],
    lot: Callable[[int, str], int | bytes],
    part: str,
) -> tuple[list[Option], int]:
    """The options in the order of their lots, and where the right one, given first, has gone.

    `lot` takes an option's position and print. A wrong one that prints like another is dropped.
    """
    distinct: dict[str, Option] = {}
    for option in options:
        distinct.setdefault(printed(option), option)
    if len(distinct) < 2:
        raise Invalid(f"all the choices of {part} print alike")
    prints = list(distinct)
    order = sorted(range(len(prints)), key=lambda position: lot(position, prints[position]))
    return [distinct[prints[position]] for position in order], order.index(0)
