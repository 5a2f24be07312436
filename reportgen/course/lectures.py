"""A lecture's file: front matter, then Markdown that is read only when it is rendered."""

import datetime
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar, NamedTuple
from urllib.parse import unquote

from pydantic import Field

from reportgen.course.scenarios import Scenario
from reportgen.course.settings import AUTHORS_KEY
from reportgen.kinds.scenario import ScenarioSpec
from reportgen.problems import Invalid, Place
from reportgen.reading.fields import (
    COMMON_KEYS,
    TEXTUAL,
    Flag,
    Label,
    Language,
    Many,
    Prose,
    scalar,
    sized,
)
from reportgen.reading.files import Text
from reportgen.reading.keywords import Words
from reportgen.reading.nodes import Entries
from reportgen.reading.spec import Spec, locate, read_spec
from reportgen.reading.yaml_tree import read_yaml

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(---|\.\.\.)[ \t]*$", re.MULTILINE)
_LINK = re.compile(r"\](?:\(|:)\s*(?:<([^>#\n]+)|([^\s)#]+))")


def _alias(name: str) -> str:
    if not name.isidentifier():
        raise Invalid(f"{name} cannot stand for a scenario", "use a short word, such as t")
    return name


class FrontMatter(Spec):
    KEYS: ClassVar = (
        COMMON_KEYS
        | AUTHORS_KEY
        | Words(
            subtitle="subtítulo",
            date="data",
            uses="usa",
            references="referências",
            publish="publicar",
        )
    )

    title: Label
    subtitle: Label | None = None
    date: Label | None = None
    authors: Annotated[Many[Label], sized(0, 20)] = Field(default=[])
    language: Language | None = None
    uses: Annotated[dict[Annotated[str, scalar(_alias), TEXTUAL], Label], sized(0, 100)] = Field(
        default={}
    )
    references: Annotated[dict[Label, Prose], sized(0, 200)] = Field(default={})
    publish: Flag = True


@dataclass(frozen=True, eq=False)
class PublishedLecture:
    """Enough of a lecture to render it, and so learn which of its scenarios it works through."""

    id: str
    source: str
    text: Text
    front_lines: int
    language: str | None
    scenarios: dict[str, Scenario]

    def content(self) -> object:
        return self.source, self.text.content, [it.content() for it in self.scenarios.values()]

    def uses_data_of(self, spec: ScenarioSpec) -> bool:
        return any(it.spec.shows_data_of(spec) for it in self.scenarios.values())


class Published(NamedTuple):
    """The pages of a course that may work through a problem."""

    handouts: list[Scenario]
    lectures: list[PublishedLecture]


@dataclass(frozen=True)
class Lecture:
    id: str
    source: str
    place: Place
    spec: FrontMatter
    date: datetime.date | None
    # The whole file, and how many of its lines the front matter takes.
    text: Text
    front_lines: int
    root: Path
    scenarios: dict[str, Scenario]
    # For each address in the text that names a page of the course, that page's id.
    pages: dict[str, str]
    # For a lecture with exercises: the source of the handout that solves each of its scenarios,
    # and the other lectures that use the numbers of the rest.
    handouts: dict[str, str]
    neighbours: list[PublishedLecture]

    def content(self) -> object:
        used = {alias: scenario.content() for alias, scenario in self.scenarios.items()}
        neighbours = [lecture.content() for lecture in self.neighbours]
        return self.text.content, self.date, used, self.pages, self.handouts, neighbours

    @property
    def kinds(self) -> set[str]:
        return {kind for scenario in self.scenarios.values() for kind in scenario.kinds}


class Head(NamedTuple):
    spec: FrontMatter
    node: Entries
    lines: int


def read_head(text: Text) -> Head | None:
    """None for a Markdown file without front matter, which is not published."""
    if not (opening := _OPENING.match(text.content)):
        return None
    if not (closing := _CLOSING.search(text.content, opening.end())):
        raise Invalid(
            "the front matter is never closed", "end it with a line of ---", place=text.place(1)
        )
    node = read_yaml(Text(text.name, text.content[: closing.start()])) or Entries(
        place=text.place(1)
    )
    return Head(read_spec(FrontMatter, node), node, text.content.count("\n", 0, closing.end()) + 1)


def read_lecture(
    text: Text,
    head: Head,
    id: str,
    source: str,
    root: Path,
    language: str,
    find_scenario: Callable[[str], Scenario],
    find_page: Callable[[str], str | None],
    published: Published,
) -> Lecture:
    front, node, front_lines = head
    key: tuple[str, ...] = ("date",)
    try:
        date = read_date(front.date, front.language or language) if front.date else None
        scenarios = {}
        for alias, name in front.uses.items():
            key = ("uses", alias)
            scenarios[alias] = find_scenario(name)
    except Invalid as fault:
        raise Invalid(fault.message, fault.hint, place=locate(FrontMatter, node, key)) from fault
    handouts = {
        alias: handout.source
        for handout in published.handouts
        for alias, scenario in scenarios.items()
        if handout.spec.shows_data_of(scenario.spec)
    }
    unsolved = [it.spec for alias, it in scenarios.items() if alias not in handouts]
    neighbours = [
        other
        for other in published.lectures
        if other.source != source and any(map(other.uses_data_of, unsolved))
    ]
    addresses = {unquote(found[1] or found[2]) for found in _LINK.finditer(text.content)}
    pages = {address: page for address in sorted(addresses) if (page := find_page(address))}
    return Lecture(
        id,
        source,
        Place(text.name),
        front,
        date,
        text,
        front_lines,
        root,
        scenarios,
        pages,
        handouts,
        neighbours,
    )


def read_date(written: str, language: str) -> datetime.date:
    hint = "write it as year-month-day, like 2027-03-08"
    parts = re.split(r"[/.-]", written)
    if len(parts[-1]) == 4:
        if language != "pt-BR":
            raise Invalid(
                f"the date {written} is ambiguous in English: day first, or month first?", hint
            )
        parts.reverse()
    if len(parts[0]) == 4:
        with suppress(ValueError, TypeError, OverflowError):
            return datetime.date(*map(int, parts))
    raise Invalid(f"{written} is not a date", hint)
