"""bookdown's text references: a paragraph `(ref:name) words` is the caption `(ref:name)`."""

import re
from itertools import takewhile

from reportgen.markup.fences import scan
from reportgen.markup.lines import Line

_DEFINITION = re.compile(r"(\(ref:[\w/-]+\)) +\S")
_CAPTION = re.compile(r"[ >]*(?:!\[|: )")


def with_text_references(lines: list[Line]) -> list[Line]:
    if not any(_DEFINITION.match(it.text) for it in lines):
        return lines
    # Words that are hidden or commented out must not reach a caption that students see.
    public = {it.place for it in scan(lines, show_hidden=False)}
    lines = list(lines)
    for start, line in enumerate(lines):
        if not (found := _DEFINITION.match(line.text)) or line.place not in public:
            continue
        name = found[1]
        users = [at for at, it in enumerate(lines) if name in it.text and _CAPTION.match(it.text)]
        if not users:
            continue
        paragraph = list(takewhile(_is_prose, lines[start:]))
        words = " ".join(it.text for it in paragraph).removeprefix(name).strip()
        lines[start : start + len(paragraph)] = [it._replace(text="") for it in paragraph]
        for at in users:
            lines[at] = lines[at]._replace(text=lines[at].text.replace(name, words))
    return lines


def _is_prose(line: Line) -> bool:
    return bool(line.text.strip()) and not line.text.lstrip().startswith((":::", "<!--", "\\begin"))
