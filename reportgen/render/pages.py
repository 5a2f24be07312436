"""A document's content, set in the layout of a web page or of a printed handout."""

from dataclasses import dataclass
from typing import Any

from reportgen.render.blocks import Heading, for_medium
from reportgen.render.content import Content
from reportgen.render.sheet import Sheet
from reportgen.render.theme import Theme
from reportgen.render.writer import PaperWriter, WebWriter, Writer


@dataclass(frozen=True)
class Document:
    """`about` is what layouts know besides the blocks: the title, the course, the links."""

    content: Content
    theme: Theme
    about: dict[str, Any]


def _handout(document: Document, write: Writer, layout: str) -> str:
    blocks = list(for_medium(document.content.blocks, "handout"))
    contents = [block for block in blocks if isinstance(block, Heading) and block.level == 2]
    return document.theme.layout(
        layout, blocks=blocks, contents=contents, write=write, **document.about
    )


def web_handout(document: Document) -> tuple[str, dict[str, bytes]]:
    """The page, and the picture files that it refers to."""
    write = WebWriter(document.content)
    return _handout(document, write, "layouts/handout.html"), write.files


def paper_handout(document: Document) -> Sheet:
    write = PaperWriter(document.content)
    html = _handout(document, write, "layouts/handout-paper.html")
    return Sheet(html, document.theme.stylesheet("content", "paper"), write.pictures)
