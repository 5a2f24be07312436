"""Has WeasyPrint write a long document a few pages at a time, and binds them again.

For each tag, it lists all the pages that it is writing, which takes quadratic time.
"""

import io
from collections.abc import Collection
from typing import Any

from reportgen.pdf.merging import Binding, links_of
from reportgen.pdf.tagging import tidy_tags

PAGES_PER_VOLUME = 64
POINTS_PER_PIXEL = 0.75


def written(document: Any, formulas: Collection[str]) -> Any:
    """WeasyPrint's document as an open pikepdf one. `formulas` are the formulas' descriptions."""
    import pikepdf

    open_headings: list[int] = []

    def volume(pages: list[Any]) -> Any:
        data = document.copy(pages).write_pdf(
            finisher=lambda _, pdf: tidy_tags(pdf, formulas, open_headings),
            pdf_variant="pdf/ua-1",
            uncompressed_pdf=True,  # pikepdf compresses it
        )
        return pikepdf.open(io.BytesIO(data))

    if len(document.pages) <= PAGES_PER_VOLUME:
        return volume(document.pages)
    targets = _targets(document.pages)
    binding, names = Binding(), []
    for start in range(0, len(document.pages), PAGES_PER_VOLUME):
        pages = document.pages[start : start + PAGES_PER_VOLUME]
        # A link is kept only if its target is in the volume. The true one is set below.
        for _, name, *_ in (link for page in pages for link in page.links):
            if name in targets:
                pages[0].anchors.setdefault(name, (0, 0, 0, 0))
        with volume(pages) as part:
            for link in links_of(part):
                names.append(str(link.get("/Dest", "")))
                if names[-1]:
                    del link["/Dest"]
            binding.append(part)
    pdf = binding.pdf
    bound = list(pdf.pages)

    def destination(page: int, x: float, y: float) -> Any:
        return pikepdf.Array([bound[page].obj, pikepdf.Name.XYZ, x, y, 0])

    def bookmark(label: str, target: Any, children: list[Any], _state: str) -> Any:
        item = pikepdf.OutlineItem(label, destination(*target))
        item.children.extend(bookmark(*child) for child in children)
        return item

    for link, name in zip(links_of(pdf), names, strict=True):
        if name:
            link.Dest = destination(*targets[name])
    tree = document.make_bookmark_tree(POINTS_PER_PIXEL, transform_pages=True)
    about = document.metadata
    binding.finish([bookmark(*it) for it in tree], about.title or "", about.lang, about.authors)
    return pdf


def _targets(pages: list[Any]) -> dict[str, tuple[int, float, float]]:
    """Each anchor's first page, and its place there in points from the bottom left."""
    return {
        name: (number, x * POINTS_PER_PIXEL, (page.height - y) * POINTS_PER_PIXEL)
        for number, page in reversed(list(enumerate(pages)))
        for name, (x, y, *_) in page.anchors.items()
    }
