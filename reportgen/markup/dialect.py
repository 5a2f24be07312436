"""Our Markdown: CommonMark without raw HTML, with tables, footnotes and coloured terms."""

import re
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.normalize_url import normalizeLink
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote import footnote_plugin

from reportgen.course.images import Image
from reportgen.markup import shield
from reportgen.markup.roles import ROLE_NAMES
from reportgen.problems import Invalid

CHART = "chart:"
_TERM = re.compile(r"\[([^\[\]]+)\]\{\.(\w+)\}")


class Surroundings:
    """What a document's links and images refer to. A scenario's sections have none."""

    def link(self, address: str) -> str:
        return address

    def image(self, address: str) -> Image:
        raise Invalid(f"there is no image {address}", "only lectures show image files")


def _coloured_term(state: StateInline, silent: bool) -> bool:
    """[words]{.prior}, and likewise for the likelihood and the posterior."""
    term = _TERM.match(state.src, state.pos, state.posMax)
    role = term and ROLE_NAMES.find(term[2])
    if not term or not role:
        return False
    if not silent:
        state.push("span_open", "span", 1).attrSet("class", role)
        end, state.pos, state.posMax = state.posMax, term.start(1), term.end(1)
        state.md.inline.tokenize(state)
        state.posMax = end
        state.push("span_close", "span", -1)
    state.pos = term.end()
    return True


def _highlighted(code: str, language: str, _: Any) -> str:
    import pygments
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(language.strip("{}").lower())
    except ClassNotFound:
        return ""
    return pygments.highlight(shield.revealed(code), lexer, HtmlFormatter(nowrap=True))


class _Dialect(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return normalizeLink(shield.revealed(url))


DIALECT = _Dialect("commonmark", {"html": False, "xhtmlOut": False, "highlight": _highlighted})
DIALECT.enable("table").disable(["code", "lheading"])
DIALECT.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
DIALECT.inline.ruler.before("link", "coloured_term", _coloured_term)
