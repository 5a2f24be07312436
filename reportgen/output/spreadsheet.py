"""CSV that opens right in Excel: a BOM, the reader's own separators, and no text run as a formula."""

import csv
import io
from collections.abc import Iterable


def to_csv(rows: Iterable[Iterable[object]], decimal_sign: str) -> bytes:
    def cell(value: object) -> str:
        if isinstance(value, int | float):
            return f"{value:.15g}".replace(".", decimal_sign)
        text = "" if value is None else str(value)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    written = io.StringIO()
    csv.writer(written, delimiter=";" if decimal_sign == "," else ",").writerows(
        map(cell, row) for row in rows
    )
    return written.getvalue().encode("utf-8-sig")
