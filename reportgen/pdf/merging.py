"""Finished PDFs bound into one, for printing. pikepdf does it many times faster than pure Python."""

import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

# An open PDF takes megabytes, mostly for its tags. Bound into a gathering, it sheds them.
PARTS_PER_GATHERING = 16


def merged(
    parts: Iterable[tuple[str, bytes]], title: str, language: str, two_sided: bool = False
) -> bytes:
    """Each part gets a bookmark. `two_sided` starts each on a new sheet of paper."""
    import pikepdf

    bookmarks: list[tuple[str, int]] = []

    def gatherings(parts: Iterator[tuple[str, bytes]]) -> Iterator[bytes]:
        pages = 0
        while some := list(islice(parts, PARTS_PER_GATHERING)):
            with pikepdf.new() as gathering, ExitStack() as opened:
                glyphs: dict[str, Any] = {}
                for name, data in some:
                    bookmarks.append((name, pages + len(gathering.pages)))
                    _append(gathering, opened.enter_context(pikepdf.open(io.BytesIO(data))), glyphs)
                    if two_sided and len(gathering.pages) % 2:
                        _, _, width, height = gathering.pages[-1].mediabox
                        gathering.add_blank_page(page_size=(float(width), float(height)))
                pages += len(gathering.pages)
                yield _saved(gathering)

    with pikepdf.new() as whole, ExitStack() as opened:
        for gathering in gatherings(iter(parts)):
            whole.pages.extend(opened.enter_context(pikepdf.open(io.BytesIO(gathering))).pages)
        with whole.open_outline() as outline:
            pages = list(whole.pages)
            outline.root.extend(
                pikepdf.OutlineItem(name, pikepdf.Array([pages[at].obj, pikepdf.Name.Fit]))
                for name, at in bookmarks
            )
        whole.docinfo["/Title"], whole.Root.Lang = title, language
        return _saved(whole)


def _append(gathering: Any, part: Any, glyphs: dict[str, Any]) -> None:
    for page in part.pages:
        # Links and tags refer to the part's own catalogue, which is left behind.
        for key in ("/Annots", "/StructParents"):
            if key in page:
                del page[key]
        gathering.pages.append(page)
    # All of a part's pages share one set of forms, and a glyph's form has the same name in every part.
    forms = gathering.pages[-1].Resources.XObject
    for name, form in list(forms.items()):
        if form.Subtype == "/Form" and "/Resources" not in form:
            forms[name] = glyphs.setdefault(name, form)


def _saved(pdf: Any) -> bytes:
    written = io.BytesIO()
    pdf.save(written, deterministic_id=True, fix_metadata_version=False)
    return written.getvalue()
