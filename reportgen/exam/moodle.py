"""Questions in Moodle's XML format, as question/format/xml/format.php imports it.

Each question of the exam is a category that holds its variants, for a quiz to draw from.
"""

import base64
import html
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import lcm
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from markupsafe import Markup

from reportgen.document.blocks import Block, Code
from reportgen.document.formulas import Formula
from reportgen.document.inline import Math
from reportgen.exam.paper import Composer, Part, Question
from reportgen.problems import Place
from reportgen.web.writer import WebWriter

# In text, Moodle would take { for a cloze field, and \( or $$ for a formula.
_INERT = str.maketrans({"{": "&#123;", "\\": "\\&#8288;", "$": "$&#8288;"})


class MoodleWriter(WebWriter):
    """Formulas as TeX between \\( \\) or \\[ \\], which Moodle's MathJax filter renders."""

    def code(self, block: Code) -> Markup:
        return Markup(super().code(block).translate(_INERT))

    def _text(self, text: str, place: Place | None) -> str:
        return super()._text(text, place).translate(_INERT)

    def _inline_formula(self, math: Math) -> str:
        """Whole, since MathJax breaks its own lines."""
        return self._formula(math.formula, math.place)

    def _formula(self, formula: Formula, place: Place | None) -> str:
        # {#1} is where Moodle puts a cloze field.
        tex = html.escape(" ".join(formula.tex.replace("{#", "{ #").split()), quote=False)
        return rf"\[{tex}\]" if formula.display else rf"\({tex}\)"


def _plain(parent: Element, tag: str, text: str) -> None:
    SubElement(SubElement(parent, tag), "text").text = text


def _number(value: float | None) -> str:
    return f"{value:.15g}"


class _Variant:
    """One draw of one question."""

    def __init__(self, question: Question, composer: Composer) -> None:
        self.question, self.theme = question, composer.theme
        self.write = MoodleWriter()

    def _html(
        self, blocks: Sequence[Block] = (), parts: Sequence[Part] = (), **more: object
    ) -> str:
        lettered = len(self.question.parts) > 1
        page = self.theme.layout(
            "layouts/moodle.html",
            blocks=blocks,
            parts=parts,
            lettered=lettered,
            write=self.write,
            **more,
        )
        return page.strip().replace('src="figures/', 'src="@@PLUGINFILE@@/')

    def _rich(self, parent: Element, tag: str, markup: str, **attributes: str) -> Element:
        element = SubElement(parent, tag, attributes, format="html")
        SubElement(element, "text").text = markup
        for path, data in self.write.files.items():
            if (name := path.rpartition("/")[2]) in markup:
                SubElement(
                    element, "file", name=name, path="/", encoding="base64"
                ).text = base64.b64encode(data).decode()
        return element

    def _field(self, part: Part, weight: int) -> Markup:
        if part.type == "numeric":
            return Markup(
                f"{{{weight}:NUMERICAL:={_number(part.value)}:{_number(part.tolerance)}}}"
            )
        options = []
        for position, choice in enumerate(part.choices):
            # Moodle decodes entities once before it shows the choice as HTML.
            text = re.sub(r"</?p>|\n", "", self._html(choice)).replace("&", "&amp;")
            text = re.sub(r"(?<!&amp;)#", r"\\#", text).replace("}", r"\}").replace("~", "&#126;")
            options.append(("=" if position == part.correct else "%0%") + text)
        return Markup(f"{{{weight}:MULTICHOICE_VS:{'~'.join(options)}}}")

    def element(self, parts: list[Part], name: str) -> Element:
        (first, *others), fields = parts, None
        type = (
            "cloze"
            if others
            else {"numeric": "numerical", "choice": "multichoice", "open": "essay"}[first.type]
        )
        if others:
            # A cloze field's weight is a whole number.
            shares = [Fraction(part.points).limit_denominator(100) for part in parts]
            unit = lcm(*(share.denominator for share in shares))
            fields = [
                self._field(part, max(int(share * unit), 1))
                for part, share in zip(parts, shares, strict=True)
            ]
        element = Element("question", type=type)
        _plain(element, "name", name)
        self._rich(
            element,
            "questiontext",
            self._html(self.question.statement, parts, fields=fields, solved=False),
        )
        self._rich(element, "generalfeedback", self._html((), parts, solved=True))
        SubElement(element, "defaultgrade").text = _number(sum(part.points for part in parts))
        if type == "numerical":
            answer = SubElement(element, "answer", fraction="100")
            SubElement(answer, "text").text = _number(first.value)
            SubElement(answer, "tolerance").text = _number(first.tolerance)
        elif type == "multichoice":
            for tag, value in (
                ("single", "true"),
                ("shuffleanswers", "true"),
                ("answernumbering", "ABCD"),
            ):
                SubElement(element, tag).text = value
            for position, choice in enumerate(first.choices):
                self._rich(
                    element,
                    "answer",
                    self._html(choice),
                    fraction="100" if position == first.correct else "0",
                )
        elif type == "essay":
            SubElement(element, "responseformat").text = "editorfilepicker"
            self._rich(element, "graderinfo", self._html((), parts, solved=True))
        return element


def _groups(question: Question) -> Iterator[tuple[str, list[Part]]]:
    """Moodle marks the closed parts together; each open part is an essay of its own."""
    closed = [part for part in question.parts if part.type != "open"]
    groups = [closed] * bool(closed) + [[part] for part in question.parts if part.type == "open"]
    for parts in groups:
        yield f"Q{question.number}" + "".join(part.letter for part in parts if groups[1:]), parts


def moodle_xml(title: str, variants: Sequence[Sequence[tuple[Question, Composer]]]) -> bytes:
    """`variants` holds, for each question, its different draws."""
    quiz = Element("quiz")
    for draws in variants:
        categories: dict[str, list[Element]] = {}
        for number, (question, composer) in enumerate(draws, 1):
            for name, parts in _groups(question):
                categories.setdefault(name, []).append(
                    _Variant(question, composer).element(parts, f"{name} v{number:03}")
                )
        for name, elements in categories.items():
            # A slash would start a subcategory, and the name is shown as HTML.
            path = f"$course$/top/{html.escape(title.replace('/', '∕'), quote=False)}/{name}"
            _plain(SubElement(quiz, "question", type="category"), "category", path)
            quiz.extend(elements)
    indent(quiz)
    written: bytes = tostring(quiz, encoding="UTF-8", xml_declaration=True)
    return written + b"\n"
