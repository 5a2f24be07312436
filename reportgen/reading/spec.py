"""Mappings with known keys, checked by pydantic, with each fault traced back to its line."""

from collections.abc import Iterable
from typing import Any, ClassVar, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from reportgen.problems import Invalid, Place, Problem, Refused
from reportgen.reading.commas import COMMA_HINT
from reportgen.reading.keywords import find_keyword, nearest_keyword
from reportgen.reading.nodes import Entries, Rejected, Scalar, place_of, repeated

MAX_PROBLEMS = 50
_SHAPES = {
    "list_type": ("a list", "write it as [a, b], or one item a line after a -"),
    "dict_type": ("a mapping", "write it as {name: value, other: value}"),
    "model_type": ("a mapping", "write it as {key: value, other: value}"),
}


class Spec(BaseModel):
    """A mapping whose keys may be written in either language, in any case."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @classmethod
    def shorthand(cls, node: Any) -> Any:
        """The mapping that a shorter form stands for, in the specs that have one."""
        return node

    @model_validator(mode="before")
    @classmethod
    def _in_english(cls, node: Any) -> Any:
        node = cls.shorthand(node)
        return with_english_keys(node, cls.keys()) if isinstance(node, Entries) else node


class Abbreviable(Spec):
    """One value written alone stands for the mapping that gives it to the key `ALONE`."""

    ALONE: ClassVar[str]

    @classmethod
    def shorthand(cls, node: Any) -> Any:
        return Entries([(cls.ALONE, node)], node.place) if isinstance(node, Scalar) else node

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        return {"anyOf": [handler(schema), {"type": "string"}]}


S = TypeVar("S", bound=Spec)


def with_english_keys(node: Entries, keys: Iterable[str]) -> Entries:
    """The entries under their English keys. A key without a value counts as absent."""
    keys = list(keys)
    english = Entries(place=node.place)
    written: dict[str, Scalar] = {}
    for key, value in node.items():
        name = find_keyword(key, keys)
        if name is None:
            hint = COMMA_HINT if key[:1].isdigit() else nearest_keyword(key, keys)
            if ":" in key:
                hint = "a space must follow the colon"
            english[str(key)] = Rejected(Invalid(f"unknown key {key}", hint, place=place_of(key)))
        elif name in written:
            english[name] = Rejected(repeated(key, written[name]))
        else:
            written[name] = key
            if not (isinstance(value, Scalar) and value.is_empty):
                english[name] = value
    return english


def entry(node: Any, key: str) -> Any:
    """The value under a key, however the key was spelled; None when it is absent."""
    if not isinstance(node, dict):
        return None
    if key in node:
        return node[key]
    return next((value for name, value in node.items() if find_keyword(name, [key])), None)


def locate(node: Any, path: Iterable[str | int]) -> Place | None:
    """Where the value at `path` was written, or else the nearest value that holds it."""
    place = place_of(node)
    for step in path:
        if isinstance(step, int):
            node = node[step] if isinstance(node, list) and step < len(node) else node
        else:
            node = entry(node, step)
        place = place_of(node) or place
    return place


def read_spec(model: type[S], node: Any, context: Any = None) -> S:
    try:
        return model.model_validate(node, context=context)
    except ValidationError as error:
        details = error.errors(include_url=False)
        # A misspelt key is one fault, not an unknown key and a missing one.
        misspelt = {
            (*detail["loc"][:-1], find_keyword(hint[len("did you mean ") : -1], missing))
            for missing in [[str(d["loc"][-1]) for d in details if d["type"] == "missing"]]
            for detail in details
            if isinstance(detail["input"], Rejected) and (hint := detail["input"].fault.hint)
        }
        problems = [_problem(d, node) for d in details if d["loc"] not in misspelt]
        problems.sort(key=lambda problem: problem.place.line if problem.place else 0)
        if left_out := problems[MAX_PROBLEMS:]:
            problems[MAX_PROBLEMS:] = [
                Problem(f"and {len(left_out)} more from here", left_out[0].place)
            ]
        raise Refused(*problems) from error


def _problem(detail: ErrorDetails, root: Any) -> Problem:
    path = [step for step in detail["loc"] if step != "[key]"]
    value, fault = detail["input"], detail.get("ctx", {}).get("error")
    place = locate(root, path)
    name = ".".join(step for step in path if isinstance(step, str)) or "the file"
    if isinstance(value, Rejected):
        return value.fault.problem(place)
    if isinstance(fault, Invalid):
        place = fault.place or (
            locate(root, [*path, *fault.at]) if fault.at else place_of(value) or place
        )
        # A fault of one value starts with its verb; any other is a whole sentence.
        subject = f"{name} " if fault.message.startswith(("is ", "has ")) else ""
        return Problem(subject + fault.message, place, fault.hint)
    if detail["type"] == "missing":
        return Problem(f"{name} is missing", place, f"add {path[-1]}: and its value")
    if detail["type"] in _SHAPES:
        shape, hint = _SHAPES[detail["type"]]
        return Problem(f"{name} must be {shape}", place, hint)
    return Problem(f"{name}: {detail['msg']}", place)
