"""A formula's MathML, adjusted to what browsers draw well. screen.css does the rest."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from reportgen.document.formulas import ROUNDHAND, Formula, serialised

_BARS = {"mover": "overbar", "munder": "underbar"}
_WIDE = {"\u0302": ("widehat", "ˆ"), "~": ("widetilde", "˜")}
_LONG_ARROWS = {"→": "⟶", "←": "⟵"}
_LAPS = {"-0.5width": "centred", "-1width": "leftward"}
_RESTYLED = (
    # The fonts that paper has for these.
    ("font-family:sans-serif", "font-family:'Reportgen Text',sans-serif"),
    ("font-family:monospace", "font-family:'Reportgen Code',monospace"),
    # Chromium aligns a cell's formula by this property alone.
    (r"text-align:(\w+);(justify-items:\w+;)?", r"text-align:\1;justify-items:\1;"),
    # A gap below a row adds to the usual one.
    (r"padding-bottom:(-?[\d.]+em)", r"padding-bottom:max(0em,0.5ex + \1)"),
)


@lru_cache(2048)
def for_browser(formula: Formula) -> str:
    math = formula.tree()
    for element in math.iter():
        _adjust(element)
    return serialised(math)


def _adjust(element: Element) -> None:
    if style := element.get("style"):
        for pattern, replacement in _RESTYLED:
            style = re.sub(pattern, replacement, style)
        element.set("style", style)
    if element.tag == "mtext":
        # Browsers drop the spaces round an operator between two <mtext>.
        element.tag = "mi"
        element.set("mathvariant", "normal")
    elif element.tag in _BARS and element[1].text in ("¯", "\u0332"):
        # Browsers misplace bars, and cannot stretch them.
        element[1].attrib = {"class": _BARS[element.tag]}
        element[1].text = "¯" if element.tag == "mover" else "_"
    elif element.tag == "mover" and element.get("accent") and element[1].tag == "mo":
        _adjust_accent(*element)
    elif element.tag in _BARS and element[1].tag == "mspace":
        # math-core's least width for an arrow's label lifts the label off the arrow.
        element.tag = "mrow"
        del element[1]
    elif element.tag in ("mover", "munderover") and _is_labelled_arrow(element):
        # Chromium cannot stretch these arrows, yet would lift their labels.
        element[0].text = _LONG_ARROWS[element[0].text or ""]
        element[0].set("stretchy", "false")
    elif element.tag == "mo" and element.text in ("′", "″", "‴"):
        element.set("class", "prime")
    elif ROUNDHAND in (element.text or ""):
        element.set("class", "roundhand")
    elif element.get("lspace") in _LAPS:
        element.set("class", _LAPS[element.attrib.pop("lspace")])


def _is_labelled_arrow(element: Element) -> bool:
    return element[0].text in _LONG_ARROWS and element[-1].find("mspace") is not None


def _adjust_accent(base: Element, accent: Element) -> None:
    """Chromium sets a combining accent to the left of its base, and cannot stretch a tilde."""
    if accent.text == "\u20d7":
        accent.text = "→"
        accent.set("class", "vector")
    elif accent.text in _WIDE and accent.get("stretchy") == "true":
        name, accent.text = _WIDE[accent.text]
        accent.set("stretchy", "false")
        if len("".join(base.itertext())) > 1:
            accent.set("class", f"wide {name}")
