"""The colours of text, formulas and figures. Each passes WCAG AA as text on white."""

INK = "#1d2430"
MUTED = "#566070"
ACCENT = "#17456e"
PRIOR = "#1a6bb3"
LIKELIHOOD = "#a85400"
POSTERIOR = "#00634a"
PRESENT = "#a4243b"
ABSENT = "#59657a"

# For lines and fills only.
RULE = "#c3c9d3"
GRID = "#e6e9ee"
PAPER = "#ffffff"

ROLES = {"prior": PRIOR, "likelihood": LIKELIHOOD, "posterior": POSTERIOR}


def channels(colour: str) -> list[int]:
    return [int(colour[start : start + 2], 16) for start in (1, 3, 5)]


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white. Fills are opaque, so they print as they look."""
    return "#" + "".join(f"{round(255 - (255 - c) * strength):02x}" for c in channels(colour))
