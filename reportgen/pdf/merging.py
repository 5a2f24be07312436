"""Finished PDFs bound into one, for printing. pikepdf does it many times faster than pure Python."""

import hashlib
import io
from collections.abc import Iterable
from typing import Any


def merged(
    parts: Iterable[tuple[str, bytes]], title: str, language: str, two_sided: bool = False
) -> bytes:
    """Each part gets a bookmark. `two_sided` starts each on a new sheet of paper."""
    import pikepdf

    with pikepdf.new() as whole:
        tags, resources, bookmarks = _Tags(whole), _Resources(), []
        for name, data in parts:
            with pikepdf.open(io.BytesIO(data)) as part:
                _resolve_links(part)
                tags.renumber(part)
                first = len(whole.pages)
                whole.pages.extend(part.pages)
                tags.append(part)
            page = whole.pages[first]
            # All of a part's pages have the same resources.
            resources.share_within(page.Resources)
            bookmarks.append(pikepdf.OutlineItem(name, pikepdf.Array([page.obj, pikepdf.Name.Fit])))
            if two_sided and len(whole.pages) % 2:
                _, _, width, height = page.mediabox
                whole.add_blank_page(page_size=(float(width), float(height)))
        with whole.open_outline() as outline:
            outline.root.extend(bookmarks)
        with whole.open_metadata(set_pikepdf_as_editor=False) as metadata:
            metadata["dc:title"], metadata["pdfuaid:part"] = title, "1"
        whole.Root.Lang = language
        whole.Root.MarkInfo = pikepdf.Dictionary(Marked=True)
        whole.Root.ViewerPreferences = pikepdf.Dictionary(DisplayDocTitle=True)
        return saved(whole)


def _links(part: Any) -> list[Any]:
    return [link for page in part.pages for link in page.get("/Annots", ())]


def _resolve_links(part: Any) -> None:
    """Every part uses the same names for its targets, so a link must point at the page itself."""
    import pikepdf

    if inward := [link for link in _links(part) if "/Dest" in link]:
        targets = pikepdf.NameTree(part.Root.Names.Dests)
        for link in inward:
            link.Dest = targets[str(link.Dest)]


class _Tags:
    """The whole's tree of tags, with a branch for each part."""

    def __init__(self, whole: Any) -> None:
        from pikepdf import Array, Dictionary, Name

        self._whole = whole
        root = whole.Root.StructTreeRoot = whole.make_indirect(Dictionary(Type=Name.StructTreeRoot))
        self._document = root.K = whole.make_indirect(
            Dictionary(Type=Name.StructElem, S=Name.Document, P=root, K=Array())
        )
        root.ParentTree = whole.make_indirect(Dictionary(Nums=Array()))
        # Pairs: the number of a page or a link, counted from 0, and the tags that own its content.
        self._owners = root.ParentTree.Nums

    def renumber(self, part: Any) -> None:
        taken = len(self._owners) // 2
        for page in part.pages:
            page.StructParents += taken
        for link in _links(part):
            link.StructParent += taken

    def append(self, part: Any) -> None:
        import pikepdf

        root = self._whole.copy_foreign(part.Root.StructTreeRoot)
        branch = root.K[0]
        branch.S, branch.P = pikepdf.Name.Part, self._document
        self._document.K.append(branch)
        for owner in list(root.ParentTree.Nums)[1::2]:
            self._owners.extend([len(self._owners) // 2, owner])


class _Resources:
    """Keeps one copy of each font, formula and figure that several parts have."""

    def __init__(self) -> None:
        self._by_content: dict[bytes, Any] = {}
        self._by_number: dict[tuple[int, int], Any] = {}

    def share_within(self, holder: Any) -> None:
        import pikepdf

        entries = enumerate(holder) if isinstance(holder, pikepdf.Array) else holder.items()
        for key, value in list(entries):
            # These are long, and hold only numbers.
            if key in ("/W", "/BBox", "/Matrix"):
                continue
            if isinstance(value, pikepdf.Array | pikepdf.Dictionary | pikepdf.Stream):
                if value.is_indirect:
                    holder[key] = self._shared(value)
                else:
                    self.share_within(value)

    def _shared(self, value: Any) -> Any:
        import pikepdf

        if value.objgen not in self._by_number:
            self.share_within(value)
            content = (
                value.stream_dict.unparse() + value.read_raw_bytes()
                if isinstance(value, pikepdf.Stream)
                else value.unparse(resolved=True)
            )
            digest = hashlib.sha256(content).digest()
            self._by_number[value.objgen] = self._by_content.setdefault(digest, value)
        return self._by_number[value.objgen]


def saved(pdf: Any) -> bytes:
    import pikepdf

    written = io.BytesIO()
    pdf.save(
        written,
        min_version="1.7",
        object_stream_mode=pikepdf.ObjectStreamMode.generate,
        deterministic_id=True,
        fix_metadata_version=False,
    )
    return written.getvalue()
