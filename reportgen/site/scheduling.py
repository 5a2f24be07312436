"""The order in which a pool composes a plan's documents."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from reportgen.course.batches import Batch
from reportgen.kinds.headlines import Headline
from reportgen.output.pool import Pool, Task
from reportgen.output.report import problems_of
from reportgen.problems import Problem
from reportgen.site.compute import compute_shared
from reportgen.site.documents import Composed
from reportgen.site.plan import Job


def compose_all(
    jobs: list[Job],
    pool: Pool,
    compose: Callable[[Job], Composed],
    deliver: Callable[[Job, Composed], None],
) -> list[Problem]:
    """Overviews come last, since their variants' jobs find what they compare."""
    # By the batch's source, then by the variant's id.
    headlines: defaultdict[str, dict[str, list[Headline]]] = defaultdict(dict)

    def delivered(job: Job, composed: Composed) -> None:
        if composed.headlines:
            headlines[job.item.source][job.item.id] = composed.headlines
        deliver(job, composed)

    compute_shared(job.item for job in jobs)
    problems = []
    for overviews in (False, True):
        for job in (job for job in jobs if isinstance(job.item, Batch) == overviews):
            own = replace(
                job,
                products=tuple(name for name in job.products if not job.is_bound(name)),
                headlines=headlines.pop(job.item.source, {}) if overviews else {},
            )
            pool.add(Task(compose, own, job.item.place, partial(delivered, job)))
        problems += problems_of(pool)
    return problems
