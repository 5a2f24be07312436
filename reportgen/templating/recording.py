"""Records, as a lecture renders, the pieces of its scenarios that reach the students."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from reportgen.course.scenarios import Scenario
from reportgen.document.content import Content
from reportgen.markup.fences import scan
from reportgen.reading.files import Text
from reportgen.templating.lectures import LiveScenario, filled_lines
from reportgen.templating.sections import Sections
from reportgen.templating.theme import Theme

# No user's text or value can hold this character.
_MARK = re.compile("\0(\\d+)\0")
# The sort of a `call` block under sliders, whose own pieces are recorded one by one.
SLIDERS = "sliders"


class Piece(NamedTuple):
    """A section, table or figure by its name, or a solved exercise by those of its questions."""

    alias: str
    sort: str
    name: str
    # The other numbers of an exercise with a draw.
    variants: Sequence[Scenario] = ()

    @property
    def has_sliders(self) -> bool:
        return self.sort == SLIDERS or (self.sort, self.name) == ("section", "explore")


class _Marking(LiveScenario):
    """Each piece carries a mark, which goes wherever the lecture puts the piece."""

    def __init__(self, scenario: Scenario, theme: Theme, alias: str, pieces: list[Piece]) -> None:
        sections = Sections.within(scenario.computed(keep=True), theme, Content())
        super().__init__(sections, scenario=scenario)
        self._alias, self._marked = alias, pieces
        self._drawn: list[Scenario] = []

    def _mark(self, sort: str, name: str = "", variants: Sequence[Scenario] = ()) -> Markup:
        self._marked.append(Piece(self._alias, sort, name, variants))
        return Markup(f"\n\n\0{len(self._marked) - 1}\0\n\n")

    def _included(self, sort: str, name: str, markdown: str) -> Markup:
        return self._mark(sort, name) + super()._included(sort, name, markdown)

    def _practised(self, draw: Any) -> list[Scenario]:
        self._drawn = super()._practised(draw)
        return self._drawn

    def exercise(self, *arguments: Any, **named: Any) -> Markup:
        self._drawn = []
        made = super().exercise(*arguments, **named)
        return self._mark("practice", variants=self._drawn[1:]) + made if self._drawn else made

    def explore(self, caller: Callable[[LiveScenario], str] | None = None) -> Markup:
        """Only the scenario's own position is written."""
        if not caller or not self._sections.spec.explore:
            return super().explore(caller)
        return self._mark(SLIDERS) + Markup(f"{caller(self)}\n\n")


def published_pieces(
    text: Text, front_lines: int, scenarios: Mapping[str, Scenario], theme: Theme
) -> list[Piece]:
    pieces: list[Piece] = []
    values = {alias: _Marking(it, theme, alias, pieces) for alias, it in scenarios.items()}
    lines = scan(filled_lines(text, front_lines, theme, values), show_hidden=False)
    return [pieces[int(number)] for line in lines for number in _MARK.findall(line.text)]
