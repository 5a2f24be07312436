"""Scenarios far from the examples: every formula checks, and every label is whole and clear."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from calculator import assert_formulas_check, worked_steps
from matplotlib.transforms import Affine2D, Bbox
from support import EXAMPLES, page, run, words

from reportgen.figures.canvas import Canvas

HARSH = sorted((Path(__file__).parent / "harsh").glob("*.yaml"))
USUAL = [
    path
    for path in sorted(EXAMPLES.glob("*.yaml"))
    if re.match(r"(#.*\n)*(kind|tipo):(?![^$]*publish)", path.read_text("utf-8"))
]
# These pages work no formula: ROC curves with no prevalence to apply, and a batch's summary.
UNWORKED = {"all-tied", "backwards", "skewed", "glicose", "populacoes"}


def test_there_are_scenarios():
    assert HARSH and USUAL
    assert {path.stem for path in HARSH + USUAL} > UNWORKED


@pytest.fixture
def canvases(monkeypatch):
    drawn, draw = [], Canvas.drawing
    monkeypatch.setattr(Canvas, "drawing", lambda canvas: drawn.append(canvas) or draw(canvas))
    return drawn


def extent(line):
    """Fira Sans's letters reach 0.76 em above the baseline and 0.24 em below."""
    level = Bbox([[0, -0.24 * line.size], [line.width, 0.76 * line.size]])
    return level.transformed(Affine2D().rotate_deg(line.angle).translate(line.x, line.y))


@pytest.mark.parametrize("path", HARSH + USUAL, ids=lambda path: path.stem)
def test_pages_hold(site, canvases, path):
    only = () if path in HARSH else ("--format", "html")
    built = run("build", path, "-o", site.out, "-j", 1, *only)
    assert built.exit_code == 0, built.stderr
    web = page(site.out / path.stem / "index.html")
    if path.stem in UNWORKED:
        assert not list(worked_steps(web))
    else:
        assert_formulas_check(web)
    assert not {"nan", "inf", "None"} & set(words(web).split())
    assert canvases
    for canvas in canvases:
        boxes = [(line.text, extent(line)) for label in canvas.texts for line in label.runs()]
        assert boxes
        for text, box in boxes:
            assert box.x0 > -1 < box.y0, text
            assert box.x1 < canvas.width + 1 and box.y1 < canvas.height + 1, text
        for (one, first), (other, second) in combinations(boxes, 2):
            assert not first.padded(-0.6).overlaps(second.padded(-0.6)), (one, other)
