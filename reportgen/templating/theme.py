"""A course's templates and macros, compiled once and kept for all of its documents."""

from functools import lru_cache
from typing import Any

from reportgen.course.settings import Design
from reportgen.document.content import Content
from reportgen.formats import Numbers
from reportgen.markup.latex.converter import Converter
from reportgen.markup.parser import Parser
from reportgen.markup.setting import Setting, Surroundings
from reportgen.templating.environment import html_environment, markdown_environment
from reportgen.templating.faults import template_faults


class Theme:
    def __init__(self, design: Design, numbers: Numbers) -> None:
        self.design, self.numbers = design, numbers
        overrides = dict(design.templates)
        self.sources = {text.name: text for text in overrides.values()}
        self.markdown = markdown_environment(overrides, numbers)
        self.html = html_environment(overrides, numbers)
        with template_faults(self.sources):
            self.names: dict[str, str] = vars(
                self.markdown.get_template("sections/_names.md").module
            )["names"]
        self.html.globals |= {"accent": design.accent, "names": self.names}
        self.converter = Converter(dict(design.macros), numbers.decimal_sign == ",")
        self.stylesheet = lru_cache(self._stylesheet)

    def layout(self, name: str, /, **context: Any) -> str:
        with template_faults(self.sources):
            return self.html.get_template(name).render(context)

    def parser(self, content: Content, surroundings: Surroundings | None = None) -> Parser:
        surroundings = surroundings or Surroundings()
        setting = Setting(self.converter, self.numbers.decimal_sign, content.charts, surroundings)
        return Parser(setting, self.names)

    def _stylesheet(self, *names: str) -> str:
        return "".join(self.layout(f"static/{name}.css") for name in (*names, "custom"))


@lru_cache(8)
def theme_for(design: Design, language: str, digits: int = 3) -> Theme:
    return Theme(design, Numbers(language, digits))
