"""What CSL processors do and Typst does not: words before a citation, and a year on its own."""

from collections.abc import Callable
from dataclasses import replace

from reportgen.bibliography.styling import Request
from reportgen.document.citations import Citation, Cited
from reportgen.document.inline import Inline, Inlines, Link, PlainText, plain
from reportgen.document.nodes import find, rewritten


def requests(citation: Citation, together: bool) -> list[Request]:
    """Works are sorted and merged only if `together`, and none has words of its own."""
    items = citation.items
    if together and citation.form == "normal" and not any(it.prefix or it.bare for it in items):
        return [("normal", items)]
    forms = ("normal", "prose", "author")
    return [(form, (it,)) for it in items for form in forms]


def worded(
    citation: Citation, together: bool, formatted: Callable[[Request], Inlines], in_portuguese: bool
) -> Inlines:
    if len(asked := requests(citation, together)) == 1:
        return formatted(asked[0])
    text: list[Inline] = []
    brackets = ("", "")
    for item in citation.items:
        normal, prose, author = (formatted((it, (item,))) for it in ("normal", "prose", "author"))
        whole, names = plain(normal), plain(author)
        dated = plain(prose).removeprefix(names).strip()
        if citation.form == "normal" and whole[:1] + whole[-1:] in ("()", "[]"):
            brackets = whole[0], whole[-1]
        if citation.form in ("prose", "author"):
            shown = _in_a_sentence(prose if citation.form == "prose" else author, in_portuguese)
        elif item.bare or citation.form == "year":
            shown = _linked(item, dated[1:-1] if dated[:1] in "([" else dated)
        else:
            shown = _unbracketed(normal) if brackets[0] else normal
        text += [PlainText("; " * bool(text) + f"{item.prefix} " * bool(item.prefix)), *shown]
    return (PlainText(brackets[0]), *text, PlainText(brackets[1]))


def _linked(item: Cited, text: str) -> Inlines:
    return (Link(f"#{item.key}", (PlainText(text),)),)


def _unbracketed(text: Inlines) -> Inlines:
    runs = list(find(PlainText, text))

    def trimmed(node: Inline) -> Inline:
        if not isinstance(node, PlainText):
            return node
        return replace(node, text=node.text[node is runs[0] : len(node.text) - (node is runs[-1])])

    return rewritten(text, trimmed)


def _in_a_sentence(text: Inlines, in_portuguese: bool) -> Inlines:
    """Outside brackets, ABNT writes "Box, Hunter e Tiao" and APA "Box and Tiao"."""

    def joined(node: Inline) -> Inline:
        if not isinstance(node, PlainText):
            return node
        names, bracket, rest = node.text.partition(" (")
        *others, last = names.split("; ")
        if in_portuguese and others:
            names = f"{', '.join(others)} e {last}"
        elif not in_portuguese:
            names = names.replace(" & ", " and ")
        return replace(node, text=names + bracket + rest)

    return rewritten(text, joined)
