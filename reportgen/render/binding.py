"""Finished PDFs bound into one, for printing. pikepdf does it many times faster than pure Python."""

import io
from collections.abc import Iterable
from contextlib import ExitStack


def bound(
    parts: Iterable[tuple[str, bytes]], title: str, language: str, two_sided: bool = False
) -> bytes:
    """Each part gets a bookmark. `two_sided` starts each on a new sheet of paper."""
    import pikepdf

    with pikepdf.new() as whole, ExitStack() as opened:
        with whole.open_outline() as outline:
            count = 0
            for name, data in parts:
                part = opened.enter_context(pikepdf.open(io.BytesIO(data)))
                for page in part.pages:
                    # Links and tags refer to the part's own catalogue, which is left behind.
                    for key in ("/Annots", "/StructParents"):
                        if key in page:
                            del page[key]
                    whole.pages.append(page)
                outline.root.append(pikepdf.OutlineItem(name, count))
                count += len(part.pages)
                if two_sided and count % 2:
                    _, _, width, height = part.pages[0].mediabox
                    whole.add_blank_page(page_size=(float(width), float(height)))
                    count += 1
        whole.docinfo["/Title"], whole.Root.Lang = title, language
        written = io.BytesIO()
        whole.save(
            written, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none
        )
    return written.getvalue()
