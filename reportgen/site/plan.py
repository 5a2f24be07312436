"""Which outputs a build should have, and which of them it must make."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from reportgen.course.loading import Course, Item
from reportgen.site.folder import Folder
from reportgen.site.frame import Frame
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
        return self.frame.key(self.item.id, self.item.spec)

    def inputs(self, product: str) -> str:
        return self.frame.key(self._content_key, self.links if product.endswith(".html") else ())


def whole_jobs(course: Course, frame: Frame) -> list[Job]:
    """A job for each published document, with every product that it can have."""
    return [Job(item, frame, (*PAGES, RESULTS)) for item in course.items if item.spec.publish]


def stale_jobs(jobs: list[Job], course: Course, folder: Folder, force: bool) -> Iterator[Job]:
    for job in jobs:
        selected = [product for product in job.products if job.frame.options.selects(product)]
        links = (
            name
            for name in job.products
            if name in selected or job.path(name) in folder.manifest.outputs
        )
        job = replace(job, links=tuple(links))
        stale = tuple(
            product
            for product in selected
            if force
            or not folder.is_current(job.path(product), job.inputs(product), course.sources.root)
        )
        if stale:
            yield replace(job, products=stale)
