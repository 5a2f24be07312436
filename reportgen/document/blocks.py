"""What a document is made of. Layouts select and paginate these, and nothing more.

Text is HTML that still holds shielded values and references to formulas and pictures.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple

from reportgen.problems import Place


@dataclass(frozen=True)
class Block:
    kind: ClassVar[str]
    place: Place | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class Heading(Block):
    kind = "heading"
    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class Prose(Block):
    """A paragraph, a list or a quotation. `paragraphs` are its runs of text, for measuring."""

    kind = "prose"
    text: str
    paragraphs: tuple[str, ...]
    indented: bool = False


@dataclass(frozen=True)
class Code(Block):
    kind = "code"
    text: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Equation(Block):
    kind = "equation"
    text: str
    # How far it shrinks to fit a slide.
    scale: float = 1


class Cell(NamedTuple):
    text: str
    align: str
    # Space on the right, in ems, that lines this number's decimal sign up with its column's.
    padding: float = 0


class Row(NamedTuple):
    cells: tuple[Cell, ...]
    total: bool = False


@dataclass(frozen=True)
class Table(Block):
    kind = "table"
    head: tuple[Cell, ...]
    rows: tuple[Row, ...]
    name: str = ""
    caption: str = ""
    scale: float = 1


@dataclass(frozen=True)
class Figure(Block):
    kind = "figure"
    text: str
    name: str = ""
    caption: str = ""
    # In ems, once it has been fitted to a slide.
    height: float = 0


@dataclass(frozen=True)
class Break(Block):
    """Starts a new slide, under a new title or the same one."""

    kind = "break"
    title: str


@dataclass(frozen=True)
class Pause(Block):
    kind = "pause"


@dataclass(frozen=True)
class Box(Block):
    kind = "box"
    name: str
    title: str
    children: tuple[Block, ...]


def for_medium(blocks: Iterable[Block], medium: str) -> Iterator[Block]:
    """The blocks of the "handout" or of the "slides"."""
    for block in blocks:
        if isinstance(block, Box) and block.name in ("handout", "slides"):
            yield from for_medium(block.children if block.name == medium else (), medium)
        elif isinstance(block, Box):
            yield replace(block, children=tuple(for_medium(block.children, medium)))
        elif medium == "slides" or not isinstance(block, Break | Pause):
            yield block


def texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Box):
            yield from texts(block.children)
        elif isinstance(block, Table):
            yield from (
                cell.text
                for row in (block.head, *(row.cells for row in block.rows))
                for cell in row
            )
        yield from (getattr(block, name, "") for name in ("text", "caption"))
