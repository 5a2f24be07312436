"""The `:::` blocks of a document, read line by line before any Markdown.

What students must not see is dropped here, so nothing later can publish it. Anything doubtful is
an error for the same reason.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from reportgen.problems import Invalid, Place, Problem, Refused
from reportgen.reading.keywords import SAME, Words

HIDDEN = Words(solution="solução", notes="notas")
NAMES = HIDDEN | Words(
    handout="apostila",
    slides=SAME,
    columns="colunas",
    column="coluna",
    callout="destaque",
    answer="resposta",
    figure="figura",
    table="tabela",
)
MAX_DEPTH = 10
MAX_LINE = 50_000

_FENCE = re.compile(r"( *):{3,}\s*(?:\{?\s*\.?(\w+)\}?\s*(.*?))?\s*")
_CODE_FENCE = re.compile(r"[ >]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})\s*(.*)")
_CODE_SPAN_OR_COMMENT = re.compile(r"(?<!`)(`+)(?!`)(?:<!--)?(?:(?!<!--).)*?(?<!`)\1(?!`)|<!--")
_NEAR_FENCE = re.compile(r"\s*(?:::|: :+|;;;)\s*\{?\.?(\w+).*")


class Fence(NamedTuple):
    """What opens a block, a "break" or a "pause". Without a name, it is where a hidden block was."""

    name: str
    title: str
    place: Place | None
    # How many lines further on the block closes.
    length: int = 0


class Line(NamedTuple):
    text: str
    place: Place | None
    code: bool = False
    fence: Fence | None = None


def own_lines(markdown: str) -> list[Line]:
    """Lines that our templates wrote, and that have no place in a user's file."""
    return [Line(text, None) for text in markdown.split("\n")]


class _Open(NamedTuple):
    fence: Fence
    indent: int
    position: int


@dataclass
class _Scanner:
    show_hidden: bool
    lines: list[Line] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    open_blocks: list[_Open] = field(default_factory=list)
    code: tuple[re.Match[str], Place | None] | None = None
    comment: Line | None = None

    @property
    def visible(self) -> bool:
        return self.show_hidden or not any(it.fence.name in HIDDEN for it in self.open_blocks)

    @property
    def indent(self) -> int:
        return self.open_blocks[-1].indent if self.open_blocks else 0

    def keep(self, line: Line) -> None:
        """A block's lines are indented at least as far as it is, to stay in its list item."""
        if self.visible:
            missing = self.indent - (len(line.text) - len(line.text.lstrip(" ")))
            self.lines.append(line._replace(text=" " * missing + line.text))

    def mark(self, fence: Fence, indent: int = 0) -> None:
        self.keep(Line(" " * indent + ":::", fence.place, fence=fence))

    def _open(self, fence: Fence, indent: int) -> None:
        if len(self.open_blocks) == MAX_DEPTH:
            raise Invalid(f"blocks nest deeper than the limit of {MAX_DEPTH}", place=fence.place)
        self.open_blocks.append(_Open(fence, max(indent, self.indent), len(self.lines)))
        self.mark(fence)

    def _close(self, place: Place | None) -> None:
        was_visible = self.visible
        self.keep(Line(":::", place))
        fence, indent, position = self.open_blocks.pop()
        if was_visible:
            closed = fence._replace(length=len(self.lines) - 1 - position)
            self.lines[position] = self.lines[position]._replace(fence=closed)
        else:
            # The text around it then parses alike in both editions.
            self.mark(Fence("", "", place), indent)

    def read(self, line: Line) -> None:
        text, place = line.text, line.place
        if len(text) > MAX_LINE:
            raise Invalid(
                f"this line is longer than the limit of {MAX_LINE} characters", place=place
            )
        if self.code:
            self._read_code(text, place, *self.code)
            return
        if self.comment or "<!--" in text:
            text = self._without_comments(line)
            if not text.strip():
                return
        if opening := _CODE_FENCE.fullmatch(text):
            self.code = (opening, place)
            self.keep(Line(text, place, code=True))
        elif fence := _FENCE.fullmatch(text.expandtabs(4)):
            self._read_fence(len(fence[1]), fence[2], fence[3] or "", place)
        elif ":::" in _CODE_SPAN_OR_COMMENT.sub("", text) or _is_mistyped_fence(text):
            hint = "a block opens with ::: and its name, and closes with :::, each on its own line"
            self.problems.append(Problem("stray :::", place, hint))
        elif slide := re.fullmatch(r"-{3,}(?:\s+([^|]*?))?\s*", text):
            self.mark(Fence("break", slide[1] or "", place))
        elif text.strip() == ". . .":
            self.mark(Fence("pause", "", place), text.index("."))
        else:
            self.keep(Line(text, place))

    def _read_code(
        self, text: str, place: Place | None, opening: re.Match[str], start: Place | None
    ) -> None:
        ticks, language = opening.groups()
        if opening.start(1) > 1 and text[:2].strip(" >\t"):
            # Markdown ends a list item's code here, so what follows would be read as text.
            hint = f"indent its lines as far as its {ticks}, and close it"
            raise Invalid("this code block runs out of its list item", hint, place=start)
        fence = _FENCE.fullmatch(text)
        if fence and HIDDEN.find(fence[2] or "") and language not in ("markdown", "md"):
            self.problems.append(
                Problem("this code block runs into a ::: block", start, f"close it with {ticks}")
            )
        if text.strip(" >\t").startswith(ticks) and not text.strip(" >\t" + ticks[0]):
            self.code = None
        self.keep(Line(text, place, code=True))

    def _read_fence(
        self, indent: int, written: str | None, title: str, place: Place | None
    ) -> None:
        if written:
            name = NAMES.find(written)
            if not name:
                self.problems.append(
                    Problem(f"unknown block {written}", place, NAMES.suggest(written))
                )
            elif name not in HIDDEN and (meant := _hidden_name_in(title)):
                message = f"this block would be published, though it is marked {meant}"
                self.problems.append(Problem(message, place, f"open it with ::: {meant}"))
            self._open(Fence(name or "solution", title, place), indent)
        elif self.open_blocks:
            self._close(place)
        else:
            self.problems.append(
                Problem(
                    "stray :::, with no block to close",
                    place,
                    "remove it, or name the block that it opens",
                )
            )

    def _without_comments(self, line: Line) -> str:
        kept, rest = "", line.text
        while rest:
            if self.comment:
                _, closed, rest = rest.partition("-->")
                self.comment = None if closed else self.comment
            elif found := _CODE_SPAN_OR_COMMENT.search(rest):
                self.comment = None if found[1] else line
                kept += rest[: found.end() if found[1] else found.start()]
                rest = rest[found.end() :]
            else:
                return kept + rest
        return kept


def _hidden_name_in(title: str) -> str | None:
    """As in {.callout .solution}. A title such as "Solução", with its capital, is just a title."""
    words = re.findall(r"(?<!\w)\.(\w+)", title) + [title] * title.islower()
    return next((word for word in words if HIDDEN.find(word)), None)


def _is_mistyped_fence(text: str) -> bool:
    near = _NEAR_FENCE.fullmatch(text)
    return bool(near and NAMES.find(near[1]))


def scan(lines: Iterable[Line], show_hidden: bool) -> list[Line]:
    """The lines to publish, without comments, and with their fences marked."""
    scanner = _Scanner(show_hidden)
    for line in lines:
        scanner.read(line)
    problems = scanner.problems
    if scanner.code:
        problems.append(
            Problem(
                "this code block is never closed",
                scanner.code[1],
                f"close it with {scanner.code[0][1]}",
            )
        )
    elif scanner.comment:
        problems.append(
            Problem("this comment is never closed", scanner.comment.place, "close it with -->")
        )
    else:
        hint = "close it with a line of :::"
        problems += [
            Problem(f"this {fence.name} block is never closed", fence.place, hint)
            for fence, _, _ in scanner.open_blocks
        ]
    if problems:
        raise Refused(*problems)
    return scanner.lines
