"""A lecture's own `references`: each [@key] numbered, and the list at the end."""

import re
from collections.abc import Iterable
from functools import partial

from markupsafe import Markup

from reportgen.course.lectures import Lecture
from reportgen.markup import shield
from reportgen.markup.fences import scan
from reportgen.markup.lines import Line
from reportgen.problems import Invalid, Place, suggestion
from reportgen.reading.keywords import slug
from reportgen.templating.theme import Theme

_CITATION = re.compile(r"`[^`]*`|\[@([^\]\s]+)\]")


def _cited(lines: Iterable[Line]) -> set[str]:
    return {key for line in lines if not line.code for key in _CITATION.findall(line.text)}


def with_references(lines: list[Line], lecture: Lecture, theme: Theme) -> list[Line]:
    """A work that only hidden blocks cite is hidden too, and is numbered apart."""
    entries = {
        key: Markup(shield.without_marks(" ".join(entry.split())))
        for key, entry in lecture.spec.references.items()
    }
    secret = _cited(scan(lines, show_hidden=True)) - _cited(scan(lines, show_hidden=False))
    shown, hidden = ([key for key in entries if (key in secret) == it] for it in (False, True))
    numbers = {key: str(at) for at, key in enumerate(shown, 1)}
    numbers |= {key: f"S{at}" for at, key in enumerate(hidden, 1)}
    listing = theme.markdown.get_template("sections/references.md").render(
        references=[entries[key] for key in shown], hidden=[entries[key] for key in hidden]
    )
    anchor = slug(next(line for line in listing.split("\n") if line.startswith("#")))

    def linked(place: Place | None, match: re.Match[str]) -> str:
        if match[1] and match[1] not in numbers:
            hint = suggestion(match[1], numbers)
            raise Invalid(f"there is no reference {match[1]}", hint, place=place)
        return f"[{shield.hidden(f'[{numbers[match[1]]}]')}](#{anchor})" if match[1] else match[0]

    code = {line.place for line in scan(lines, show_hidden=True) if line.code}
    cited = [
        line
        if line.place in code
        else Line(_CITATION.sub(partial(linked, line.place), line.text), line.place)
        for line in lines
    ]
    return cited + [Line(text, lecture.text.place(1)) for text in ["", *listing.split("\n")]]
