"""What all of a course's pages have in common."""

from dataclasses import dataclass
from typing import Any

from reportgen.course.loading import Course
from reportgen.course.settings import Design, Settings
from reportgen.site.freshness import key, product_key
from reportgen.site.options import Options


@dataclass(frozen=True)
class Frame:
    settings: Settings
    design: Design
    options: Options

    @classmethod
    def of(cls, course: Course, options: Options) -> "Frame":
        return cls(course.settings, course.design, options)

    def language(self, own: str | None = None) -> str:
        return self.options.language or own or self.settings.language

    def about(self, id: str = "") -> dict[str, Any]:
        """What a layout in the folder `id` knows of the course."""
        return {
            "course": self.settings,
            "home": "../" * (id.count("/") + bool(id)),
            "teacher": self.options.teacher,
        }

    def key(self, *parts: object) -> str:
        templates = [(name, text.content) for name, text in self.design.templates]
        return key(
            product_key(),
            self.settings,
            templates,
            self.options.language,
            self.options.teacher,
            *parts,
        )
