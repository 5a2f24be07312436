"""Finds what a build would stumble on, short of printing, and writes nothing."""

from dataclasses import replace

from reportgen.course.discovery import Sources
from reportgen.course.loading import Course
from reportgen.problems import Problem
from reportgen.site.documents import compose
from reportgen.site.frame import Frame
from reportgen.site.options import Options
from reportgen.site.plan import whole_jobs
from reportgen.site.workers import attempt


def check(sources: Sources) -> list[Problem]:
    course = Course(sources)
    problems = course.problems
    for job in whole_jobs(course, Frame.of(course, Options(teacher=True))):
        problems += attempt(compose, replace(job, products=()), job.item.place)[1]
    return list(dict.fromkeys(problems))
