"""A handout's text by section, for the search box. It is a script, since a page opened from disk cannot fetch."""

import json
from collections.abc import Iterable

from reportgen.document.blocks import Block, Heading
from reportgen.document.inline import plain


def search_script(blocks: Iterable[Block], id: str) -> bytes:
    sections: list[tuple[str, str, list[Block]]] = [("", "", [])]
    for block in blocks:
        if isinstance(block, Heading):
            sections.append((block.anchor, plain(block.text), []))
        else:
            sections[-1][2].append(block)
    entries = [(anchor, heading, plain(parts)) for anchor, heading, parts in sections]
    return (
        f"reportgen.index({json.dumps(id)}, {json.dumps(entries, ensure_ascii=False)});\n".encode()
    )
