"""Dotted keys such as test.sensitivity, which name one value inside a spec."""

import types
import typing
from typing import Annotated, Any, NamedTuple

from pydantic import Field, create_model

from reportgen.problems import Invalid
from reportgen.reading.keywords import find_keyword, nearest_keyword, spellings
from reportgen.reading.nodes import Entries, Items, Scalar, place_of
from reportgen.reading.spec import Spec, read_spec


class Key(NamedTuple):
    """`steps` holds keys in English, positions from 0, and the user's own names as `Name`s."""

    steps: tuple[str | int, ...]
    takes_list: bool = False
    takes_integer: bool = False

    def __str__(self) -> str:
        return ".".join(map(str, self.steps))

    def spelled(self, portuguese: bool) -> str:
        """For a reader: the last step alone, where that says enough."""
        steps = (
            self.steps[1:]
            if self.steps[0] in ("test", "counts") and isinstance(self.steps[-1], str)
            else self.steps
        )
        words = (
            spellings(step)[1]
            if portuguese and type(step) is str and spellings(step)[1:]
            else str(step)
            for step in steps
        )
        return " ".join(words).replace("_", " ")


class Name(str):
    __slots__ = ()


def _bare(annotation: Any) -> Any:
    while typing.get_origin(annotation) in (Annotated, typing.Union, types.UnionType):
        annotation = typing.get_args(annotation)[0]
    return annotation


def _is_spec(shape: Any) -> bool:
    return isinstance(shape, type) and issubclass(shape, Spec)


def _fields(model: type[Spec]) -> dict[str, Any]:
    return {
        field.alias or name: _bare(field.annotation) for name, field in model.model_fields.items()
    }


def read_key(model: type[Spec], written: str) -> Key:
    steps: list[str | int] = []
    shape: Any = model
    rest = [part.strip() for part in written.split(".")]
    while rest:
        part = rest.pop(0)
        if _is_spec(shape) and (key := find_keyword(part, _fields(shape))):
            steps.append(key)
            shape = _fields(shape)[key]
        elif typing.get_origin(shape) is list and part.isdecimal():
            steps.append(int(part))
            shape = _bare(typing.get_args(shape)[0])
        elif typing.get_origin(shape) is dict:
            shape = _bare(typing.get_args(shape)[1])
            if not _is_spec(shape) and not typing.get_origin(shape):
                part, rest = ".".join([part, *rest]), []  # a state named 0.5
            steps.append(Name(part))
        else:
            raise Invalid(f"unknown key {written}", _hint(shape, part))
    return Key(tuple(steps), typing.get_origin(shape) is list, shape is int)


def check_values(model: type[Spec], key: Key, values: Items) -> None:
    """Refuse the values that the key cannot take, whatever the other keys are."""
    annotation: Any = model
    for step in key.steps:
        shape = _bare(annotation)
        if _is_spec(shape):
            fields = {field.alias or name: field for name, field in shape.model_fields.items()}
            annotation = fields[str(step)].rebuild_annotation()
        else:
            annotation = typing.get_args(shape)[-1]
    only: dict[str, Any] = {"value": (annotation, Field(alias=str(key)))}
    alone = create_model("Alone", __base__=Spec, **only)
    for value in values:
        if isinstance(value, Scalar):
            read_spec(alone, Entries([(str(key), value)], value.place))


def _hint(shape: Any, part: str) -> str:
    if not _is_spec(shape):
        return "the items of a list go by their position from 0, as in priors.0.mean"
    for key, inner in _fields(shape).items():
        if _is_spec(inner) and key != "labels" and (found := find_keyword(part, _fields(inner))):
            return f"did you mean {key}.{found}?"
    return nearest_keyword(part, _fields(shape))


def with_value(node: Any, steps: tuple[str | int, ...], value: Any) -> Any:
    """A copy of the nodes with one value set, whether or not it stood there before."""
    if not steps:
        return value
    step, place = steps[0], place_of(node) or place_of(value)
    if isinstance(step, int):
        items = Items(node if isinstance(node, list) else [node] * (node is not None), place)
        if step > len(items):
            raise Invalid(
                f"there is no item {step} to change; positions count from 0", place=place_of(value)
            )
        items[step : step + 1] = [
            with_value(items[step] if step < len(items) else None, steps[1:], value)
        ]
        return items
    entries = Entries(node.items() if isinstance(node, dict) else (), place)
    same = (
        key
        for key in entries
        if (key == step if isinstance(step, Name) else find_keyword(key, [step]))
    )
    key = next(same, str(step))
    entries[key] = with_value(entries.get(key), steps[1:], value)
    return entries
