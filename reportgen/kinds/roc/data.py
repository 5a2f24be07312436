"""A marker's values for cases and controls, from a spreadsheet."""

from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reportgen.problems import Invalid, Problem, Refused, suggestion
from reportgen.reading.keywords import folded
from reportgen.reading.numbers import read_number, settle_marks
from reportgen.reading.spec import MAX_PROBLEMS
from reportgen.reading.tables import Table, read_table
from reportgen.reading.totals import summary_rows

# As R and pandas write a missing value.
_MISSING = ("", "na", "<na>", "nan")
_UNKNOWN = ("na", "n/a", "n/d", "nan", "null", "?", "#n/a", "#n/d")


class Groups(NamedTuple):
    cases: np.ndarray
    controls: np.ndarray
    # Rows whose marker is missing.
    missing: int = 0


def _column(table: Table, name: str) -> int:
    names = [folded(cell) for cell in table.header.cells]
    if folded(name) not in names:
        raise Invalid(
            f"there is no column {name}",
            suggestion(name, table.header.cells),
            place=table.place(table.header),
        )
    return names.index(folded(name))


def _is_note(cells: list[str]) -> bool:
    """A lone cell such as "Fonte: HC, 2027", which is no patient with a missing value."""
    first, *others = filter(None, cells)
    return not others and (": " in first or not first[0].isalnum())


@lru_cache(2)  # a batch's variants all read the same file
def read_groups(path: Path, data: bytes, marker: str, status: str, case: str) -> Groups:
    table = read_table(
        path,
        data,
        lambda name: folded(name) in (folded(marker), folded(status)),
        f"the columns {marker} and {status}",
    )
    at_marker, at_status = _column(table, marker), _column(table, status)
    if summaries := list(summary_rows(table).values()):
        raise Refused(*(fault.problem() for fault in summaries[:MAX_PROBLEMS]))
    measured = [row for row in table.rows if row.cells[at_marker].lower() not in _MISSING]
    spelled = {folded(word): word for word in Counter(row.cells[at_status] for row in measured)}
    statuses = Counter(folded(row.cells[at_status]) for row in measured if row.cells[at_status])
    others = [
        word
        for word, _ in statuses.most_common()
        if word != folded(case) and spelled[word].lower() not in _UNKNOWN
    ]
    if folded(case) not in statuses or not others:
        found = ", ".join(spelled[word] for word, _ in statuses.most_common(6)) or "nothing"
        message = f'the column {status} must have cases ("{case}") and controls, and it has {found}'
        raise Invalid(message, place=table.place(table.header, at_status))
    groups: dict[str, list[float]] = {folded(case): [], others[0]: []}
    settle = settle_marks([row.cells[at_marker] for row in measured], table.decimal_sign)
    problems: list[Problem] = []
    for row in measured:
        column = at_status
        try:
            table.check_fits(row)
            if (word := folded(row.cells[at_status])) not in groups:
                shown = f'is "{row.cells[at_status]}", a third value' if word else "is empty"
                raise Invalid(shown, f'each row is "{case}" or "{spelled[others[0]]}"')
            column = at_marker
            groups[word].append(read_number(settle(row.cells[at_marker])))
        except Invalid as fault:
            hint = (
                "leave the cell empty, or write NA, if there is no value"
                if "not a number" in fault.message
                else fault.hint
            )
            named = Problem(
                f"{table.name_of(row, column)} {fault.message}", table.place(row, column), hint
            )
            problems.append(fault.problem() if fault.place else named)
            if len(problems) == MAX_PROBLEMS:
                break
    if problems:
        raise Refused(*problems)
    cases, controls = (np.array(values) for values in groups.values())
    notes = sum(_is_note(row.cells) for row in table.rows if not row.cells[at_marker])
    return Groups(cases, controls, len(table.rows) - len(measured) - notes)
