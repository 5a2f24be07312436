"""Checks WeasyPrint's laid-out pages, so that nothing is ever cut off unnoticed."""

import re
from collections.abc import Iterator
from typing import Any

from reportgen.pdf.boxes import Leaf
from reportgen.pdf.sheet import PlacedFormula, Sheet
from reportgen.problems import Problem, Refused
from reportgen.slides.pagination import too_full

# In CSS pixels: how near an edge of the page content may come.
SIDE, FOOT = 16, 34

Pages = list[tuple[Any, list[Leaf]]]


def _cut_off(page: Any, leaves: list[Leaf], foot: float) -> Leaf | None:
    right, bottom = page.width - SIDE, page.height - foot
    outside = (it for it in leaves if it.right > right or it.bottom > bottom)
    return next((it for it in outside if not it.in_footer), None)


def _too_full_slides(pages: Pages, sheet: Sheet) -> Iterator[Problem]:
    """Slides have the ids slide-1, slide-2 and so on. One that spills takes a second page."""
    shown, faulty = -1, set()
    for page, leaves in pages:
        if any(re.fullmatch(r"slide-\d+[a-z]*", name) for name in page.anchors):
            shown += 1
        else:
            faulty.add(shown)
        if _cut_off(page, leaves, FOOT):
            faulty.add(shown)
    return (too_full(*sheet.slides[slide]) for slide in sorted(faulty))


def _runs_off(pages: Pages, sheet: Sheet) -> Iterator[Problem]:
    for number, (page, leaves) in enumerate(pages, 1):
        if leaf := _cut_off(page, leaves, 0):
            picture = sheet.pictures.get(leaf.image.partition("#")[0])
            if isinstance(picture, PlacedFormula):
                what, place = "this formula", picture.place
            else:
                what, place = "an image" if leaf.image else f'"{leaf.text}"', None
            message = f"{what} runs off page {number} of the PDF"
            yield Problem(message, place, "use shorter words or fewer columns")


def check_pages(pages: Pages, sheet: Sheet) -> None:
    if problems := list((_too_full_slides if sheet.slides else _runs_off)(pages, sheet)):
        raise Refused(*problems)
