"""Reads everything that SOURCE covers. A faulty file is reported, and the others are kept."""

from collections import defaultdict
from pathlib import Path

from reportgen.course.discovery import COURSE_FILES, Sources, is_lecture
from reportgen.course.files import NamedFiles
from reportgen.course.scenarios import Scenario, read_mapping, read_scenario
from reportgen.course.settings import Settings, read_design
from reportgen.problems import Invalid, Place, Problem, collecting
from reportgen.reading.files import file_in_course, read_text
from reportgen.reading.keywords import slug
from reportgen.reading.spec import read_spec
from reportgen.reading.yaml_tree import read_yaml

RESERVED_IDS = ("assets",)
Item = Scenario


class Course:
    def __init__(self, sources: Sources) -> None:
        """Raises if the settings are faulty, since every document depends on them."""
        self.sources = sources
        self.problems: list[Problem] = []
        self.items: list[Item] = []
        # The sources whose earlier output must stay, because they could not be read in full.
        self.failed: set[str] = set()
        self.files_read: dict[str, str] = {}
        self.settings = self._read_settings()
        self.design = read_design(self.settings, sources)
        self._read_chosen()

    def files_for(self, folder: Path) -> NamedFiles:
        return NamedFiles(self.sources.root, folder, self.files_read)

    def _inside(self, path: Path) -> Path:
        return file_in_course(path.name, path.parent, self.sources.root)

    def _read_settings(self) -> Settings:
        node = (
            read_yaml(read_text(self._inside(self.sources.settings)))
            if self.sources.settings
            else None
        )
        return Settings() if node is None else read_spec(Settings, node)

    def _read_chosen(self) -> None:
        paths = [path for path in self.sources.chosen if not is_lecture(path)]
        namesakes = defaultdict(list)
        for path in paths:
            namesakes[slug(path.stem)].append(path)
        for path in paths:
            known = len(self.problems)
            with collecting(self.problems, Place(str(path))):
                _check_name(path, namesakes[slug(path.stem)])
                node = read_mapping(read_text(self._inside(path)))
                self.items.append(
                    read_scenario(
                        node, slug(path.stem), self.sources.name(path), self.files_for(path.parent)
                    )
                )
            if len(self.problems) > known:
                self.failed.add(self.sources.name(path))


def _check_name(path: Path, namesakes: list[Path]) -> None:
    id = slug(path.stem)
    if path.name in COURSE_FILES:
        raise Invalid(
            "this folder holds a course of its own",
            f"build it apart: reportgen build {path.parent}",
        )
    if not id or id in RESERVED_IDS:
        raise Invalid(
            "this file's name cannot name a page", "rename it, with some letters from a to z"
        )
    if others := [str(other) for other in namesakes if other != path]:
        raise Invalid(
            f"this file and {', '.join(others)} would both be the page {id}", "rename one of them"
        )
