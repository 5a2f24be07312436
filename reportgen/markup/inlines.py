"""markdown-it's inline tokens to inline nodes."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from reportgen.document.charts import Chart
from reportgen.document.inline import (
    Inline,
    Inlines,
    LineBreak,
    Link,
    Math,
    Note,
    Picture,
    PlainText,
    Styled,
    Verbatim,
    plain,
)
from reportgen.markup import shield
from reportgen.markup.dialect import CHART, Surroundings
from reportgen.markup.fences import Line
from reportgen.markup.latex.converter import Converter
from reportgen.problems import Invalid, Place, Problem, collecting
from reportgen.reading.keywords import slug


class InlineReader:
    """Reads the runs of text of one parsed source. `note` gives the footnote with a label."""

    def __init__(
        self,
        lines: Sequence[Line],
        converter: Converter,
        charts: Sequence[Chart],
        surroundings: Surroundings,
        note: Callable[[str], Note],
        problems: list[Problem],
    ) -> None:
        self.lines, self.converter, self.charts = lines, converter, charts
        self.surroundings, self.note, self.problems = surroundings, note, problems
        self._line = 0

    def read(self, inline: SyntaxTreeNode) -> Inlines:
        assert inline.map
        outer, self._line = self._line, inline.map[0]
        nodes = self._nodes(inline)
        self._line = outer
        return nodes

    @property
    def _place(self) -> Place | None:
        return self.lines[self._line].place

    def _nodes(self, parent: SyntaxTreeNode) -> Inlines:
        nodes: list[Inline] = []
        for token in parent.children:
            with collecting(self.problems, self._place):
                nodes += self._node(token, self._place)
            self._line += token.type in ("softbreak", "hardbreak")
            self._line += token.content.count("\n") if token.type == "formula" else 0
        return tuple(nodes)

    def _node(self, token: SyntaxTreeNode, place: Place | None) -> Iterator[Inline]:
        match token.type:
            case "text":
                if text := shield.revealed(token.content):
                    yield PlainText(text, place=place)
            case "softbreak":
                yield PlainText("\n", place=place)
            case "hardbreak":
                yield LineBreak(place=place)
            case "code_inline":
                yield Verbatim(shield.revealed(token.content), place=place)
            case "strong" | "em" | "styled":
                yield Styled(token.tag, self._nodes(token), place=place)
            case "link":
                title = shield.revealed(str(token.attrGet("title") or ""))
                yield Link(self._address(token), self._nodes(token), title, place=place)
            case "image":
                yield self._picture(token, place)
            case "footnote_ref":
                yield self.note(token.meta["label"])
            case "formula":
                yield self._math(token, place)
            case "unclosed_formula":
                raise Invalid("this formula is never closed", "close it before the next blank line")
            case _:
                raise NotImplementedError(token.type)

    def _math(self, token: SyntaxTreeNode, place: Place | None) -> Math:
        try:
            return Math(self.converter.convert(token.content, token.meta["display"]), place=place)
        except Invalid as fault:
            command = re.search(r"\\\w+", fault.message)
            before = token.content.partition(command[0]) if command else ("", "", "")
            line = self._line + (before[0].count("\n") if before[1] else 0)
            raise Invalid(fault.message, fault.hint, place=self.lines[line].place) from fault

    def _address(self, token: SyntaxTreeNode) -> str:
        address = self.surroundings.link(str(token.attrGet("href")))
        return (
            "#" + slug(unquote(address)) if address[:1] == "#" and "--" not in address else address
        )

    def _picture(self, token: SyntaxTreeNode, place: Place | None) -> Picture:
        address = str(token.attrGet("src"))
        chart = address.removeprefix(CHART)
        is_chart = chart != address and chart.isdecimal() and int(chart) < len(self.charts)
        source = self.charts[int(chart)] if is_chart else self.surroundings.image(address)
        title = shield.revealed(str(token.attrGet("title") or ""))
        alt = plain(self._nodes(token)) or title or PurePosixPath(unquote(address)).stem
        return Picture(source, alt, place=place)
