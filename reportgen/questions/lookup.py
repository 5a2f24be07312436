"""Finds a scenario's ready questions. Each kind has a module here, loaded when it is used."""

from importlib import import_module

from reportgen.kinds.computed import Computed
from reportgen.kinds.results import plain
from reportgen.problems import Invalid
from reportgen.questions.ready import Ready


class Questions:
    def __init__(self, computed: Computed) -> None:
        self._spec, self._results = computed.spec, computed.results
        module = import_module(f"{__package__}.{computed.spec.kind}")
        self.ready: dict[str, Ready] = {
            ready.name: ready for ready in module.questions(computed.spec, computed.results)
        }

    def named(self, name: str) -> Ready:
        if found := name if name in self.ready else self._spec.parts(self.ready).find(name):
            return self.ready[found]
        raise Invalid(
            f"there is no ready question {name}",
            f"this scenario has: {', '.join(list(self.ready)[:30])}",
        )

    def named_or_result(self, name: str) -> Ready:
        """A ready question, or else any result by its dotted name, which has no wording."""
        try:
            return self.named(name)
        except Invalid:
            value = plain(self._results)
        try:
            for step in name.split("."):
                value = value[int(step) if isinstance(value, list) else step]
        except (LookupError, ValueError, TypeError) as error:
            hint = "reportgen compute lists the names"
            raise Invalid(f"there is no result {name}", hint) from error
        value = None if value in ("inf", "-inf") else value
        if not (value is None or isinstance(value, int | float)):
            raise Invalid(f"the result {name} is not one number")
        return Ready(name, value, is_probability=value is not None and 0 < value < 1)
