"""A document's blocks as slides. What cannot be made to fit is an error that names its slide."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from reportgen.document.blocks import (
    Block,
    Box,
    Break,
    Equation,
    Heading,
    Prose,
    Table,
    for_medium,
    texts,
)
from reportgen.document.content import Content
from reportgen.pdf.overflow import too_full
from reportgen.problems import Place, Refused
from reportgen.slides.fitting import Fitter, has_figure
from reportgen.slides.measuring import LINE, Ruler

# In CSS pixels, as in static/slides.css.
WIDTH, HEIGHT = 1152, 540
TYPE_SIZE, TITLE_SIZE, TITLE_LINE = 28, 38, 46
# Sizes of type, relative to the usual: sparse slides grow, and full ones shrink before they split.
LARGER, WHOLE, SMALLER = (1.35, 1.18, 1.08), (1, 0.92, 0.85), (0.78, 0.7)
# The share of a slide's spare height that goes above its content.
ABOVE = 0.38


@dataclass
class Slide:
    title: str
    place: Place | None
    # The heading that the slide comes under, when its own title is another.
    section: str = ""
    anchor: str = ""
    divider: bool = False
    continued: bool = False
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    type_size: float = TYPE_SIZE
    height: float = HEIGHT
    top: float = 0


def _starts_slide(block: Block) -> bool:
    return isinstance(block, Break) or (isinstance(block, Heading) and block.level <= 2)


def _hoisted(blocks: Iterable[Block]) -> Iterator[Block]:
    """Slide breaks and speaker notes come out of the boxes that hold them."""

    def comes_out(block: Block) -> bool:
        return _starts_slide(block) or (isinstance(block, Box) and block.name == "notes")

    for block in blocks:
        if not isinstance(block, Box) or block.name == "notes":
            yield block
            continue
        children = list(_hoisted(block.children))
        if block.name in ("columns", "column"):
            yield replace(
                block, children=tuple(child for child in children if not comes_out(child))
            )
            yield from (child for child in children if isinstance(child, Box) and comes_out(child))
            continue
        for outside, run in groupby(children, comes_out):
            together = tuple(run)
            yield from together if outside else [replace(block, children=together)]


def _as_written(content: Content, title: str) -> list[Slide]:
    slides, heading = [Slide(title, None)], ""
    for block in _hoisted(for_medium(content.blocks, "slides")):
        last = slides[-1]
        if isinstance(block, Break):
            own = block.title or last.title
            slide = Slide(own, block.place, heading if own != heading else "")
            if not last.blocks and not last.divider:
                slide.anchor, slide.notes = last.anchor, slides.pop().notes
            slides.append(slide)
        elif isinstance(block, Heading) and block.level <= 2:
            heading = block.text
            slides.append(
                Slide(heading, block.place, anchor=block.anchor, divider=block.level == 1)
            )
        elif isinstance(block, Box) and block.name == "notes":
            last.notes += block.children
        else:
            if last.divider:
                slides.append(Slide(last.title, block.place))
            slides[-1].blocks.append(block)
    return slides if slides[0].blocks or slides[0].place or slides[0].anchor else slides[1:]


class _Paginator:
    def __init__(self, content: Content) -> None:
        self.content, self.ruler = content, Ruler(content)

    def _room(self, slide: Slide, scale: float) -> tuple[Fitter, float]:
        em = TYPE_SIZE * scale
        footnotes = (
            self.ruler.notes([slide.title, *texts(slide.blocks)], WIDTH / TYPE_SIZE) * TYPE_SIZE
        )
        return Fitter(self.ruler, WIDTH / em), (slide.height - footnotes) / em

    def _fit(self, slide: Slide, scales: Iterable[float]) -> Slide | None:
        for scale in scales:
            fitter, room = self._room(slide, scale)
            shrinks = (
                fitter.shrink(block) < 1
                for block in slide.blocks
                if isinstance(block, Equation | Table)
            )
            if scale > 1 and (any(map(has_figure, slide.blocks)) or any(shrinks)):
                continue
            if fitter.height(slide.blocks) <= room * (0.88 if scale > 1 else 1):
                blocks, em = fitter.fitted(slide.blocks, room), round(TYPE_SIZE * scale, 1)
                top = round((room - fitter.height(blocks)) * em * ABOVE)
                return replace(slide, blocks=list(blocks), type_size=em, top=max(top, 0))
        return None

    def pages(self, slide: Slide) -> Iterator[Slide]:
        title_lines = round(
            self.ruler.paragraph(slide.title, (WIDTH - 70) / TITLE_SIZE, bold=True) / LINE
        )
        slide.height = HEIGHT - TITLE_LINE * (title_lines - 1)
        prose = sum(
            len(text) for text in texts(b for b in slide.blocks if isinstance(b, Prose | Box))
        )
        wordy = (prose > 0) + (prose > 330)
        if whole := self._fit(slide, (*LARGER[wordy:], *WHOLE)):
            yield whole
            return
        fitter, room = self._room(slide, WHOLE[1])
        for position, blocks in enumerate(fitter.packed(slide.blocks, room)):
            part = replace(slide, blocks=list(blocks))
            if position:
                part = replace(part, continued=True, anchor="", notes=[])
            if not (fitted := self._fit(part, (*WHOLE[1:], *SMALLER))):
                raise Refused(
                    too_full(
                        self.content.plain(slide.title), blocks[0].place if blocks else slide.place
                    )
                )
            yield fitted


def paginate(content: Content, title: str) -> list[Slide]:
    paginator, slides, problems = _Paginator(content), [], []
    for slide in _as_written(content, title):
        try:
            slides += list(paginator.pages(slide))
        except Refused as refusal:
            problems += refusal.problems
    if problems:
        raise Refused(*problems)
    return slides
