"""The numbers of one question for one student, which depend only on the seed and their id."""

import hashlib
import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from reportgen.course.batches import choices_by_key
from reportgen.course.loading import Course
from reportgen.kinds.computed import Computed
from reportgen.problems import Invalid, Place, Problem, Refused, collecting
from reportgen.reading.nodes import Entries, Items
from reportgen.reading.paths import check_values, with_value
from reportgen.reading.spec import read_spec
from reportgen.site.published import PublishedSite

RANDOM_TRIES = 100
MAX_SEARCHED = 3000


def shuffled_number(*parts: object) -> int:
    """The same on every machine and in every release of Python."""
    return int.from_bytes(hashlib.sha256("\0".join(map(str, parts)).encode()).digest())


class Draws:
    """All the combinations of a question's `draw`, numbered. `fault` says why one cannot be asked."""

    def __init__(
        self,
        course: Course,
        name: str,
        draw: Any,
        place: Place | None,
        fault: Callable[[Computed], str],
        site: PublishedSite,
    ) -> None:
        scenario = course.find_scenario(name)
        self.name, self.place, self._fault = name, place, fault
        self._model, self._node = type(scenario.spec), scenario.node
        self._files = course.files_for((course.sources.root / scenario.source).parent)
        self._choices = choices_by_key(self._model, draw) if isinstance(draw, Entries) else {}
        # A mistyped value must not pass for an impossible draw, and be skipped in silence.
        for key, values in self._choices.items():
            if isinstance(values, Items):
                check_values(self._model, key, values)
        self.count = math.prod(map(len, self._choices.values()))
        self._site = site
        self._tried: dict[int, Computed | Problem] = {}

    def _drawn(self, number: int) -> Computed | Problem:
        if number not in self._tried:
            problems: list[Problem] = []
            with collecting(problems):
                self._tried[number] = self._read(number)
            if problems:
                self._tried[number] = problems[0]
        return self._tried[number]

    def _read(self, number: int) -> Computed:
        node = self._node
        for key, values in self._choices.items():
            number, position = divmod(number, len(values))
            node = with_value(node, key, values[position])
        spec = read_spec(self._model, node, self._files)
        drawn = [key.steps for key in self._choices if key.steps[0] not in spec.DATA_KEYS]
        for other in self._site.working_through(spec):
            if all(other.spec.at(steps) == spec.at(steps) for steps in drawn):
                raise Invalid(
                    f"the published page {other.id} has these numbers",
                    f"draw other values, or set publish: false in {other.source}",
                )
        computed = Computed.of(spec)
        if fault := self._fault(computed):
            raise Invalid(fault)
        return computed

    def _candidates(self, salt: tuple[object, ...], id: str) -> Iterator[int]:
        if id.isdecimal():
            # Steps through all the combinations, so that numbered copies repeat none while any is left.
            step = shuffled_number(*salt, "step") % self.count
            while math.gcd(step, self.count) != 1:
                step += 1
            yield (shuffled_number(*salt, "start") + step * int(id)) % self.count
        for attempt in range(RANDOM_TRIES):
            yield shuffled_number(*salt, id, attempt) % self.count
        yield self._possible[shuffled_number(*salt, id) % len(self._possible)]

    @cached_property
    def _possible(self) -> list[int]:
        numbers = (
            range(self.count)
            if self.count <= MAX_SEARCHED
            else [shuffled_number(n) % self.count for n in range(MAX_SEARCHED)]
        )
        if possible := [number for number in numbers if isinstance(self._drawn(number), Computed)]:
            return possible
        reason = self._drawn(numbers[0])
        assert isinstance(reason, Problem)
        raise Refused(
            Problem(
                f"no draw of {self.name} can be asked: {reason.message}", self.place, reason.hint
            )
        )

    def drawn_for(self, salt: tuple[object, ...], id: str) -> Computed:
        tried = map(self._drawn, self._candidates(salt, id))
        return next(drawn for drawn in tried if isinstance(drawn, Computed))
