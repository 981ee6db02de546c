"""How a value is stored, worked out from the annotation of the field that holds it."""

import dataclasses
from enum import Enum, StrEnum, auto
from functools import cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, Union, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from simulator.arrays import Bools, Floats, Ints
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.timeline import Timeline

ARRAY_TYPES: dict[Any, str] = {Floats: "<f8", Ints: "<i8", Bools: "|b1"}
# They describe this version's step view and memory, and not the experiment.
_NOT_SAVED = {(Snapshot, "cursor"), (Timeline, "size")}


class Form(Enum):
    ARRAY = auto()
    RECORD = auto()  # a dataclass, named tuple or struct
    OPTIONAL = auto()
    SEQUENCE = auto()  # any number of one kind
    ROW = auto()  # a tuple with a kind for each place
    MAPPING = auto()
    NAME = auto()  # a member of an enumeration, whose numbers may change
    PLAIN = auto()


class Layout(NamedTuple):
    form: Form
    parts: tuple[Any, ...] = ()


@cache
def layout_of(kind: Any) -> Layout:
    origin, parts = get_origin(kind), get_args(kind)
    if kind in ARRAY_TYPES:
        return Layout(Form.ARRAY)
    if origin in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
        return Layout(Form.OPTIONAL, tuple(part for part in parts if part is not NoneType))
    if origin is tuple and ... not in parts:
        return Layout(Form.ROW, parts)
    if origin in (tuple, list, frozenset):
        return Layout(Form.SEQUENCE, parts[:1])
    if origin is dict:
        return Layout(Form.MAPPING, parts)
    if _field_names(kind) is not None:
        return Layout(Form.RECORD)
    if isinstance(kind, type) and issubclass(kind, Enum) and not issubclass(kind, StrEnum):
        return Layout(Form.NAME)
    if np.ndarray in (kind, origin) or any(
        layout_of(part).form is not Form.PLAIN for part in parts
    ):
        raise TypeError(f"A saved file has no form for {kind}. See docs/file-format.md.")
    return Layout(Form.PLAIN)


@cache
def fields_of(kind: Any) -> dict[str, Any]:
    """The saved fields of a record, with their annotations."""
    hints = get_type_hints(kind)
    return {
        name: hints[name] for name in _field_names(kind) or () if (kind, name) not in _NOT_SAVED
    }


def _field_names(kind: Any) -> tuple[str, ...] | None:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    if isinstance(kind, type) and issubclass(kind, msgspec.Struct):
        return kind.__struct_fields__
    return getattr(kind, "_fields", None)
