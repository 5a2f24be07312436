"""Prepares blocks for A4 pages."""

import math
from collections.abc import Iterable
from dataclasses import replace

from reportgen.document.blocks import Block, Container, Table
from reportgen.document.nodes import find
from reportgen.slides.fitting import Fitter
from reportgen.slides.measuring import Measure, Ruler

PAPER_WIDTH = 45.3


def on_paper(blocks: Iterable[Block], measure: Measure) -> tuple[Block, ...]:
    """A table that no wrapping would fit on A4 gets smaller type, or it would run off the page."""

    def fitted(block: Block, fitter: Fitter) -> Block:
        if isinstance(block, Table):
            narrowest = sum(low for low, _ in fitter.ruler.columns(block))
            return replace(block, scale=min(1, math.floor(fitter.width / narrowest * 100) / 100))
        if isinstance(block, Container):
            inside = fitter.inside(block)
            return replace(block, children=tuple(fitted(it, inside) for it in block.children))
        return block

    blocks = tuple(blocks)
    page = Fitter(Ruler(measure, list(find(Table, blocks))), PAPER_WIDTH)
    return tuple(fitted(block, page) for block in blocks)
