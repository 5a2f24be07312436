"""The ready questions of a scenario, as its kind's _questions.md states them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from markupsafe import Markup

from reportgen.problems import Invalid
from reportgen.questions.marking import Answer
from reportgen.templating.sections import Sections

_DIVIDER = re.compile(r"^===$", re.MULTILINE)


@dataclass(frozen=True)
class Ready:
    """`value` is a number, the text of the right choice, or None where it is undefined."""

    name: str
    value: Any
    wrong: Sequence[Any]
    is_probability: bool
    spread: float | None
    # Writes the question, a line of ===, and the working.
    write: Callable[[], str]

    @property
    def answer(self) -> Answer | None:
        return (
            Answer(self.value, self.is_probability, self.spread)
            if isinstance(self.value, int | float)
            else None
        )

    def text_and_working(self) -> list[str]:
        return [part.strip() for part in _DIVIDER.split(self.write())]


class Questions:
    def __init__(self, sections: Sections) -> None:
        self.sections = sections
        self.ready: dict[str, Ready] = {}
        # The lecturer's own words, and every number that the questions need.
        self.statement = f"{sections.context['statement']}\n\n{self._render(self._enter)}"

    def _render(self, ready: Callable[..., Markup]) -> str:
        return self.sections.section("_questions", ready=ready)

    def _enter(
        self,
        name: str,
        value: Any,
        wrong: Sequence[Any] = (),
        probability: bool = False,
        spread: float | None = None,
        **_: Any,
    ) -> Markup:
        self.ready[name] = Ready(
            name, value, wrong, probability, spread, partial(self._written, name)
        )
        return Markup()

    def _written(self, wanted: str) -> str:
        """A working is written only when it is asked for: that of an undefined answer would fail."""
        written: list[str] = []

        def write(name: str, *_: Any, caller: Callable[[], str], **__: Any) -> Markup:
            written.extend([caller()] if name == wanted else [])
            return Markup()

        self._render(write)
        return written[0]

    def named(self, name: str) -> Ready:
        if found := name if name in self.ready else self.sections.spec.parts(self.ready).find(name):
            return self.ready[found]
        raise Invalid(
            f"there is no ready question {name}",
            f"this scenario has: {', '.join(list(self.ready)[:30])}",
        )
