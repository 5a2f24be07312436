"""Finds what a build of either edition would stumble on, and writes nothing."""

from dataclasses import replace

from reportgen.course.lectures import Lecture
from reportgen.course.loading import Course
from reportgen.output.manifest import Manifest
from reportgen.output.pool import PAGES_PER_HELPER, Pool, Task
from reportgen.output.report import problems_of
from reportgen.pdf.printing import try_out
from reportgen.pdf.sheet import Sheet
from reportgen.problems import Problem, collecting
from reportgen.site.compute import compute_shared
from reportgen.site.context import SiteContext
from reportgen.site.documents import compose
from reportgen.site.front import front_files
from reportgen.site.options import Options
from reportgen.site.plan import Job, whole_jobs


def _faults(job: Job) -> list[Problem]:
    composed = compose(job)
    problems: list[Problem] = []
    for sheet in composed.products.values():
        if isinstance(sheet, Sheet):
            with collecting(problems):
                try_out(sheet, restyled=bool(job.context.design.templates))
    if isinstance(job.item, Lecture):
        # What the students see may lean on something that only the teacher's edition has.
        students = replace(job.context, options=Options())
        compose(replace(job, context=students, products=()))
    return composed.problems + [replace(it, place=it.place or job.item.place) for it in problems]


def check(course: Course, pool: Pool) -> list[Problem]:
    course.sources.check_has_material()
    context = SiteContext.of(course, Options(teacher=True))
    jobs = whole_jobs(course, context)
    compute_shared(job.item for job in jobs)
    found: list[list[Problem]] = []
    pool.grow(2 * len(jobs) // PAGES_PER_HELPER, prints=False)
    for job in jobs:
        own = tuple(name for name in job.products if not job.is_bound(name))
        pool.add(Task(_faults, replace(job, products=own), job.item.place, found.append))
    problems = problems_of(pool) + [problem for faults in found for problem in faults]
    problems.sort(key=lambda it: (it.place.file, it.place.line) if it.place else ("", 0))
    with collecting(problems):
        front_files(context, Manifest(context.options.edition))
    return list(dict.fromkeys(course.problems + problems))
