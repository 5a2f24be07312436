"""A handout's text by section, for the search box. It is a script, since a page opened from disk cannot fetch."""

import json

from reportgen.document.blocks import Heading, for_medium, texts
from reportgen.document.content import Content


def search_script(content: Content, id: str) -> bytes:
    sections: list[tuple[str, str, list[str]]] = [("", "", [])]
    for block in for_medium(content.blocks, "handout"):
        if isinstance(block, Heading):
            sections.append((block.anchor, content.plain(block.text), []))
        else:
            sections[-1][2].extend(map(content.plain, filter(None, texts([block]))))
    entries = [(anchor, heading, " ".join(parts)) for anchor, heading, parts in sections]
    return (
        f"reportgen.index({json.dumps(id)}, {json.dumps(entries, ensure_ascii=False)});\n".encode()
    )
