"""Checks WeasyPrint's laid-out pages, so that nothing is ever cut off unnoticed."""

from collections.abc import Iterator
from typing import Any

from reportgen.pdf.sheet import Sheet
from reportgen.problems import Problem, Refused
from reportgen.slides.pagination import too_full

# In CSS pixels: how near an edge of the page content may come.
SIDE, FOOT = 16, 34


def _leaves(box: Any) -> Iterator[Any]:
    if box.element_tag == "footer":
        return
    if not box.children:
        yield box
    for child in box.children:
        yield from _leaves(child)


def _cut_off(page: Any, foot: float) -> Any:
    leaves = _leaves(page._page_box.children[0])
    right, bottom = page.width - SIDE, page.height - foot
    return next(
        (
            it
            for it in leaves
            if it.position_x + it.width > right or it.position_y + it.height > bottom
        ),
        None,
    )


def _slide_on(page: Any) -> int:
    """Slides have the ids slide-1, slide-2 and so on, and a slide that spills is on two pages."""
    section = next(box for box in page._page_box.descendants() if box.element_tag == "section")
    return int(section.element.get("id").removeprefix("slide-")) - 1


def check_pages(document: Any, sheet: Sheet) -> None:
    problems = []
    if sheet.slides:
        shown = [_slide_on(page) for page in document.pages]
        pairs = zip(shown, document.pages, strict=True)
        faulty = {slide for slide, page in pairs if shown.count(slide) > 1 or _cut_off(page, FOOT)}
        problems += [too_full(*sheet.slides[slide]) for slide in sorted(faulty)]
    else:
        for number, page in enumerate(document.pages, 1):
            if leaf := _cut_off(page, 0):
                message = (
                    f'"{getattr(leaf, "text", "a formula")}" runs off page {number} of the PDF'
                )
                problems.append(Problem(message, hint="use shorter words or fewer columns"))
    if problems:
        raise Refused(*problems)
