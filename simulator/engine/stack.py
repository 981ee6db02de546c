"""A stack of layers over a grid, as people write it: "shared 3x3 stride 2 maps 4, full 12".

    local RxC      each unit reads a field of R rows and C columns of every map below
    shared RxC     the same, and the units of a map use one set of weights
    average RxC    each map's mean over the field; "average all" takes the whole map
    full N         N ordinary units; only full layers may follow

A field may be followed by `stride N`, and a local or shared one by `maps N` and `pad N` (rows and
columns of zeros round the inputs). `tied` gives a shared map one bias, not one for each unit.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simulator.arrays import Ints
from simulator.engine.network import CONSTANT, MAX_LINKS
from simulator.errors import InputError

LOCAL, SHARED, AVERAGE, FULL = "local", "shared", "average", "full"
WHOLE = (0, 0)  # the field of "average all"
Shape = tuple[int, int]  # rows, columns

_NUMBER = r"[1-9]\d{0,5}"
_OPTION = rf" (stride|maps|pad) ({_NUMBER})"
_GRAMMAR = re.compile(
    rf"full (?P<units>{_NUMBER})|average all|(?P<kind>local|shared|average)"
    rf" (?P<rows>{_NUMBER})x(?P<columns>{_NUMBER})(?P<options>(?:{_OPTION}| tied)*)"
)
_OPTIONS = {
    LOCAL: {"stride", "maps", "pad"},
    SHARED: {"stride", "maps", "pad", "tied"},
    AVERAGE: {"stride"},
}


@dataclass(frozen=True)
class Stage:
    """One layer of a stack."""

    kind: str
    field: Shape = WHOLE
    stride: int = 1
    maps: int = 1  # the units of a full layer
    pad: int = 0
    tied: bool = False

    @classmethod
    def read(cls, text: str) -> Stage:
        found = _GRAMMAR.fullmatch(" ".join(text.lower().replace("×", "x").split()))
        if found is None:
            raise InputError(
                f"'{text[:60]}' is not a layer. Write one like 'local 5x5', 'shared 3x3 stride 2"
                " maps 4 pad 1', 'average 2x2' or 'full 12'."
            )
        if not found["kind"]:
            return cls(FULL, maps=int(found["units"])) if found["units"] else cls(AVERAGE)
        kind, field = found["kind"], (int(found["rows"]), int(found["columns"]))
        options: dict = {name: int(n) for name, n in re.findall(_OPTION, found["options"])}
        options |= {"tied": True} if "tied" in found["options"] else {}
        if unwanted := sorted(options.keys() - _OPTIONS[kind]):
            raise InputError(f"The layer '{text[:60]}' cannot have '{unwanted[0]}'. Leave it out.")
        return cls(kind, field, **{"stride": _usual_stride(kind, field), **options})

    def __str__(self) -> str:
        if self.field == WHOLE:
            return f"full {self.maps}" if self.kind == FULL else "average all"
        usual = {"stride": _usual_stride(self.kind, self.field), "maps": 1, "pad": 0}
        options = [
            f"{key} {getattr(self, key)}" for key in usual if getattr(self, key) != usual[key]
        ]
        return " ".join([self.kind, "{}x{}".format(*self.field), *options, *["tied"] * self.tied])

    @property
    def padding(self) -> Shape:
        """Rows and columns of zeros in all. A field one row high needs no more rows."""
        return self.pad * (self.field[0] > 1), self.pad * (self.field[1] > 1)


def _usual_stride(kind: str, field: Shape) -> int:
    return max(field) if kind == AVERAGE else 1


def read_stack(texts: Iterable[str]) -> tuple[Stage, ...]:
    stack = tuple(map(Stage.read, texts))
    for below, stage in pairwise(stack):
        if stage.pad:
            raise InputError(f"Only the first layer can be padded, so not '{stage}'.")
        if below.kind == FULL and stage.kind != FULL:
            raise InputError(f"A full layer has no rows and columns. Put '{stage}' before it.")
    return stack


class Sheet(NamedTuple):
    """Where a layer's units lie."""

    stage: Stage | None  # None for the inputs
    ids: Ints  # [map, row, column]


def framed(grid: Shape, padding: Shape) -> Ints:
    """Input numbers [row, column] of a grid in its frame. The frame's come after the grid's."""
    count, widths = grid[0] * grid[1], [(total // 2, total - total // 2) for total in padding]
    numbers = np.pad(np.arange(count).reshape(grid), widths, constant_values=-1)
    numbers[numbers < 0] = np.arange(count, numbers.size)
    return numbers


def sheets(grid: Shape, stack: tuple[Stage, ...]) -> list[Sheet]:
    """The inputs and each layer, by the ids that their units get when the stack is built."""
    padding = stack[0].padding if stack else (0, 0)
    if stack and stack[0].pad >= max(*stack[0].field, 1) * 2 - 1:
        raise InputError(f"Some units of '{stack[0]}' would see only padding. Use less of it.")
    _require_room(stack[:1], (grid[0] + padding[0]) * (grid[1] + padding[1]))
    found = [Sheet(None, CONSTANT + 1 + framed(grid, padding)[None])]
    for stage in stack:
        below = found[-1].ids
        maps, rows, columns = _shape_above(stage, below.shape)
        _require_room((stage,), below.max() + maps * rows * columns)
        # Maps vary fastest, so that the units at one place make a block for the kernels.
        ids = below.max() + 1 + np.arange(maps * rows * columns).reshape(rows, columns, maps)
        found.append(Sheet(stage, ids.transpose(2, 0, 1)))
    return found


def _require_room(stages: tuple[Stage, ...], units: int) -> None:
    if stages and units > MAX_LINKS // 10:
        raise InputError(f"'{stages[0]}' makes over {MAX_LINKS // 10:,} units. Use fewer maps.")


def _shape_above(stage: Stage, below: tuple[int, ...]) -> tuple[int, int, int]:
    maps = below[0] if stage.kind == AVERAGE else stage.maps
    if stage.field == WHOLE:
        return maps, 1, 1
    rows, columns = ((below[1 + i] - stage.field[i]) // stage.stride + 1 for i in (0, 1))
    if min(rows, columns) < 1:
        raise InputError(
            f"The field of '{stage}' is larger than the {below[1]}×{below[2]} below it."
            " Use a smaller field, or a smaller stride below."
        )
    return maps, rows, columns
