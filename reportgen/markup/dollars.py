"""Takes the formulas out of a document before Markdown can mistake their | _ * and \\."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from reportgen.markup.fences import Line
from reportgen.markup.latex.rewrites import DISPLAYS
from reportgen.problems import Place

# As in Pandoc, a formula has no space just inside its dollars and no digit just after them.
# A dollar that follows a letter, as in R$ or US$, opens none.
_SPANS = re.compile(
    r"""(?<!`)(`+)(?!`).{0,2000}?(?<!`)\1(?!`)
      | (?P<environment>\\begin\{(?P<name>DISPLAYS)\*?\}.{1,5000}?\\end\{(?P=name)\*?\})
      | \\(?!begin)[^(\[]
      | \$\$(?P<display>.+?)\$\$
      | (?<![^\W_])\$(?P<inline>(?![\s$])(?:[^$\\]|\\.)+?(?<!\s))\$(?!\d)
      | \\\((?P<parenthesised>.{1,2000}?)\\\)
      | ^[ ]*\\\[(?P<bracketed>.{1,5000}?)\\\][ ]*$
      | (?P<unclosed>\$\$|\\begin\{(?:DISPLAYS)\*?\})""".replace("DISPLAYS", "|".join(DISPLAYS)),
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)

# Takes the LaTeX (None for one never closed), whether it is displayed, and its first line's place.
Replace = Callable[[str | None, bool, list[Place | None]], str]


def without_formulas(lines: list[Line], replace: Replace) -> Iterator[Line]:
    for is_text, run in groupby(lines, lambda line: bool(line.text.strip()) and not line.code):
        paragraph = list(run)
        if is_text and any("$" in line.text or "\\" in line.text for line in paragraph):
            yield from _in_paragraph(paragraph, replace)
        else:
            yield from paragraph


def _in_paragraph(lines: list[Line], replace: Replace) -> Iterator[Line]:
    text = "\n".join(line.text for line in lines)
    done = [Line("", lines[0].place)]
    position = row = 0

    def copy(part: str) -> None:
        nonlocal row
        first, *others = part.split("\n")
        done[-1] = done[-1]._replace(text=done[-1].text + first)
        for other in others:
            row += 1
            done.append(Line(other, lines[row].place))

    for match in _SPANS.finditer(text):
        if not match.lastgroup:
            continue
        copy(text[position : match.start()])
        position, spanned = match.end(), match[0].count("\n")
        display = match.lastgroup in ("display", "bracketed", "environment")
        latex = None if match["unclosed"] else match[match.lastgroup]
        mark = replace(latex, display, [line.place for line in lines[row : row + spanned + 1]])
        if display and not done[-1].text and text[position : position + 1] in ("", "\n"):
            done += [Line(mark, lines[row].place), Line("", lines[row].place)]
        else:
            copy(mark)
        row += spanned
    copy(text[position:])
    yield from done
