"""Finished PDFs bound into one, for printing. pikepdf does it many times faster than pure Python."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from typing import Any


def merged(
    parts: Iterable[tuple[str, bytes]], title: str, language: str, two_sided: bool = False
) -> bytes:
    """Each part gets a bookmark. `two_sided` starts each on a new sheet of paper."""
    import pikepdf

    binding, bookmarks = Binding(), []
    with binding.pdf as whole:
        for name, data in parts:
            first = len(whole.pages)
            with pikepdf.open(io.BytesIO(data)) as part:
                _resolve_links(part)
                binding.append(part)
            page = whole.pages[first]
            bookmarks.append(pikepdf.OutlineItem(name, pikepdf.Array([page.obj, pikepdf.Name.Fit])))
            if two_sided and len(whole.pages) % 2:
                _, _, width, height = page.mediabox
                whole.add_blank_page(page_size=(float(width), float(height)))
        binding.finish(bookmarks, title, language)
        return saved(whole)


class Binding:
    """A PDF that grows by whole tagged PDFs."""

    def __init__(self) -> None:
        import pikepdf

        self.pdf = pikepdf.new()
        self._tags, self._resources = _Tags(self.pdf), _Resources()

    def append(self, part: Any) -> None:
        self._tags.renumber(part)
        first = len(self.pdf.pages)
        self.pdf.pages.extend(part.pages)
        self._tags.append(part)
        for resources in distinct_resources(self.pdf.pages[first:]):
            self._resources.share_within(resources)

    def finish(
        self, bookmarks: list[Any], title: str, language: str, authors: Sequence[str] = ()
    ) -> None:
        import pikepdf

        with self.pdf.open_outline() as outline:
            outline.root.extend(bookmarks)
        with self.pdf.open_metadata(set_pikepdf_as_editor=False) as metadata:
            metadata["dc:title"], metadata["pdfuaid:part"] = title, "1"
            if authors:
                metadata["dc:creator"] = list(authors)
        self.pdf.Root.Lang = language
        self.pdf.Root.MarkInfo = pikepdf.Dictionary(Marked=True)
        self.pdf.Root.ViewerPreferences = pikepdf.Dictionary(DisplayDocTitle=True)


def distinct_resources(pages: Iterable[Any]) -> list[Any]:
    """Pages that WeasyPrint wrote together have the same ones."""
    return list({page.Resources.objgen: page.Resources for page in pages}.values())


def links_of(part: Any) -> list[Any]:
    return [link for page in part.pages for link in page.get("/Annots", ())]


def _resolve_links(part: Any) -> None:
    """Every part uses the same names for its targets, so a link must point at the page itself."""
    import pikepdf

    if inward := [link for link in links_of(part) if isinstance(link.get("/Dest"), pikepdf.String)]:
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
        for link in links_of(part):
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
