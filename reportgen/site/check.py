"""Finds what a build would stumble on, short of printing, and writes nothing."""

from dataclasses import replace

from reportgen.course.lectures import Lecture
from reportgen.course.loading import Course
from reportgen.output.pool import attempt
from reportgen.problems import Problem
from reportgen.site.compute import compute_shared
from reportgen.site.context import SiteContext
from reportgen.site.documents import compose
from reportgen.site.options import SLIDES, Options
from reportgen.site.plan import whole_jobs


def check(course: Course) -> list[Problem]:
    problems = list(course.problems)
    batches: set[str] = set()
    jobs = whole_jobs(course, SiteContext.of(course, Options(teacher=True)))
    compute_shared(job.item for job in jobs)
    for job in jobs:
        if "/" in job.item.id and job.item.id.partition("/")[0] in batches:
            continue  # the overview computes every variant, and one variant tries the templates
        batches.add(job.item.id.partition("/")[0])
        # Only a lecturer's own slides can fail to fit, and finding out takes most of a build's time.
        products = (SLIDES,) if isinstance(job.item, Lecture) else ()
        composed, faults = attempt(compose, replace(job, products=products), job.item.place)
        problems += faults or composed.problems
    return list(dict.fromkeys(problems))
