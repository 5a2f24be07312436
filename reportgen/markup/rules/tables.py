"""Pipe tables, in which a bar inside a formula or a code span does not end the cell."""

import re

from markdown_it.rules_block import StateBlock

from reportgen.markup.rules.formulas import spans
from reportgen.markup.rules.paragraphs import is_interrupted, line_text, push_inline

_DIVIDER = re.compile(r"\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
_BAR = re.compile(r"\\.|(\|)")
_ALIGNMENTS = {(True, True): "center", (True, False): "left", (False, True): "right"}


def _cells(row: str) -> list[str]:
    row = row.strip()
    masked = list(row)
    for span in spans(row):
        masked[span.start() : span.end()] = " " * len(span[0])
    bars = [bar.start() for bar in _BAR.finditer("".join(masked)) if bar[1]]
    cells = [row[start + 1 : end] for start, end in zip([-1, *bars], [*bars, None], strict=True)]
    outer = (bars[:1] == [0], bars[-1:] == [len(row) - 1])
    return cells[outer[0] : len(cells) - outer[1]]


def _without_escaped_bars(cell: str) -> str:
    """GitHub and Quarto take \\| for a bar in any cell, also in its code."""
    for span in reversed([span for span in spans(cell) if span["code"]]):
        cell = cell[: span.start()] + span[0].replace("\\|", "|") + cell[span.end() :]
    return cell


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if start + 1 >= end or state.sCount[start + 1] < state.blkIndent:
        return False
    head, divider = line_text(state, start), line_text(state, start + 1).expandtabs(1)
    if "|" not in head or divider.startswith("- ") or not _DIVIDER.fullmatch(divider):
        return False
    rules = [rule.strip() for rule in _cells(divider)]
    if len(_cells(head)) != len(rules) or state.env["lines"][start + 1].fence:
        return False
    if silent:
        return True
    line = start + 2
    while line < end and not state.isEmpty(line) and state.sCount[line] >= state.blkIndent:
        if is_interrupted(state, line, "blockquote"):
            break
        line += 1
    opening = state.push("table_open", "table", 1)
    opening.map = [start, line]
    opening.meta["alignments"] = [
        _ALIGNMENTS.get((rule[0] == ":", rule[-1] == ":"), "") for rule in rules
    ]
    for row in (start, *range(start + 2, line)):
        state.push("row_open", "tr", 1).map = [row, row + 1]
        for cell in _cells(line_text(state, row)):
            push_inline(state, _without_escaped_bars(cell), row)
        state.push("row_close", "tr", -1)
    state.push("table_close", "table", -1)
    state.line = line
    return True
