"""Jinja's syntax, adjusted to live beside Markdown and LaTeX."""

import re
from collections.abc import Iterator

from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from reportgen.markup import shield

LECTURE = "<lecture>"

# A value opens with "{{ ". Without the space it must look like one, since x^{{2}} is LaTeX.
_VALUE = r"""\{\{(?:-?\s|(?=[^\W\d]\w*(?:\.[^\W\d]|\s*\|\s*\w{3}|\(["']))|(?<![\w}^_${]\{\{)(?=[^{}\\]+\}\}))"""
_TAGS = re.compile(
    rf"""(?P<alone>^[ \t]*(?P<tag>\{{%[-+]?\ (?:(?!%\}}).)*?|\{{\#\s(?:(?!\#\}}).)*?)
            (?P<close>-?[%\#]\}})[ \t]*\n)
        | {_VALUE}.*?(?:\}}\}}|\Z) | \{{%[-+]?[\ a-z].*?(?:%\}}|\Z) | \{{\#\s.*?(?:\#\}}|\Z)
        | (?<!`)<!--.*?(?:(?P<comment>-->)|\Z)
        | (?P<brace>\{{)(?=[{{%\#])""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


class MarkdownSyntax(Extension):
    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _TAGS.sub(self._adjusted, source)

    @staticmethod
    def _adjusted(match: re.Match[str]) -> str:
        if match["brace"]:
            return shield.hidden("{")
        if match["comment"]:
            return match[0].replace("{", shield.hidden("{"))
        if match["alone"]:
            # A tag on a line of its own leaves no blank line, which would end a table or a list.
            # The newline moves into a comment, so that lines keep their numbers.
            tag, close = match["tag"], match["close"]
            return (
                f"{tag}\n{close}"
                if "raw" in tag.split() or "-" in close
                else f"{tag}{close}{{#\n#}}"
            )
        return match[0]

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        """End each line of a lecture with its number, which survives loops and inclusions."""
        for token in stream:
            if token.type == "data" and stream.name == LECTURE:
                *lines, rest = token.value.split("\n")
                numbered = (
                    f"{line}{shield.line_mark(number)}\n"
                    for number, line in enumerate(lines, token.lineno)
                )
                token = Token(token.lineno, token.type, "".join(numbered) + rest)
            yield token
