"""A block's many versions as one script, which a page can load from disk."""

import json
import re
from collections.abc import Iterable


def frames_json(frames: Iterable[str]) -> str:
    """Versions share most of their tags, so each distinct tag, with its text, is written once."""
    pieces: dict[str, int] = {}
    listed = [
        [pieces.setdefault(piece, len(pieces)) for piece in re.split("(?=<)", frame)]
        for frame in frames
    ]
    data = {"pieces": list(pieces), "frames": listed}
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def frames_script(frames: Iterable[str]) -> bytes:
    """It hands the data to its own element, where the page's script finds them."""
    return f"document.currentScript.data={frames_json(frames)};\n".encode()
