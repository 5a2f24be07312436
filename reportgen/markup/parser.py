"""Markdown with LaTeX to blocks."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it.token import Token

from reportgen.document.blocks import (
    Block,
    Box,
    Break,
    Code,
    Equation,
    Figure,
    Heading,
    Pause,
    Prose,
    Table,
)
from reportgen.document.content import Content, Picture
from reportgen.markup import shield
from reportgen.markup.dialect import CHART, DIALECT, Surroundings
from reportgen.markup.dollars import without_formulas
from reportgen.markup.fences import Fence, Line, scan
from reportgen.markup.tables import aligned
from reportgen.problems import Invalid, Place, Problem, Refused, collecting, suggestion
from reportgen.reading.keywords import slug
from reportgen.templating.theme import Theme

_FENCE = shield.references(shield.FENCE)
_FORMULA = shield.references(shield.FORMULA)
_PICTURE = shield.references(shield.PICTURE)


class Parser:
    """Reads one document into `content`, whose charts the templates have already asked for."""

    def __init__(
        self, content: Content, theme: Theme, surroundings: Surroundings | None = None
    ) -> None:
        self.content, self.theme = content, theme
        self.surroundings = surroundings or Surroundings()
        self.problems: list[Problem] = []
        self.lines: list[Line] = []
        self.anchors: Counter[str] = Counter()
        self.inner_links: dict[str, Place | None] = {}
        self.note_labels: dict[str, int] = {}
        self.note_places: dict[int, Place | None] = {}

    def parse(self, lines: Sequence[Line], show_hidden: bool = False) -> list[Block]:
        visible, fences = scan(lines, show_hidden)
        self.lines = list(without_formulas(visible, self._formula))
        tokens = DIALECT.parse("\n".join(line.text for line in self.lines))
        stack: list[tuple[Fence, list[Block]]] = [(Fence("", "", None), [])]
        for group in _top_level(tokens):
            place = self._place(group[0])
            with collecting(self.problems, place):
                marked = (
                    _FENCE.match(group[1].content) if group[0].type == "paragraph_open" else None
                )
                if marked:
                    title = _FENCE.sub("", self._inline(group[1]))
                    self._fence(fences[int(marked[2])]._replace(title=title), stack)
                elif block := self._block(group):
                    stack[-1][1].append(replace(block, place=place))
        for label, number in self.note_labels.items():
            if not self.content.notes[number]:
                hint = f"add a line [^{label}]: and the note's text"
                self.problems.append(
                    Problem(f"the footnote {label} has no text", self.note_places[number], hint)
                )
        for anchor, place in self.inner_links.items():
            if anchor.partition("--")[0] not in self.anchors:
                self.problems.append(
                    Problem(
                        f"no heading is named #{anchor}", place, suggestion(anchor, self.anchors)
                    )
                )
        if self.problems:
            raise Refused(*self.problems)
        return stack[0][1]

    def _place(self, token: Token) -> Place | None:
        return self.lines[min(token.map[0], len(self.lines) - 1)].place if token.map else None

    def _formula(self, latex: str | None, display: bool, places: list[Place | None]) -> str:
        try:
            if latex is None:
                raise Invalid("this formula is never closed", "close it before the next blank line")
            self.content.formulas.append((self.theme.converter.convert(latex, display), places[0]))
        except Invalid as fault:
            command = re.search(r"\\\w+", fault.message)
            named = (place for place in places if place and command and command[0] in place.excerpt)
            self.problems.append(fault.problem(next(named, places[0])))
            return "?"
        return shield.reference(shield.FORMULA, len(self.content.formulas) - 1)

    def _fence(self, fence: Fence, stack: list[tuple[Fence, list[Block]]]) -> None:
        if fence.name in ("break", "pause"):
            block = Break(fence.title) if fence.name == "break" else Pause()
            stack[-1][1].append(replace(block, place=fence.place))
        elif fence.name:
            stack.append((fence, []))
        else:
            opening, children = stack.pop()
            stack[-1][1].append(_boxed(opening, children))

    def _block(self, tokens: list[Token]) -> Block | None:
        kind = tokens[0].type
        if kind == "table_open":
            return self._table(tokens)
        if kind == "fence":
            return Code(self._html(tokens), tuple(shield.revealed(tokens[0].content).splitlines()))
        if kind == "footnote_reference_open":
            texts = [self._inline(token) for token in tokens if token.type == "inline"]
            self.content.notes[self._note(tokens[0].meta["label"], None)] = " ".join(texts)
            return None
        paragraphs = tuple(self._inline(token) for token in tokens if token.type == "inline")
        if kind == "heading_open":
            anchor = slug(self.content.plain(paragraphs[0]))[:60] or "s"
            self.anchors[anchor] += 1
            anchor += f"--{self.anchors[anchor]}" if self.anchors[anchor] > 1 else ""
            return Heading(int(tokens[0].tag[1]), paragraphs[0], anchor)
        if kind != "paragraph_open":
            return Prose(self._html(tokens), paragraphs, indented=True)
        formula = _FORMULA.fullmatch(paragraphs[0])
        if formula and self.content.formulas[int(formula[2])][0].display:
            return Equation(paragraphs[0])
        if _PICTURE.fullmatch(paragraphs[0]):
            return Figure(paragraphs[0])
        return Prose(f"<p>{paragraphs[0]}</p>", paragraphs)

    def _table(self, tokens: list[Token]) -> Table:
        rows: list[list[str]] = []
        for token in tokens:
            if token.type == "tr_open":
                rows.append([])
            elif token.type == "inline":
                rows[-1].append(self._inline(token))
        stated = [
            str(t.attrGet("style") or "").removeprefix("text-align:")
            for t in tokens
            if t.type == "th_open"
        ]
        return Table(*aligned(rows[0], rows[1:], stated, self.theme.numbers.decimal_sign))

    def _html(self, tokens: list[Token]) -> str:
        return str(DIALECT.renderer.render(tokens, DIALECT.options, {}))

    def _inline(self, inline: Token) -> str:
        """The HTML of a run of text, with its pictures, notes and links resolved in place."""
        for token in inline.children or ():
            if token.type == "image":
                self._become(token, shield.PICTURE, self._picture(token))
            elif token.type == "footnote_ref":
                self._become(
                    token, shield.NOTE, self._note(token.meta["label"], self._place(inline))
                )
            elif token.type == "link_open":
                address = self.surroundings.link(str(token.attrGet("href")))
                if address.startswith("#"):
                    address = "#" + slug(unquote(address)) if "--" not in address else address
                    self.inner_links[address[1:]] = self._place(inline)
                token.attrSet("href", address)
        return self._html([inline])

    @staticmethod
    def _become(token: Token, mark: str, number: int) -> None:
        token.type, token.content = "text", shield.reference(mark, number)

    def _picture(self, token: Token) -> int:
        address = str(token.attrGet("src"))
        chart = address.removeprefix(CHART)
        is_chart = (
            address.startswith(CHART)
            and chart.isdecimal()
            and int(chart) < len(self.content.charts)
        )
        source = self.content.charts[int(chart)] if is_chart else self.surroundings.image(address)
        alt = self.content.plain(
            self._html([Token("inline", "", 0, children=token.children or [])])
        )
        self.content.pictures.append(
            Picture(
                source, alt or str(token.attrGet("title") or PurePosixPath(unquote(address)).stem)
            )
        )
        return len(self.content.pictures) - 1

    def _note(self, label: str, place: Place | None) -> int:
        if label not in self.note_labels:
            self.note_labels[label] = len(self.content.notes)
            self.note_places[len(self.content.notes)] = place
            self.content.notes.append("")
        return self.note_labels[label]


def _top_level(tokens: list[Token]) -> Iterator[list[Token]]:
    start = depth = 0
    for position, token in enumerate(tokens):
        depth += token.nesting
        if depth == 0:
            yield tokens[start : position + 1]
            start = position + 1


def _boxed(fence: Fence, children: list[Block]) -> Block:
    if fence.name not in ("figure", "table"):
        return Box(fence.name, fence.title, tuple(children), place=fence.place)
    captions = [child.paragraphs[0] for child in children if isinstance(child, Prose)]
    shown = [child for child in children if isinstance(child, Figure | Table)]
    if [child.kind for child in shown] != [fence.name] or len(captions) != 1 or len(children) != 2:
        thing = "an image" if fence.name == "figure" else "a table"
        raise Invalid(
            f"a {fence.name} block holds a caption and {thing}",
            "put a blank line between the two",
            place=fence.place,
        )
    return replace(shown[0], name=shield.revealed(fence.title), caption=captions[0])
