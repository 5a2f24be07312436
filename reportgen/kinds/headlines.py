"""The few results by which a batch compares its variants."""

from typing import NamedTuple


class Headline(NamedTuple):
    """A column of the overview and of summary.csv, named by its path in results.json."""

    name: str
    value: float | str | None
    charted: bool = False
    # Only where the user's own word names it; otherwise _words.md has the label.
    label: str = ""
