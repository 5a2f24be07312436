"""Which outputs a build should have, and which of them it must make."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from reportgen.course.loading import Course, Item
from reportgen.course.scenarios import Scenario
from reportgen.site.folder import Folder
from reportgen.site.frame import Frame
from reportgen.site.freshness import key
from reportgen.site.options import PAGES, RESULTS


@dataclass(frozen=True)
class Job:
    """The `products` to make of one document, and the `links` that its pages will offer."""

    item: Item
    frame: Frame
    products: tuple[str, ...]
    links: tuple[str, ...] = tuple(PAGES)

    def path(self, name: str) -> str:
        return f"{self.item.id}/{name}"

    @cached_property
    def _content_key(self) -> str:
        return key(self.item.id, self.item.source, self.item.content())

    def inputs(self, product: str) -> str:
        links = self.links if product.endswith(".html") else ()
        return key(self._content_key, self.frame.key(self.item.kinds, product), links)


def whole_jobs(course: Course, frame: Frame) -> list[Job]:
    """A job for each published document, with every product that it can have."""
    return [
        Job(item, frame, (*PAGES, *[RESULTS] * isinstance(item, Scenario)))
        for item in course.items
        if item.spec.publish
    ]


def stale_jobs(
    jobs: list[Job],
    course: Course,
    folder: Folder,
    force: bool,
    only: Collection[str] | None = None,
) -> Iterator[Job]:
    """The jobs, cut down to the selected products that are not up to date."""
    for job in jobs:
        options = job.frame.options
        offered = (
            name
            for name in job.products
            if options.selects(name) or options.preview or job.path(name) in folder.manifest.outputs
        )
        job = replace(job, links=tuple(offered))
        stale = tuple(
            name
            for name in job.products
            if (options.selects(name) if only is None else job.path(name) in only)
            and (
                force
                or not folder.is_current(job.path(name), job.inputs(name), course.sources.root)
            )
        )
        if stale:
            yield replace(job, products=stale)
