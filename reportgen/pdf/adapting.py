"""math-core's MathML, reworded so that ziamath sets it as a browser does."""

import re
from xml.etree.ElementTree import Element

_OVERBARS = ("¯", "\u0332")
_LARGE_OPERATORS = ("∑", "∏", "∫")
_LONG_ARROWS = {"→": "⟶", "←": "⟵", "⇒": "⟹"}
_BESIDE = {"munder": "msub", "munderover": "msubsup"}


def adapt(element: Element) -> None:
    """Say in attributes what math-core says in CSS, and steer round ziamath's habits."""
    style = dict(re.findall(r"([\w-]+):\s*([^;]+)", element.get("style", "")))
    if "color" in style:
        element.set("mathcolor", style["color"])
    if "margin-left" in style:
        element.set("width", style["margin-left"])
    if element.text:
        element.text = re.sub("[\ufe00\ufe01]", "", element.text)  # they pick a script style
    if "text-align" in style:
        element.set("columnalign", style["text-align"].removeprefix("-webkit-"))
    if element.tag == "mtable":
        _space_table(element)
    elif (
        element.tag == "mtd"
        and len(element)
        and element[0].tag == "mo"
        and "padding-left: 0" in element.get("style", "")
    ):
        # A relation that opens an aligned cell keeps the space on both its sides.
        element[0].set("form", "infix")
    elif element.tag == "mfrac":
        # As in TeX, a sum inside a fraction is small, with its limits at its side.
        for inner in element.iter():
            if inner.tag in _BESIDE and inner[0].text in _LARGE_OPERATORS:
                inner.tag = _BESIDE[inner.tag]
            elif inner.text in _LARGE_OPERATORS:
                inner.set("largeop", "false")
    elif element.tag == "mover" and element[1].text in _OVERBARS:
        element[1].text = "\u2015"  # which ziamath draws as a rule of the full width
    elif element.tag == "mover" and element[0].text in _LONG_ARROWS:
        # ziamath would stretch the operators in the label, and not the arrow under it.
        element[0].text = _LONG_ARROWS[element[0].text]
        for operator in element[1].iter("mo"):
            operator.tag = "mtext"
    elif element.tag == "mi" and len(element.text or "") > 1:
        element.tag = "mtext"
    elif element.tag == "mo" and element.text in ("\u2061", "\u2062", "\u2063"):
        element.tag, element.text = "mspace", None
        element.set("width", element.get("lspace", "0em"))
    for name in ("lspace", "rspace", "width"):
        if length := re.fullmatch(r"(-?[\d.]+)em", element.get(name, "")):
            element.set(name, f"{float(length[1]) * 0.75}em")  # ziamath's em is a third too long
    if element.tag == "mtext":
        # ziamath draws a hyphen as a rule, and fails on empty text.
        element.text = (element.text or "\u200a").replace("-", "\u2010")


def is_ruled(table: Element) -> bool:
    return any("border" in part.get("style", "") for part in table.iter())


def _space_table(table: Element) -> None:
    cells = [cell for row in table for cell in row]
    for cell in cells:
        if not len(cell):  # ziamath gives an empty cell an endless height
            cell.append(Element("mspace"))
    aligned = any("padding-left: 0" in cell.get("style", "") for cell in cells)
    columns = "0em 1.5em" if aligned else "0.9em"
    rows = "0.7em" if table.get("displaystyle") == "true" else "0.4em"
    if is_ruled(table):
        # The room goes inside the cells, whose edges then tell where the rules lie.
        columns = rows = "0em"
        for cell in cells:
            cell.insert(0, Element("mspace", width="0.35em", height="0.75em", depth="0.35em"))
            cell.append(Element("mspace", width="0.35em"))
    table.attrib |= {
        "columnspacing": columns,
        "rowspacing": "0.1em" if table.get("scriptlevel") == "1" else rows,
    }
