"""From one scenario to the contents of its files. Nothing here touches the output folder."""

from dataclasses import dataclass, field

from reportgen.course.scenarios import Scenario
from reportgen.kinds.results import to_json
from reportgen.render import pages
from reportgen.render.content import Content
from reportgen.render.fences import Line
from reportgen.render.markdown import Parser
from reportgen.render.sections import Sections
from reportgen.render.sheet import Sheet
from reportgen.render.theme import theme_for
from reportgen.site.options import HANDOUT, HANDOUT_PDF, RESULTS
from reportgen.site.plan import Job


@dataclass
class Composed:
    """Each of a job's products: its files by their names in its folder, or a sheet to print."""

    listing: dict[str, str]
    products: dict[str, dict[str, bytes] | Sheet] = field(default_factory=dict)
    uses: dict[str, str] = field(default_factory=dict)


def compose(job: Job) -> Composed:
    scenario = job.item
    results = scenario.spec.compute()
    document = _scenario_document(scenario, results, job)
    composed = Composed(
        {"type": "scenario", "title": document.about["title"], "topic": document.about["topic"]}
    )
    for product in job.products:
        if product == RESULTS:
            composed.products[product] = {product: to_json(results).encode()}
        elif product == HANDOUT:
            page, pictures = pages.web_handout(document)
            composed.products[product] = {product: page.encode(), **pictures}
        elif product == HANDOUT_PDF:
            composed.products[product] = pages.paper_handout(document)
    return composed


def _scenario_document(scenario: Scenario, results: object, job: Job) -> pages.Document:
    spec, frame = scenario.spec, job.frame
    theme = theme_for(frame.design, frame.language(spec.language), spec.digits)
    content = Content()
    sections = Sections(spec, results, theme, content)
    lines = [Line(text, None) for text in sections.whole().split("\n")]
    content.blocks = Parser(content, theme.converter, theme.numbers.decimal_sign).parse(
        lines, frame.options.teacher
    )
    about = {"title": sections.title, "topic": sections.topic, "links": job.links}
    return pages.Document(content, theme, frame.about(scenario.id) | about)
