"""What rendering is given: a scenario's inputs together with their results."""

from dataclasses import dataclass
from typing import Any

from reportgen.kinds.scenario import ScenarioSpec


@dataclass(frozen=True, eq=False)
class Computed:
    spec: ScenarioSpec
    results: Any

    @classmethod
    def of(cls, spec: ScenarioSpec) -> "Computed":
        return cls(spec, spec.compute())
