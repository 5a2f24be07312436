"""The words of one question on a scenario, from its kind's _questions.md."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from reportgen.markup import shield
from reportgen.questions.ready import Ready
from reportgen.templating.faults import template_faults
from reportgen.templating.sections import Sections
from reportgen.templating.statements import Stated, names_law

_DIVIDER = re.compile(r"^===$", re.MULTILINE)
_NOT_PROSE = re.compile(r"^\s*(\$\$|[|:>#!`-]|\d+[.)] )", re.MULTILINE)


def _run_on(markdown: str) -> str:
    """Sentences that come from several macros make one paragraph, up to a formula or a table."""
    blocks = re.split(r"\n\s*\n", markdown.strip())
    runs = groupby(blocks, lambda block: bool(_NOT_PROSE.search(block)))
    return "\n\n".join(("\n\n" if apart else "\n").join(run) for apart, run in runs)


class Wording:
    def __init__(self, sections: Sections, asked: Iterable[Ready | None] = ()) -> None:
        """With nothing `asked`, the statement has all the data, and no prior."""
        self._sections = sections
        self._names = [ready.name for ready in asked if ready]
        self._printed: set[str] = set()
        self._module = sections.module(
            "_questions", stated=Stated(sections), asked=self._names, names_law=names_law
        )
        own = sections.context["statement"]
        # The lecturer's own words, and every other number that the parts need.
        ours = f"{sections.renamed(str(self._module))}\n\n{self.assumptions(str(own), self._names)}"
        self.statement = f"{own}\n\n{_run_on(ours)}"

    def _call(self, macro: str, **arguments: Any) -> str:
        with template_faults(self._sections.theme.sources):
            return self._sections.renamed(str(getattr(self._module, macro)(**arguments)))

    def assumptions(self, statement: str, names: list[str]) -> str:
        """What the named parts take for granted and the statement does not say: the prior."""
        if not hasattr(self._module, "assumptions"):
            return ""
        return self._call("assumptions", text=statement, names=names).strip()

    def text_and_working(self, ready: Ready, own_working: bool = False) -> list[str]:
        """Working that several parts share, between two dividers, goes to the first of them."""
        if not ready.wording:
            return ["", ""]
        written = self._call(f"ask_{ready.wording}", **ready.about)
        text, *shared, working = (part.strip() for part in _DIVIDER.split(written))
        if own_working:
            return [text, ""]
        fresh = [step for step in shared if step not in self._printed]
        self._printed.update(shared)
        return [text, "\n\n".join([*fresh, working])]

    def mistakes(self, ready: Ready) -> list[tuple[float, str]]:
        """Each wrong value of a numeric answer that has a sentence, with it as Markdown."""
        wrong = ready.answer.wrong if ready.answer else []
        told = (
            (float(value), self._sections.render("sections/_mistakes.md", mistake=name).strip())
            for name, value in ready.mistakes
            if isinstance(value, int | float) and value in wrong
        )
        return [(value, sentence) for value, sentence in told if sentence]

    def options(self, ready: Ready) -> list[str]:
        """Of a question whose answer is not a number: as plain text, the right one first."""
        names = (ready.value, *(mistake.value for mistake in ready.mistakes))
        return [
            shield.revealed(self._call("option", name=ready.meanings.get(str(name), name)))
            for name in names
        ]
