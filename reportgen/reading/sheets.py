"""A spreadsheet or delimited text file as rows of text, in each way that it might be read."""

import csv
import datetime
import io
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from reportgen.problems import Invalid, Place
from reportgen.reading.files import MEGABYTE, decoded
from reportgen.reading.numbers import could_be_thousands

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_UNPACKED_BYTES = 400 * MEGABYTE
MAX_CELLS = 10_000_000
# With the decimal sign that usually goes with each. A lone column is tried with ; first.
_DELIMITERS = {";": ",", "\t": "", ",": ".", "|": ""}
Rows = Iterable[tuple[int, list[str]]]


class Grid(NamedTuple):
    """`rows` gives each row's number and cells, anew at each call."""

    rows: Callable[[], Rows]
    decimal_sign: str


def grids(path: Path, data: bytes) -> list[Grid]:
    """One for each sheet of a workbook, or for each delimiter of a text file."""
    if path.suffix.lower() in WORKBOOKS or data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _sheets(path, data)
    text = decoded(data)
    return [
        Grid(partial(_delimited, path, text, delimiter), sign)
        for delimiter, sign in _DELIMITERS.items()
    ]


def _delimited(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and cells[-1].endswith("\n\n"):
                raise csv.Error("a quote is never closed, and would swallow the rows after it")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise Invalid(
            f"row {line} cannot be read: {error}", place=Place(str(path), line)
        ) from error


def _sheets(path: Path, data: bytes) -> list[Grid]:
    import python_calamine

    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_size(zipfile.ZipFile(io.BytesIO(data)))
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = python_calamine.SheetVisibleEnum.Visible
        sheets = [
            workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in workbook.sheets_metadata
            if sheet.visible == visible
        ]
    except Invalid:
        raise
    except Exception as error:  # a damaged archive fails in many ways, in two libraries
        hint = "open it and save it again, as xlsx, ods or CSV"
        raise Invalid(f"{path.name} cannot be read as a spreadsheet", hint) from error
    return [Grid(partial(_as_text, rows), ".") for rows in sheets]


def _check_size(archive: zipfile.ZipFile) -> None:
    """A small file can unpack to gigabytes, or put one cell a million rows from the others."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Invalid(
            f"the spreadsheet unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB"
        )
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            filled = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>', archive.read(name))
            letters = max(
                (column for column, _ in filled), key=lambda it: (len(it), it), default=b""
            )
            columns = sum(
                (letter - 64) * 26**place for place, letter in enumerate(reversed(letters))
            )
            if columns * max((int(row) for _, row in filled), default=0) > MAX_CELLS:
                raise Invalid(
                    f"the spreadsheet spans more than the limit of {MAX_CELLS} cells",
                    "delete what lies far from the table",
                )


def _as_text(rows: list[list[Any]]) -> Rows:
    return ((number, [_cell_text(cell) for cell in row]) for number, row in enumerate(rows, 1))


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        text = f"{cell:.15g}"
        # A cell that holds a number is never ambiguous, so its text must not be.
        return f"{text}0" if could_be_thousands(text) else text
    return (
        cell.isoformat()
        if isinstance(cell, datetime.date)
        else unicodedata.normalize("NFC", str(cell))
    )
