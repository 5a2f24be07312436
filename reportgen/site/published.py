"""Which pages work through a problem, so that neither an exam nor an exercise gives it away."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from reportgen.course.lectures import Lecture, Published, PublishedLecture
from reportgen.course.scenarios import Scenario
from reportgen.document.content import Content
from reportgen.kinds.scenario import ScenarioSpec
from reportgen.problems import collecting
from reportgen.site.context import SiteContext
from reportgen.templating.lectures import LiveScenario
from reportgen.templating.recording import published_pieces
from reportgen.templating.sections import Sections
from reportgen.templating.theme import Theme, theme_for


class PublishedSite:
    """A lecture is rendered only once its numbers are asked about, and then just once."""

    def __init__(self, published: Published, context: SiteContext) -> None:
        self._published, self._context = published, context
        self._worked: dict[str, list[Scenario]] = {}

    def working_through(self, spec: ScenarioSpec) -> Iterator[Scenario]:
        """The scenarios with these data, each under the id and source of a page that works it."""
        return self.working(lambda it: it.spec.shows_data_of(spec))

    def working(self, is_wanted: Callable[[Scenario], object]) -> Iterator[Scenario]:
        yield from filter(is_wanted, self._published.handouts)
        for lecture in self._published.lectures:
            if any(map(is_wanted, lecture.scenarios.values())):
                yield from filter(is_wanted, self._worked_in(lecture))

    def _worked_in(self, lecture: PublishedLecture) -> list[Scenario]:
        if lecture.source not in self._worked:
            self._worked[lecture.source] = [
                replace(lecture.scenarios[alias], id=lecture.id, source=lecture.source)
                for alias in self._aliases_worked(lecture)
            ]
        return self._worked[lecture.source]

    def _aliases_worked(self, lecture: PublishedLecture) -> list[str]:
        theme = theme_for(self._context.design, self._context.language(lecture.language), 3)
        with collecting([]):
            computed = {alias: it.computed(keep=True) for alias, it in lecture.scenarios.items()}
            pieces = published_pieces(lecture.text, lecture.front_lines, computed, theme)
            return list(dict.fromkeys(piece.alias for piece in pieces))
        # A faulty lecture's earlier pages stay on the site, and may work through any of them.
        return list(lecture.scenarios)


def live_scenarios(
    lecture: Lecture, context: SiteContext, theme: Theme, content: Content
) -> dict[str, LiveScenario]:
    """What a lecture gets under each name in `uses`."""
    neighbours = PublishedSite(Published([], lecture.neighbours), context)

    def solved_in(alias: str) -> str | None:
        sources = (it.source for it in neighbours.working_through(lecture.scenarios[alias].spec))
        return lecture.handouts.get(alias) or next(sources, None)

    return {
        alias: LiveScenario(
            Sections.within(scenario.computed(keep=True), theme, content),
            partial(solved_in, alias),
            scenario,
        )
        for alias, scenario in lecture.scenarios.items()
    }
