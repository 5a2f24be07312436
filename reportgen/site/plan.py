"""Which outputs a build should have, and which of them it must make."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from reportgen.course.batches import Batch
from reportgen.course.lectures import Lecture
from reportgen.course.loading import Course, Item
from reportgen.kinds.headlines import Headline
from reportgen.output.folder import Folder
from reportgen.site.context import SiteContext
from reportgen.site.freshness import key
from reportgen.site.options import HANDOUT, HANDOUT_PDF, PAGES, RESULTS, SUMMARY


@dataclass(frozen=True)
class Job:
    """The `products` to make of one document, and the `links` that its pages will offer."""

    item: Item
    context: SiteContext
    products: tuple[str, ...]
    links: tuple[str, ...] = tuple(PAGES)
    # For a batch's overview: the pages that its variants have.
    variant_links: tuple[str, ...] = tuple(PAGES)
    # Also for an overview: the headlines that its variants' own jobs have found, by id.
    headlines: dict[str, list[Headline]] = field(default_factory=dict)

    def path(self, name: str) -> str:
        return f"{self.item.id}/{name}"

    @cached_property
    def _content_key(self) -> str:
        return key(self.item.id, self.item.source, self.item.content())

    def inputs(self, product: str) -> str:
        links = (self.links, self.variant_links) if product.endswith(".html") else ()
        return key(self._content_key, self.context.key(self.item.kinds, product), links)

    def is_selected(self, product: str) -> bool:
        if isinstance(self.item, Batch) and product == HANDOUT:
            # The overview is the way to the variants' slides too.
            return self.context.options.format != "pdf"
        return self.context.options.selects(product)

    def is_bound(self, product: str) -> bool:
        """Whether the product is other PDFs bound into one, which must be made first."""
        return isinstance(self.item, Batch) and product == HANDOUT_PDF


def whole_jobs(course: Course, context: SiteContext) -> list[Job]:
    """A job for each published document, with every product that it can have."""
    jobs = []
    for item in (item for item in course.items if item.spec.publish):
        if isinstance(item, Batch):
            jobs += [Job(variant, context, (*PAGES, RESULTS)) for variant in item.variants]
            jobs.append(Job(item, context, (HANDOUT, HANDOUT_PDF, SUMMARY)))
        elif isinstance(item, Lecture):
            jobs.append(Job(item, context, tuple(PAGES)))
        else:
            jobs.append(Job(item, context, (*PAGES, RESULTS)))
    # The lectures take longest, so they start first.
    return sorted(jobs, key=lambda job: not isinstance(job.item, Lecture))


def stale_jobs(
    jobs: list[Job],
    course: Course,
    folder: Folder,
    force: bool,
    only: Collection[str] | None = None,
) -> Iterator[Job]:
    """The jobs, cut down to the selected products that are not up to date."""

    def offered(job: Job) -> tuple[str, ...]:
        preview, built = job.context.options.preview, folder.manifest.outputs
        return tuple(
            name
            for name in job.products
            if job.is_selected(name)
            or preview
            or (job.path(name) in built and (folder.path / job.path(name)).exists())
        )

    for job in jobs:
        first = (
            Job(job.item.variants[0], job.context, tuple(PAGES))
            if isinstance(job.item, Batch)
            else None
        )
        job = replace(job, links=offered(job), variant_links=offered(first) if first else ())
        stale = tuple(
            name
            for name in job.products
            if (job.is_selected(name) if only is None else job.path(name) in only)
            and (
                force
                or not folder.is_current(job.path(name), job.inputs(name), course.sources.root)
            )
        )
        if stale:
            yield replace(job, products=stale)
