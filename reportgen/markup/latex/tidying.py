"""The last touches to math-core's MathML, which every medium needs."""

import re
from xml.etree.ElementTree import Element

from reportgen.markup.latex.marks import restyle


def tidy(math: Element) -> None:
    for element in math.iter():
        if element.tag == "mspace" and "rem" in "".join(element.attrib.values()):
            # Spaces must grow with the formula, not with the page.
            element.attrib = {name: re.sub("rem", "em", it) for name, it in element.items()}
            restyle(element, {"width": ""})
