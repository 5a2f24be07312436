"""A formula as MathML, from which every medium sets it."""

import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from reportgen.document.breaks import split

# Follows a letter of \mathscr. The math face ignores it, and has those forms in stylistic set 1.
ROUNDHAND = "\ufe01"


class Formula(NamedTuple):
    mathml: str
    display: bool
    # With its values in place and without our colours, for programs that typeset it themselves.
    tex: str = ""

    def tree(self) -> ElementTree.Element:
        return ElementTree.fromstring(self.mathml)

    def spoken(self) -> str:
        """The formula on one line of plain text, for alt text, bookmarks and search."""
        return _spoken(self.mathml)

    def pieces(self) -> tuple["Formula", ...]:
        """The parts between which a line may break. Only the whole formula has `tex`."""
        return (self,) if self.display else _pieces(self)


@lru_cache(2048)
def _pieces(formula: Formula) -> tuple[Formula, ...]:
    parts = split(formula.tree())
    if len(parts) == 1:
        return (formula,)
    return tuple(Formula(serialised(part), display=False) for part in parts)


def serialised(math: ElementTree.Element) -> str:
    return ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)


@lru_cache(2048)
def _spoken(mathml: str) -> str:
    return " ".join(_linear(ElementTree.fromstring(mathml)).split())


def _linear(element: ElementTree.Element) -> str:
    parts = [_linear(child) for child in element]

    def grouped(part: str) -> str:
        return part if re.fullmatch(r"[\d,.%]*|[^\W\d]+", part) else f"({part})"

    match element.tag:
        case "mfrac" if element.get("linethickness") == "0":
            return f"{parts[0]}; {parts[1]}"
        case "mfrac":
            return f"{grouped(parts[0])}/{grouped(parts[1])}"
        case "msup" | "msub" | "munder":
            return parts[0] + ("^" if element.tag == "msup" else "_") + grouped(parts[1])
        case "msubsup" | "munderover":
            return f"{parts[0]}_{grouped(parts[1])}^{grouped(parts[2])}"
        case "mover":
            return parts[0] + {"¯": "\u0304", "\u0332": "\u0304", "ˆ": "\u0302"}.get(
                parts[1], parts[1]
            )
        case "msqrt":
            return "√" + grouped("".join(parts))
        case "mphantom":
            return ""
        case "mtable":
            is_derivation = element.get("displaystyle") == "true"
            return (" " if is_derivation else "; ").join(filter(str.strip, parts))
        case "mtr":
            return " ".join(parts)
        case "mspace":
            return " " if element.get("width") else ""
        case "mo" if (element.text or "") in tuple("=<>≤≥≈∝∼⋅×±"):
            return f" {element.text} "
    return re.sub("[\u2061-\u2064]", "", element.text or "") + "".join(parts)
