"""The one table of keys and keywords in Portuguese.

It is consulted only where a key or a keyword is expected, never for a user's own names.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from reportgen.problems import Invalid, suggestion

PORTUGUESE: dict[str, tuple[str, ...]] = {}


def in_portuguese(**words: str) -> None:
    """Enter words into the table; | separates spellings. Each module enters the words it uses."""
    for english, spellings in words.items():
        known = PORTUGUESE.get(english, ())
        PORTUGUESE[english] = tuple(dict.fromkeys((*known, *spellings.split("|"))))


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


@cache
def folded(word: str) -> str:
    """The word without case, accents or a choice between space, hyphen and underscore."""
    return re.sub(r"[\s_-]+", "_", without_accents(word).casefold().strip())


def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", without_accents(name).casefold()).strip("-")


def spellings(keyword: str) -> tuple[str, ...]:
    return (keyword, *PORTUGUESE.get(folded(keyword), ()))


def find_keyword(word: str, choices: Iterable[str]) -> str | None:
    wanted = folded(str(word))
    return next((c for c in choices if wanted in map(folded, spellings(c))), None)


def nearest_keyword(word: str, choices: Iterable[str]) -> str:
    """A hint with the nearest choice, in the language that the word seems to be in."""
    choices = list(choices)
    hint = suggestion(word.casefold(), (s for choice in choices for s in spellings(choice)))
    return hint if hint.endswith("?") else suggestion("", choices)


def read_keyword(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if keyword := find_keyword(word, choices):
        return keyword
    raise Invalid(f'is "{word}", which is not a known choice', nearest_keyword(word, choices))


in_portuguese(
    true="sim|verdadeiro|yes|on",
    false="não|falso|no|off",
    pt_br="pt|português",
    en="inglês|english|en-US|en-GB",
)
