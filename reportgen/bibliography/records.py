"""A BibTeX entry as a record in Hayagriva, Typst's own format, with its LaTeX read."""

import calendar
import re
import unicodedata
from typing import Any

from pylatexenc import latexwalker
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from reportgen.bibliography.bibtex import MONTHS_PT, Entry
from reportgen.problems import Invalid

# What Typst must pass by travels as private characters: formulas, emphasis and its own syntax.
FORMULA, END, EMPHASIS, UPRIGHT = "\uf000", "\uf001", "\uf002", "\uf003"
OTHERS = "\uf004"
_SYNTAX, _STAND_INS = "${}\\", "\uf010\uf011\uf012\uf013"
_HIDE = str.maketrans(_SYNTAX, _STAND_INS)
SHOW = str.maketrans(_STAND_INS, _SYNTAX)
_MATH = re.compile(r"(?<![\\R])\$(.+?)(?<!\\)\$|\\\((.+?)\\\)")
_CONTEXT = get_default_latex_context_db()
_CONTEXT.add_context_category(
    "entries",
    prepend=True,
    macros=[
        *(MacroTextSpec(it, f"{EMPHASIS}%s{UPRIGHT}") for it in ("emph", "textit")),
        *(MacroTextSpec(it, it) for it in ("LaTeX", "TeX", "BibTeX")),
        *(MacroTextSpec(it, discard=False) for it in ("texttt", "textsf", "mbox", "url")),
        MacroTextSpec("textless", "<"),
        MacroTextSpec("textgreater", ">"),
    ],
)
# Without it, pylatexenc builds its own anew for every field.
_SYNTAX_CONTEXT = latexwalker.get_default_latex_context_db()
_LATEX = LatexNodes2Text(_CONTEXT)
# Each type, and that of the work that holds it.
_TYPES = {
    "article": ("article", "periodical"),
    **dict.fromkeys(("incollection", "inbook"), ("chapter", "book")),
    **dict.fromkeys(("inproceedings", "conference"), ("article", "proceedings")),
    **dict.fromkeys(("phdthesis", "mastersthesis", "thesis"), ("thesis", "")),
    **dict.fromkeys(("techreport", "report"), ("report", "")),
    **dict.fromkeys(("online", "electronic", "www"), ("web", "")),
}
# In Brazil these follow a surname: Ana Silva Filho is SILVA FILHO, Ana.
_KINSHIP = re.compile(r"Filh[oa]|Net[oa]|Sobrinh[oa]|J[uú]nior|Jr\.?")
_DEGREES = {
    "phdthesis": {"pt": "Tese (Doutorado)", "en": "Doctoral dissertation"},
    "mastersthesis": {"pt": "Dissertação (Mestrado)", "en": "Master’s thesis"},
}
_MONTHS = {name: at for at, name in enumerate(MONTHS_PT, 1)} | {
    "feb": 2, "apr": 4, "may": 5, "aug": 8, "sep": 9, "oct": 10, "dec": 12,
}  # fmt: skip


def _text(latex: str) -> str:
    latex = _MATH.sub(lambda it: FORMULA + (it[1] or it[2]).encode().hex() + END, latex)
    # Exports leave these unescaped, and mean the characters.
    escaped = re.sub(r"(?<!\\)([%&#$])", r"\\\1", latex)
    text = _LATEX.latex_to_text(escaped, latex_context=_SYNTAX_CONTEXT)
    return unicodedata.normalize("NFC", " ".join(text.split())).translate(_HIDE)


def _person(person: Any) -> dict[str, str]:
    given, last = person.first_names + person.middle_names, person.last_names
    if given[1:] and len(last) == 1 and _KINSHIP.fullmatch(_text(last[0])):
        given, last = given[:-1], given[-1:] + last
    parts = {
        "name": last,
        "given-name": given,
        "prefix": person.prelast_names,
        "suffix": person.lineage_names,
    }
    named = {part: _text(" ".join(words)) for part, words in parts.items() if words}
    return {"name": OTHERS} if named == {"name": "others"} else named


def _authors(persons: list[Any]) -> list[dict[str, str]]:
    """`and others` counts as enough names for a citation to shorten them to the first."""
    names = [_person(it) for it in persons]
    return names + names[-1:] * (4 - len(names)) if {"name": OTHERS} in names[-1:] else names


def _date(written: str, month: str = "") -> str:
    found = re.search(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", written)
    if not found:
        return ""
    month = found[2] or month.strip("{}")
    number = int(month) if month.isdecimal() else _MONTHS.get(month[:3].lower(), 0)
    if not 1 <= number <= 12:
        return found[1]
    has_day = 1 <= int(found[3] or 0) <= calendar.monthrange(int(found[1]), number)[1]
    return found[0] if has_day else f"{found[1]}-{number:02}"


def _present(**values: Any) -> dict[str, Any]:
    return {name.replace("_", "-"): value for name, value in values.items() if value}


def record(entry: Entry, language: str) -> dict[str, Any]:
    try:
        return _record(entry, language)
    except (latexwalker.LatexWalkerError, LookupError, ValueError) as error:
        hint = "check its commands and braces"
        raise Invalid("this entry's LaTeX cannot be read", hint, place=entry.place) from error


def _record(entry: Entry, language: str) -> dict[str, Any]:
    def raw(*names: str) -> str:
        return next((entry.fields[it] for it in names if it in entry.fields), "")

    def text(*names: str) -> str:
        return _text(raw(*names))

    def verbatim(name: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", raw(name)).strip()

    kind, holder = _TYPES.get(entry.type, ("book", ""))
    container = text("journal", "journaltitle", "booktitle") if holder else ""
    kind = "book" if kind == "chapter" and not container else kind
    issuer = text("publisher", "school", "institution", "organization")
    address = verbatim("url")
    if re.match(r"https?://\S+$", verbatim("howpublished")):
        address = address or verbatim("howpublished")
    else:
        issuer = issuer or text("howpublished")
    if "arxiv" in raw("archiveprefix", "eprinttype").lower() and raw("eprint") and not raw("doi"):
        address = address or f"arxiv.org/abs/{verbatim('eprint').removeprefix('arXiv:')}"
    if address and not re.match(r"\w+://", address):
        address = f"https://{address}"
    place = text("address", "location")
    whole = _present(
        editor=[_person(it) for it in entry.persons.get("editor", [])],
        publisher=holder != "periodical" and _present(name=issuer, location=place),
        volume=text("volume"),
        issue=text("number", "issue"),
        edition=re.sub(r"^(\d+)\D*$", r"\1", text("edition")),
    )
    degree = raw("type") or entry.type
    date = _date(raw("date", "year"), raw("month") if holder == "periodical" else "")
    # Words such as "no prelo" may stand for the year.
    status = text("year").capitalize() if not date and re.search(r"\w{3}", raw("year")) else ""
    own = _present(
        type=kind,
        title=": ".join(filter(None, (text("title"), text("subtitle")))),
        author=_authors(entry.persons.get("author", [])),
        date=date,
        page_range=holder and re.sub(r"\s*[-–—]+\s*", "-", text("pages")),
        url=address and _present(value=address, date=_date(raw("urldate"))),
        serial_number=_present(doi=re.sub(r"^https?://(dx\.)?doi\.org/", "", verbatim("doi"))),
        genre=_DEGREES[degree][language] if degree in _DEGREES else text("type"),
        note=". ".join(filter(None, (text("note"), status))),
    )
    title = f"{{{container}}}"  # or APA would write "Anais Do"
    return own | ({"parent": {"type": holder, "title": title} | whole} if container else whole)
