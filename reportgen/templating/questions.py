"""The words of a scenario's ready questions, from its kind's _questions.md."""

import re
from typing import Any

from reportgen.markup import shield
from reportgen.questions.ready import Ready
from reportgen.templating.faults import template_faults
from reportgen.templating.sections import Sections

_DIVIDER = re.compile(r"^===$", re.MULTILINE)


class Wording:
    def __init__(self, sections: Sections) -> None:
        self._sources = sections.theme.sources
        self._module = sections.module("_questions")
        # The lecturer's own words, and every number that the questions need.
        self.statement = f"{sections.context['statement']}\n\n{self._module}"

    def _call(self, macro: str, **arguments: Any) -> str:
        with template_faults(self._sources):
            return str(getattr(self._module, macro)(**arguments))

    def text_and_working(self, ready: Ready) -> list[str]:
        if not ready.wording:
            return ["", ""]
        written = self._call(f"ask_{ready.wording}", **ready.about)
        return [part.strip() for part in _DIVIDER.split(written)]

    def options(self, ready: Ready) -> list[str]:
        """Of a question whose answer is not a number: as plain text, the right one first."""
        names = (ready.value, *(mistake.value for mistake in ready.mistakes))
        return [
            shield.revealed(self._call("option", name=ready.meanings.get(str(name), name)))
            for name in names
        ]
