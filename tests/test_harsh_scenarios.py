"""Scenarios far from the examples: every formula checks, and every label is whole and clear."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from calculator import assert_formulas_check
from support import EXAMPLES, page, run, words

from reportgen.figures.canvas import Canvas
from reportgen.figures.recorder import Recorder

HARSH = sorted((Path(__file__).parent / "harsh").glob("*.yaml"))
USUAL = [
    path
    for path in sorted(EXAMPLES.glob("*.yaml"))
    if re.match(r"(#.*\n)*(kind|tipo):(?![^$]*publish)", path.read_text("utf-8"))
]


@pytest.fixture
def canvases(monkeypatch):
    drawn, draw = [], Canvas.drawing
    monkeypatch.setattr(Canvas, "drawing", lambda canvas: drawn.append(canvas) or draw(canvas))
    return drawn


@pytest.mark.parametrize("path", HARSH + USUAL, ids=lambda path: path.stem)
def test_pages_hold(site, canvases, path):
    only = () if path in HARSH else ("--format", "html")
    built = run("build", path, "-o", site.out, "-j", 1, *only)
    assert built.exit_code == 0, built.stderr
    web = page(site.out / path.stem / "index.html")
    assert_formulas_check(web, at_least=0)
    assert not {"nan", "inf", "None"} & set(words(web).split())
    assert canvases
    for canvas in canvases:
        boxes = [(text.get_text(), text.get_window_extent(Recorder())) for text in canvas.texts]
        for text, box in boxes:
            assert box.x0 > -1 < box.y0, text
            assert box.x1 < canvas.width + 1 and box.y1 < canvas.height + 1, text
        for (one, first), (other, second) in combinations(boxes, 2):
            assert not first.padded(-0.6).overlaps(second.padded(-0.6)), (one, other)
