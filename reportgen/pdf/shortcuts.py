"""Spares WeasyPrint the work that it would redo for every handout of a batch.

These reach into its internals, which is why its release is pinned. None changes a byte of any
PDF, and tests/test_printing.py holds them to that.
"""

import copy
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from typing import Any, TextIO
from xml.etree import ElementTree

MAX_REMEMBERED = 30_000


@contextmanager
def _replaced(owner: Any, name: str, replacement: Any) -> Iterator[None]:
    original = vars(owner)[name]
    setattr(owner, name, replacement)
    try:
        yield
    finally:
        setattr(owner, name, original)


class Shortcuts:
    """What is remembered holds for one stylesheet."""

    def __init__(self, css: str) -> None:
        self._floats_notes = bool(re.search(r"float:\s*(foot)?note|note\(", css))
        self._styles: dict[Any, Any] = {}
        # Each entry keeps its styles alive, so that their ids stay their own.
        self._measures: dict[Any, Any] = {}

    @contextmanager
    def taken(self) -> Iterator[None]:
        import pydyf
        import tinyhtml5
        from weasyprint import css, html
        from weasyprint.layout import inline, preferred

        if len(self._styles) + len(self._measures) > MAX_REMEMBERED:
            self._styles.clear()
            self._measures.clear()
        split = self._remembering_lines(inline.split_first_line)
        # Each element would get five pseudo-elements, in case it floats as a footnote.
        defaults = html.UA_STYLESHEET.matcher
        needed = [
            rule
            for rule in defaults.other_selectors
            if self._floats_notes or "note" not in (rule[3] or "")
        ]
        with ExitStack() as stack:
            for owner, name, replacement in (
                (
                    css.StyleFor,
                    "set_computed_styles",
                    self._sharing_styles(css.StyleFor.set_computed_styles),
                ),
                (defaults, "other_selectors", needed),
                (tinyhtml5, "parse", _parse_html),
                (
                    preferred,
                    "table_cell_min_max_content_width",
                    self._remembering_cells(preferred.table_cell_min_max_content_width),
                ),
                (inline, "can_break_text", _can_break_text),
                (preferred, "can_break_text", _can_break_text),
                (inline, "split_first_line", split),
                (preferred, "split_first_line", split),
                (pydyf.PDF, "page_references", property(_PageReferences)),
            ):
                stack.enter_context(_replaced(owner, name, replacement))
            yield

    def _sharing_styles(self, compute: Any) -> Any:
        """Equal declarations under the same parent give the same style, in any document."""

        def set_computed_styles(
            styles: Any,
            element: Any,
            parent: Any,
            root: Any = None,
            pseudo_type: Any = None,
            **more: Any,
        ) -> None:
            cascaded = styles.get_cascaded_styles().get((element, pseudo_type), {})
            computed = styles.get_computed_styles()
            if not isinstance(element, ElementTree.Element) or "anchor" in cascaded:
                return compute(styles, element, parent, root, pseudo_type, **more)  # type: ignore[no-any-return]
            above = computed.get((parent, None))
            # Declarations from a stylesheet are the same objects each time; an attribute's are not.
            identify: Any = repr if {"style", "lang", "href"} & element.attrib.keys() else id
            key = (
                id(above),
                pseudo_type,
                *((name, identify(value)) for name, (value, _) in cascaded.items()),
            )
            if key not in self._styles:
                compute(styles, element, parent, root, pseudo_type, **more)
                self._styles[key] = computed[element, pseudo_type]
            computed[element, pseudo_type] = self._styles[key]
            return None

        return set_computed_styles

    def _remembering_lines(self, split: Any) -> Any:
        """Most of the text is the same in each handout, and breaks at the same places."""

        def split_first_line(
            text: str, style: Any, context: Any, *room: Any, **options: Any
        ) -> Any:
            key = (text, id(style), room, *options.items())
            if key not in self._measures:
                self._measures[key] = style, split(text, style, context, *room, **options)
            layout, *measures = self._measures[key][1]
            return copy.copy(layout), *measures

        return split_first_line

    def _remembering_cells(self, measure: Any) -> Any:
        def table_cell_min_max_content_width(context: Any, cell: Any, outer: bool = True) -> Any:
            boxes = list(cell.descendants())
            if any(hasattr(box, "replacement") for box in boxes):
                return measure(context, cell, outer)
            key = (outer, *((id(box.style), getattr(box, "text", None)) for box in boxes))
            if key not in self._measures:
                self._measures[key] = [box.style for box in boxes], measure(context, cell, outer)
            return self._measures[key][1]

        return table_cell_min_max_content_width


@lru_cache(20_000)
def _can_break_text(text: str, language: str) -> Any:
    from weasyprint.text.line_break import can_break_text

    return can_break_text(text, language)


def _parse_html(source: TextIO, **_: Any) -> ElementTree.Element:
    """libxml2 reads the well-formed HTML of our layouts some twenty times faster."""
    from lxml import etree

    parsed = etree.fromstring(source.read(), etree.HTMLParser(remove_comments=True, huge_tree=True))
    return ElementTree.fromstring(etree.tostring(parsed))


class _PageReferences:
    """pydyf lists every page each time that a tag asks for one."""

    def __init__(self, pdf: Any) -> None:
        self._kids = pdf.pages["Kids"]

    def __getitem__(self, page: int) -> bytes:
        return f"{self._kids[3 * page]} 0 R".encode()
