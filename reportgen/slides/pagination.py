"""A document's blocks as slides. What cannot be made to fit is an error that names its slide."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from reportgen.document.blocks import (
    Block,
    Blocks,
    Box,
    Break,
    Container,
    Equation,
    Heading,
    Paragraph,
    Table,
    for_medium,
    is_box,
)
from reportgen.document.inline import Inlines, PlainText, plain
from reportgen.document.references import linked_within
from reportgen.problems import Place, Problem, Refused
from reportgen.slides.fitting import Fitter, has_figure
from reportgen.slides.measuring import LINE, Measure, Ruler
from reportgen.slides.splitting import packed

# In CSS pixels, as in static/slides.css.
WIDTH, HEIGHT = 1152, 540
TYPE_SIZE, TITLE_SIZE, TITLE_LINE = 28, 38, 46
# Sizes of type, relative to the usual: sparse slides grow, and full ones shrink before they split.
LARGER, WHOLE, SMALLER = (1.35, 1.18, 1.08), (1, 0.92, 0.85), (0.78, 0.7)
# The share of a slide's spare height that goes above its content.
ABOVE = 0.38


@dataclass
class Slide:
    title: Inlines
    place: Place | None
    # The heading that the slide comes under, when its own title is another.
    section: Inlines = ()
    anchor: str = ""
    # Those of the headings above it that have no slide of their own.
    other_anchors: list[str] = field(default_factory=list)
    divider: bool = False
    continued: bool = False
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)
    type_size: float = TYPE_SIZE
    height: float = HEIGHT
    top: float = 0


def too_full(title: str, place: Place | None) -> Problem:
    return Problem(
        f'the slide "{title}" cannot be made to fit',
        place,
        "split it with a line of ---, break a wide formula with aligned, or move prose into ::: handout",
    )


def _starts_slide(block: Block) -> bool:
    return isinstance(block, Break) or (isinstance(block, Heading) and block.level <= 2)


def _hoisted(blocks: Iterable[Block]) -> Iterator[Block]:
    """Slide breaks and speaker notes come out of the boxes that hold them."""

    def comes_out(block: Block) -> bool:
        return _starts_slide(block) or is_box(block, "notes")

    for block in blocks:
        if not isinstance(block, Container) or is_box(block, "notes"):
            yield block
            continue
        children = list(_hoisted(block.children))
        if is_box(block, "columns", "column"):
            yield replace(
                block, children=tuple(child for child in children if not comes_out(child))
            )
            yield from (child for child in children if isinstance(child, Box) and comes_out(child))
            continue
        yield from [block] if not children else []
        continued = block.continued
        for outside, run in groupby(children, comes_out):
            if outside:
                yield from run
            else:
                yield replace(block, children=tuple(run), continued=continued)
                continued = True


def _as_written(blocks: Blocks, title: Inlines) -> list[Slide]:
    slides = [Slide(title, None)]
    heading: Inlines = ()
    for block in _hoisted(blocks):
        last = slides[-1]
        if isinstance(block, Break):
            own = block.title or last.title
            slide = Slide(own, block.place, heading if own != heading else ())
            if not last.blocks and not last.divider:
                slide.anchor, slide.notes = last.anchor, slides.pop().notes
            slides.append(slide)
        elif isinstance(block, Heading) and block.level <= 2:
            # A section that is referred to shows its number.
            heading = (PlainText(f"{block.number}\u2002"),) * bool(
                block.label and block.number
            ) + block.text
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


def _by_subheadings(slide: Slide) -> list[Slide]:
    """A section too long for one slide gives each of its subsections a slide, under its own title."""
    top = min((it.level for it in slide.blocks if isinstance(it, Heading)), default=0)
    slides = [replace(slide, blocks=[])]
    for block in slide.blocks:
        if isinstance(block, Heading) and block.level == top:
            slides.append(Slide(block.text, block.place, slide.title, block.anchor))
        else:
            slides[-1].blocks.append(block)
    if not slides[0].blocks and slides[1:]:
        opening = slides.pop(0)
        slides[0].notes, slides[0].other_anchors = (
            opening.notes,
            [opening.anchor, *opening.other_anchors],
        )
    return slides


class _Paginator:
    def __init__(self, ruler: Ruler) -> None:
        self.ruler = ruler

    def _room(self, slide: Slide, scale: float) -> tuple[Fitter, float]:
        em = TYPE_SIZE * scale
        footnotes = self.ruler.notes([*slide.title, *slide.blocks], WIDTH / TYPE_SIZE) * TYPE_SIZE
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
        prose = len(plain(b for b in slide.blocks if isinstance(b, Paragraph | Container)))
        wordy = (prose > 0) + (prose > 330)
        if whole := self._fit(slide, (*LARGER[wordy:], *WHOLE)):
            yield whole
            return
        if any(isinstance(block, Heading) for block in slide.blocks):
            yield from (
                page for subsection in _by_subheadings(slide) for page in self.pages(subsection)
            )
            return
        fitter, room = self._room(slide, WHOLE[1])
        for position, blocks in enumerate(packed(fitter, slide.blocks, room)):
            part = replace(slide, blocks=list(blocks))
            if position:
                part = replace(part, continued=True, anchor="", other_anchors=[], notes=[])
            if not (fitted := self._fit(part, (*WHOLE[1:], *SMALLER))):
                raise Refused(
                    too_full(plain(slide.title), blocks[0].place if blocks else slide.place)
                )
            yield fitted


def paginate(blocks: Blocks, title: Inlines, measure: Measure) -> list[Slide]:
    blocks = linked_within(for_medium(blocks, "slides"))
    paginator, slides, problems = _Paginator(Ruler(measure, (Paragraph(title), *blocks))), [], []
    for slide in _as_written(blocks, title):
        try:
            slides += list(paginator.pages(slide))
        except Refused as refusal:
            problems += refusal.problems
    if problems:
        raise Refused(*problems)
    return slides
