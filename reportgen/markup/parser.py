"""Markdown with LaTeX to blocks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from markdown_it.tree import SyntaxTreeNode

from reportgen.document.blocks import (
    Block,
    Blocks,
    Box,
    Break,
    Code,
    Equation,
    Figure,
    Heading,
    Item,
    Items,
    Paragraph,
    Pause,
    Quote,
    Rule,
    Table,
)
from reportgen.document.charts import Chart
from reportgen.document.inline import Inline, Inlines, LineBreak, Link, Math, Note, Picture, plain
from reportgen.document.nodes import find
from reportgen.document.numbering import Numbering, Scope
from reportgen.markup import shield
from reportgen.markup.dialect import DIALECT, Surroundings
from reportgen.markup.fences import Line, scan
from reportgen.markup.inlines import InlineReader
from reportgen.markup.latex.converter import Converter
from reportgen.markup.tables import aligned
from reportgen.problems import Invalid, Place, Problem, Refused, collecting, suggestion
from reportgen.reading.keywords import slug


class Parser:
    """Reads the texts of one document, whose `charts` the templates have already asked for."""

    def __init__(
        self,
        converter: Converter,
        decimal_sign: str,
        charts: Sequence[Chart],
        surroundings: Surroundings | None = None,
    ) -> None:
        self.converter, self.decimal_sign, self.charts = converter, decimal_sign, charts
        self.surroundings = surroundings or Surroundings()
        self.anchors: Counter[str] = Counter()
        self._numbering = Numbering()

    def parse(
        self, lines: Sequence[Line], show_hidden: bool = False, scope: Scope = Scope.HANDOUT
    ) -> Blocks:
        reader = _BlockReader(self, scan(lines, show_hidden))
        blocks = reader.blocks(reader.tree)
        if problems := reader.problems + list(self._dead_links(blocks)):
            raise Refused(*dict.fromkeys(problems))
        return self._numbering.numbered(blocks, scope)

    def _dead_links(self, blocks: Blocks) -> Iterator[Problem]:
        for link in find(Link, blocks):
            anchor = link.address[1:]
            if link.address[:1] == "#" and anchor.partition("--")[0] not in self.anchors:
                hint = suggestion(anchor, self.anchors)
                yield Problem(f"no heading is named #{anchor}", link.place, hint)


class _BlockReader:
    def __init__(self, parser: Parser, lines: list[Line]) -> None:
        self.parser, self.lines = parser, lines
        self.problems: list[Problem] = []
        source = "\n".join(line.text for line in lines)
        self.tree = SyntaxTreeNode(DIALECT.parse(source, {"lines": lines}))
        self._inlines = InlineReader(
            lines, parser.converter, parser.charts, parser.surroundings, self._note, self.problems
        ).read
        self._definitions = {
            token.meta["label"]: token
            for token in self.tree.walk()
            if token.type == "footnote_reference"
        }
        self._notes: dict[str, Note] = {}
        self._in_note = False

    def blocks(self, parent: SyntaxTreeNode) -> Blocks:
        blocks: list[Block] = []
        for token in parent.children:
            place = self._place(token)
            with collecting(self.problems, place):
                blocks += self._block(token, place)
        return tuple(blocks)

    def _place(self, token: SyntaxTreeNode) -> Place | None:
        return self.lines[token.map[0]].place if token.map else None

    def _block(self, token: SyntaxTreeNode, place: Place | None) -> Iterator[Block]:
        match token.type:
            case "paragraph":
                yield from _paragraph(self._inlines(token[0]), place)
            case "heading":
                yield self._heading(token, place)
            case "bullet_list" | "ordered_list" | "lettered_list":
                yield self._list(token, place)
            case "blockquote":
                yield Quote(self.blocks(token), place=place)
            case "fence":
                language = token.info.strip().partition(" ")[0]
                yield Code(shield.revealed(token.content), shield.revealed(language), place=place)
            case "table":
                yield self._table(token, place)
            case "hr":
                yield Rule(place=place)
            case "fenced":
                yield from self._fenced(token, place)
            case "footnote_reference" | "inline":
                pass  # a note is read where it is cited, and a block's title with the block
            case _:
                raise NotImplementedError(token.type)

    def _heading(self, token: SyntaxTreeNode, place: Place | None) -> Heading:
        text, anchors = self._inlines(token[0]), self.parser.anchors
        anchor = slug(plain(text))[:60] or "s"
        anchors[anchor] += 1
        anchor += f"--{anchors[anchor]}" if anchors[anchor] > 1 else ""
        return Heading(int(token.tag[1]), text, anchor, place=place)

    def _list(self, token: SyntaxTreeNode, place: Place | None) -> Items:
        series = token.meta.get("series") or (f"1{token.markup}" if token.tag == "ol" else "")
        items = []
        for position, item in enumerate(token.children, int(token.attrs.get("start", 1))):
            marker = item.meta.get("marker") or (series and f"{position}{token.markup}")
            position = item.meta.get("position", position)
            items.append(Item(self.blocks(item), position, marker, place=self._place(item)))
        return Items(tuple(items), series, place=place)

    def _table(self, token: SyntaxTreeNode, place: Place | None) -> Table:
        stated = token.meta["alignments"]
        rows = []
        for row in token.children:
            cells = [self._inlines(cell) for cell in row.children]
            if any(cells[len(stated) :]):
                raise Invalid(
                    f"this row has {len(cells)} cells, and the table {len(stated)} columns",
                    "a bar that is not between cells is written \\|, or goes inside $…$",
                    place=self._place(row),
                )
            rows.append((cells + [()] * len(stated))[: len(stated)])
        return Table(*aligned(rows[0], rows[1:], stated, self.parser.decimal_sign), place=place)

    def _fenced(self, token: SyntaxTreeNode, place: Place | None) -> Iterator[Block]:
        name, title = token.meta["fence"].name, self._inlines(token[0])
        if name in ("break", "pause"):
            yield Break(title, place=place) if name == "break" else Pause(place=place)
        elif name in ("figure", "table"):
            yield _captioned(name, plain(title), self.blocks(token))
        elif name:
            yield Box(self.blocks(token), name, title, place=place)

    def _note(self, label: str) -> Note:
        if self._in_note:
            raise Invalid("a footnote cannot hold another", "put its text in this one")
        if label not in self._notes:
            self._in_note = True
            blocks = self.blocks(self._definitions[label]) if label in self._definitions else ()
            self._in_note = False
            if not blocks:
                hint = f"add a line [^{label}]: and the note's text"
                raise Invalid(f"the footnote {label} has no text", hint)
            self._notes[label] = Note(object(), _run_together(blocks))
        return self._notes[label]


def _is_display(node: Inline) -> bool:
    return isinstance(node, Math) and node.formula.display


def _paragraph(text: Inlines, place: Place | None) -> Iterator[Block]:
    """As in LaTeX, a displayed formula ends the text before it."""
    for displayed, group in groupby(text, _is_display):
        run = tuple(group)
        if displayed:
            yield from (Equation((math,), place=math.place) for math in find(Math, run))
        elif len(run) == 1 and isinstance(run[0], Picture):
            yield Figure((run[0],), place=place)
        elif plain(run) or any(isinstance(node, Picture | Note) for node in run):
            yield Paragraph(run, place=run[0].place or place)


def _run_together(blocks: Blocks) -> Inlines:
    text: list[Inline] = []
    for block in blocks:
        if not isinstance(block, Paragraph | Equation | Figure):
            raise Invalid("a footnote holds only text and formulas", place=block.place)
        text += [LineBreak()] * bool(text) + list(block.text)
    return tuple(text)


def _captioned(kind: str, name: str, children: Blocks) -> Block:
    captions = [child.text for child in children if isinstance(child, Paragraph)]
    shown = [child for child in children if isinstance(child, Figure | Table)]
    if [child.kind for child in shown] != [kind] or len(captions) != 1 or len(children) != 2:
        thing = "an image" if kind == "figure" else "a table"
        raise Invalid(
            f"a {kind} block holds a caption and {thing}", "put a blank line between the two"
        )
    return replace(shown[0], name=name, caption=captions[0])
