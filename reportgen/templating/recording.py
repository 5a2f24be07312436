"""Records, as a lecture renders, the pieces of its scenarios that reach the students."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from markupsafe import Markup

from reportgen.document.content import Content
from reportgen.kinds.computed import Computed
from reportgen.markup.fences import scan
from reportgen.reading.files import Text
from reportgen.templating.lectures import LiveScenario, filled_lines
from reportgen.templating.sections import Sections
from reportgen.templating.theme import Theme

# No user's text or value can hold this character.
_MARK = re.compile("\0(\\d+)\0")


class Piece(NamedTuple):
    """A section, table or figure by its name, or a solved exercise by those of its questions."""

    alias: str
    sort: str
    name: str


class _Marking(LiveScenario):
    """Each piece carries a mark, which goes wherever the lecture puts the piece."""

    def __init__(self, sections: Sections, alias: str, pieces: list[Piece]) -> None:
        super().__init__(sections)
        self._alias, self._marked = alias, pieces

    def _included(self, sort: str, name: str, markdown: str) -> Markup:
        self._marked.append(Piece(self._alias, sort, name))
        return super()._included(sort, name, f"\0{len(self._marked) - 1}\0\n\n{markdown}")


def published_pieces(
    text: Text, front_lines: int, scenarios: Mapping[str, Computed], theme: Theme
) -> list[Piece]:
    pieces: list[Piece] = []
    values = {
        alias: _Marking(Sections.within(computed, theme, Content()), alias, pieces)
        for alias, computed in scenarios.items()
    }
    lines = scan(filled_lines(text, front_lines, theme, values), show_hidden=False)
    return [pieces[int(number)] for line in lines for number in _MARK.findall(line.text)]
