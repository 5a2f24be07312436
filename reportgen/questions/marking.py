"""How an answer is marked: its tolerance, and the wrong choices offered beside it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reportgen.formats import Numbers, rounded
from reportgen.quantities import complement, settled

CHOICES = 5
FEWEST_CHOICES = 3


@dataclass(frozen=True)
class Answer:
    """`spread` is the standard error of a value that may lie far from 0, such as a mean."""

    value: float
    is_probability: bool = False
    spread: float | None = None

    def digits(self, numbers: Numbers) -> int:
        if not self.spread:
            return numbers.digits
        return numbers.digits_across(self.value - self.spread / 2, self.value + self.spread / 2)

    def printed(self, numbers: Numbers, value: float | None = None) -> str:
        # As a plain float, or an input among the choices would stand out by its digits.
        return numbers.number(float(self.value if value is None else value), self.digits(numbers))

    def can_be_asked(self, numbers: Numbers) -> bool:
        return math.isfinite(self.value) and not numbers.number(self.value).startswith(("<", ">"))

    def tolerance(self, numbers: Numbers, relative: float | None = None) -> float:
        """Room for two significant digits or 1%, but never for 1 in place of 0.997."""
        size = abs(self.value)
        if not size:
            return 0.0
        room = max(0.5 * 10.0 ** (math.floor(math.log10(size)) - 1), 0.01 * size)
        if self.spread:
            room = min(room, self.spread / 10)
        if relative is not None:
            room = relative * size
        # The answer as the key prints it is always right.
        slip = abs(float(rounded(float(self.value), self.digits(numbers))) - self.value)
        room = max(room, slip) * 1.001
        if self.is_probability:
            distance = min(self.value, 1 - self.value)
            two_digits = abs(float(rounded(float(self.value), 2)) - self.value)
            slip = max(slip, two_digits * (two_digits < distance))
            room = min(room, max(distance / 2, (distance + slip) / 2 if slip > distance / 2 else 0))
        return settled(room)

    def wrong_choices(
        self, numbers: Numbers, mistakes: Iterable[float | None], taken: Sequence[float] = ()
    ) -> list[str]:
        """Real mistakes first, as printed. None prints like another, or like a `taken` answer."""
        candidates = [*mistakes, *[complement(self.value)] * self.is_probability]
        slips = [self.value + sign * 2 * self.spread for sign in (1, -1)] if self.spread else []
        # A misplaced decimal sign, or a lost factor of two, where the mistakes are too few.
        slips += [self.value * factor for factor in (0.1, 10, 0.5, 2)] + [0.5, 1, 0.25, 0.75, 0.1]
        seen = {self.printed(numbers, value) for value in (self.value, *taken)}
        wrong: list[str] = []
        for position, value in enumerate([*candidates, *slips]):
            if len(wrong) + 1 >= (CHOICES if position < len(candidates) else FEWEST_CHOICES):
                continue
            if (
                value is None
                or not math.isfinite(value)
                or (self.is_probability and not 0 <= value <= 1)
            ):
                continue
            text = self.printed(numbers, value)
            if text not in seen and abs(value - self.value) > self.tolerance(numbers):
                seen.add(text)
                wrong.append(text)
        return wrong
