"""Checks the laid-out pages, so that nothing is ever cut off unnoticed."""

from collections.abc import Iterator
from typing import Any

from reportgen.problems import Problem, Refused
from reportgen.render.sheet import Sheet

SLACK = 2


def _leaves(box: Any) -> Iterator[Any]:
    children = getattr(box, "children", None)
    if children is None:
        yield box
    for child in children or ():
        yield from _leaves(child)


def check_pages(document: Any, sheet: Sheet) -> None:
    for number, page in enumerate(document.pages, 1):
        for leaf in _leaves(page._page_box.children[0]):
            if leaf.position_x + leaf.width > page.width - SLACK:
                shown = getattr(leaf, "text", "a picture")
                raise Refused(
                    Problem(
                        f'"{shown}" runs off page {number} of the PDF',
                        hint="use shorter labels or fewer columns",
                    )
                )
