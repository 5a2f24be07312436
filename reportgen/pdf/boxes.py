"""The boxes that WeasyPrint has laid out. It has no public view of them, so only this file looks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Colour = tuple[float, ...]


class Leaf(NamedTuple):
    """A run of text, an image or an empty box. Its edges are in CSS pixels from the top left."""

    right: float
    bottom: float
    text: str
    image: str
    in_footer: bool
    # Of an image: the red, green and blue of the text around it, from 0 to 1.
    colour: Colour


def leaves(page: Any) -> list[Leaf]:
    """All that is on a page, but for its margins."""
    return list(_leaves(page._page_box.children[0], False))  # noqa: SLF001


def _leaves(box: Any, in_footer: bool) -> Iterator[Leaf]:
    in_footer = in_footer or box.element_tag == "footer"
    for child in box.children:
        yield from _leaves(child, in_footer)
    if not box.children:
        image = box.element.get("src", "") if box.element_tag == "img" else ""
        colour = tuple(box.style["color"].to("srgb").coordinates) if image else ()
        right, bottom = box.content_box_x() + box.width, box.content_box_y() + box.height
        yield Leaf(right, bottom, getattr(box, "text", ""), image, in_footer, colour)
