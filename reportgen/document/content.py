"""A parsed document: its blocks, and the formulas, pictures and notes that they refer to."""

import html
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

from reportgen.course.images import Image
from reportgen.document.blocks import Block
from reportgen.document.formulas import Formula
from reportgen.drawing.shapes import Drawing
from reportgen.formats import Numbers
from reportgen.markup import shield
from reportgen.problems import Place

REFERENCE = shield.references(shield.FORMULA + shield.PICTURE + shield.NOTE)


@dataclass(frozen=True)
class Chart:
    """A figure that a template asked for. It is drawn only if a page shows it."""

    function: str
    numbers: Numbers
    arguments: Mapping[str, Any]

    def canvas(self) -> Any:
        module, _, name = self.function.partition(".")
        draw: Callable[..., Any] = getattr(import_module(f"reportgen.figures.{module}"), name)
        return draw(self.numbers, **self.arguments)

    @cached_property
    def drawing(self) -> Drawing:
        drawing: Drawing = self.canvas().drawing()
        return drawing


class Picture(NamedTuple):
    source: Chart | Image
    alt: str


@dataclass
class Content:
    blocks: list[Block] = field(default_factory=list)
    formulas: list[tuple[Formula, Place | None]] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def plain(self, text: str) -> str:
        """A block's text without markup, as for a title, an alt text or the search."""

        def spoken(match: re.Match[str]) -> str:
            is_formula = match[1] == shield.FORMULA
            return shield.hidden(self.formulas[int(match[2])][0].spoken()) if is_formula else ""

        text = html.unescape(re.sub(r"<[^>]*>", "", text))
        return re.sub(r"[ \n]+", " ", shield.revealed(REFERENCE.sub(spoken, text))).strip()
