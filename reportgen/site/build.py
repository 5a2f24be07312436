"""A build, stage by stage: plan, make, clear up."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from reportgen.course.batches import Batch
from reportgen.course.loading import Course
from reportgen.problems import Invalid, Problem, collecting
from reportgen.render.printing import PANGO_MISSING
from reportgen.site.folder import Folder, opened
from reportgen.site.frame import Frame
from reportgen.site.front import FRONT_PAGE, front_files
from reportgen.site.making import Maker
from reportgen.site.manifest import Record
from reportgen.site.options import HANDOUT_PDF, Options
from reportgen.site.plan import stale_jobs, whole_jobs
from reportgen.site.progress import Progress
from reportgen.site.workers import Crew


class Report(NamedTuple):
    made: list[str]
    problems: list[Problem]


def build(
    course: Course,
    out: Path,
    options: Options,
    crew: Crew,
    progress: Progress,
    stamp: str = "",
    force: bool = False,
) -> Report:
    """`stamp` is recorded if all goes well, so that the next build can tell that nothing changed."""
    sources, frame = course.sources, Frame.of(course, options)
    if not sources.chosen and not sources.settings and not (out / FRONT_PAGE).exists():
        raise Invalid(
            f"there is no scenario or lecture in {sources.source}",
            "start a course with: reportgen init DIR",
        )
    sources.check_outside(out)
    with opened(out, options.edition) as folder:
        maker = Maker(folder, crew, progress, problems=list(course.problems))
        jobs = whole_jobs(course, frame)
        maker.make(list(stale_jobs(jobs, course, folder, force)))
        if PANGO_MISSING in maker.problems and not options.format:
            # The pages must not link to PDFs that are not there.
            web_only = whole_jobs(course, replace(frame, options=replace(options, format="html")))
            maker.make(list(stale_jobs(web_only, course, folder, force=False)))
        planned = {job.path(name) for job in jobs for name in job.products}
        folder.forget(partial(_is_gone, course, options, planned))
        if options.format != "pdf" or FRONT_PAGE in folder.manifest.outputs:
            with collecting(maker.problems):
                folder.write(FRONT_PAGE, Record("", "", {}), front_files(frame, folder.manifest))
        if not maker.problems:
            folder.manifest.stamp, folder.manifest.uses = stamp, _files_used(course, folder)
        problems = maker.problems + folder.finish()
    return Report(list(dict.fromkeys(maker.made)), list(dict.fromkeys(problems)))


def refresh(
    course: Course, out: Path, options: Options, crew: Crew, paths: Collection[str]
) -> list[Problem]:
    """Bring just these outputs up to date, as the preview does for what is being looked at."""
    batches = (
        item
        for item in course.items
        if isinstance(item, Batch) and f"{item.id}/{HANDOUT_PDF}" in paths
    )
    paths = {
        *paths,
        *(f"{variant.id}/{HANDOUT_PDF}" for batch in batches for variant in batch.variants),
    }
    jobs = whole_jobs(course, Frame.of(course, options))
    with opened(out, options.edition) as folder:
        maker = Maker(folder, crew, problems=list(course.problems))
        maker.make(list(stale_jobs(jobs, course, folder, False, paths)))
        return list(dict.fromkeys(maker.problems + folder.finish()))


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
