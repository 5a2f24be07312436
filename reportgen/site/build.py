"""A build, stage by stage: read, plan, compose and print, clear up."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from reportgen.course.loading import Course
from reportgen.problems import Invalid, Problem, collecting
from reportgen.render.printing import PANGO_MISSING, print_pdf
from reportgen.render.sheet import Sheet
from reportgen.site.documents import Composed, compose
from reportgen.site.folder import Folder, opened
from reportgen.site.frame import Frame
from reportgen.site.front import FRONT_PAGE, front_files
from reportgen.site.manifest import Record
from reportgen.site.options import Options
from reportgen.site.plan import Job, stale_jobs, whole_jobs
from reportgen.site.workers import Crew, Task

# Told each output's path as it is made, and how many there are to make.
Progress = Callable[[str, int], None]


@dataclass
class Report:
    made: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def build(
    course: Course,
    out: Path,
    options: Options,
    crew: Crew,
    stamp: str = "",
    force: bool = False,
    progress: Progress = lambda path, total: None,
) -> Report:
    sources = course.sources
    if not sources.chosen and not sources.settings and not (out / FRONT_PAGE).exists():
        raise Invalid(
            f"there is no scenario or lecture in {sources.source}",
            "start a course with: reportgen init DIR",
        )
    report = Report(problems=list(course.problems))
    frame = Frame.of(course, options)
    with opened(out, options.edition) as folder:
        jobs = whole_jobs(course, frame)
        make(list(stale_jobs(jobs, course, folder, force)), folder, crew, report, progress)
        if PANGO_MISSING in report.problems and not options.format:
            # The pages must not link to PDFs that are not there.
            web_only = whole_jobs(course, replace(frame, options=replace(options, format="html")))
            make(
                list(stale_jobs(web_only, course, folder, False)),
                folder,
                crew,
                report,
                lambda *_: None,
            )
        folder.forget(
            partial(
                _is_gone, course, options, {job.path(name) for job in jobs for name in job.products}
            )
        )
        if options.format != "pdf" or FRONT_PAGE in folder.manifest.outputs:
            with collecting(report.problems):
                folder.write(FRONT_PAGE, Record("", "", {}), front_files(frame, folder.manifest))
        if not report.problems:
            folder.manifest.stamp, folder.manifest.uses = stamp, _files_used(course, folder)
        report.problems += folder.finish()
    return Report(list(dict.fromkeys(report.made)), list(dict.fromkeys(report.problems)))


def refresh(
    course: Course, out: Path, options: Options, crew: Crew, paths: Collection[str]
) -> list[Problem]:
    """Bring just these outputs up to date, as the preview does for what is being looked at."""
    report = Report(problems=list(course.problems))
    jobs = [
        job
        for job in whole_jobs(course, Frame.of(course, options))
        if any(job.path(name) in paths for name in job.products)
    ]
    with opened(out, options.edition) as folder:
        make(
            list(stale_jobs(jobs, course, folder, False, paths)),
            folder,
            crew,
            report,
            lambda *_: None,
        )
        report.problems += folder.finish()
    return report.problems


def make(jobs: list[Job], folder: Folder, crew: Crew, report: Report, progress: Progress) -> None:
    total = sum(len(job.products) for job in jobs)

    def store(
        job: Job, composed: Composed, product: str, files: Mapping[str, bytes] | bytes
    ) -> None:
        files = {product: files} if isinstance(files, bytes) else files
        record = Record(job.item.source, job.inputs(product), {}, composed.uses, composed.listing)
        folder.write(
            job.path(product), record, {job.path(name): data for name, data in files.items()}
        )
        report.made.append(job.path(product))
        progress(job.path(product), total)

    def deliver(job: Job, composed: Composed) -> None:
        report.problems += [
            replace(it, place=it.place or job.item.place) for it in composed.problems
        ]
        while composed.products:
            product, content = composed.products.popitem()
            keep = partial(store, job, composed, product)
            if isinstance(content, Sheet):
                crew.add(Task(print_pdf, content, job.item.place, keep, prints=True))
            else:
                with collecting(report.problems):
                    keep(content)

    sheets = sum(product.endswith(".pdf") for job in jobs for product in job.products)
    crew.hire(-(-sheets // 4) or len(jobs) // 12, prints=bool(sheets))
    for job in jobs:
        crew.add(Task(compose, job, job.item.place, partial(deliver, job)))
    for problem in crew.run():
        report.problems.append(
            PANGO_MISSING if problem.message == PANGO_MISSING.message else problem
        )


def _is_gone(
    course: Course, options: Options, planned: set[str], name: str, record: Record
) -> bool:
    """Whether an earlier output lies within this build's scope, and its source no longer gives it."""
    return (
        name != FRONT_PAGE
        and name not in planned
        and course.sources.covers(record.source)
        and record.source not in course.failed
        and options.selects(name.rpartition("/")[2])
    )


def _files_used(course: Course, folder: Folder) -> dict[str, str]:
    records = folder.manifest.outputs.values()
    return {
        name: hash for record in records for name, hash in record.uses.items()
    } | course.files_read
