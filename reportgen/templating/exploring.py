"""Sliders in Markdown. Every position is computed and worded by what makes the handout."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from reportgen.document.explorers import Dial, Explored
from reportgen.kinds.computed import Computed
from reportgen.kinds.exploration import Exploration, Slider
from reportgen.markup import shield
from reportgen.problems import Invalid, Problem, collecting

if TYPE_CHECKING:
    from reportgen.templating.sections import Sections


def explorer_markdown(
    sections: "Sections", pieces: Callable[["Sections"], str], at_once: bool = False
) -> str:
    """`pieces` writes one position. A lecture's own must run `at_once`, while its names hold."""
    exploration = sections.spec.explore
    if not isinstance(exploration, Exploration):
        raise Invalid("sliders need explore in their scenario")
    exploration.check()
    dials = tuple(_dial(slider, sections) for slider in exploration.sliders)
    frames = list(_frames(sections, exploration, pieces)) if at_once else None
    explorers = sections.content.explorers
    explorers.append(Explored(dials, lambda: frames or _frames(sections, exploration, pieces)))
    return f"::: explore {len(explorers) - 1}\n\n{pieces(sections)}\n\n:::\n"


def _dial(slider: Slider, sections: "Sections") -> Dial:
    numbers = sections.theme.numbers

    def written(value: Any) -> str:
        if isinstance(value, list):
            return numbers.listed(map(written, value))
        return value if isinstance(value, str) else numbers.number(value)

    name = slider.key.spelled(numbers.language == "pt-BR")
    return Dial(name, tuple(map(written, slider.values)), slider.home)


def _frames(
    home: "Sections", exploration: Exploration, pieces: Callable[["Sections"], str]
) -> Iterator[str]:
    for position in exploration.positions():
        problems: list[Problem] = []
        with collecting(problems):
            computed = Computed.of(exploration.spec_at(position))
        if problems:
            yield home.render("sections/_invalid.md", problem=problems[0])
        else:
            yield shield.LINE_MARK.sub("", pieces(type(home)(computed, home.theme, home.content)))
