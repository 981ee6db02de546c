"""Examples as the network sees them, with what is needed to show them in their own units."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.derived import DERIVED
from simulator.data.origin import Origin
from simulator.data.picture import Picture
from simulator.errors import InputError

TRAIN, VALIDATION, TEST = 0, 1, 2
PART_NAMES = {TRAIN: "Training", VALIDATION: "Validation", TEST: "Test"}
Values = TypeVar("Values", float, Floats)


@dataclass(frozen=True)
class Axis:
    """One input or output: its name, and own units = offset + scale × the network's number."""

    name: str
    offset: float = 0.0
    scale: float = 1.0

    def to_own(self, values: Values) -> Values:
        return self.offset + self.scale * values

    def from_own(self, values: Values) -> Values:
        return (values - self.offset) / self.scale


START = Axis("start")  # a recurrent network's last input: 1 on the first step of a sequence


class Part(NamedTuple):
    """The training, validation or test examples."""

    rows: Ints
    inputs: Floats
    targets: Floats


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    points: Floats  # [row, axis], coded and scaled, without derived inputs
    targets: Floats  # [row, output]: 0/1 for two classes, one-hot for more, else scaled values
    membership: Ints  # TRAIN, VALIDATION or TEST for each row
    axes: tuple[Axis, ...]
    outputs: tuple[Axis, ...]
    classes: tuple[str, ...] = ()  # empty for regression
    derived: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    origin: Origin | None = None  # set when the examples come from a table
    picture: Picture | None = None  # set when the axes are the pixels of an image
    adds_start: bool = False  # set when a recurrent network reads a series

    @property
    def input_names(self) -> tuple[str, ...]:
        derived = (DERIVED[key].label for key in self.derived)
        frame = (f"pad{n + 1}" for n in range(self.picture.frame if self.picture else 0))
        return (
            *(axis.name for axis in self.axes),
            *derived,
            *frame,
            *[START.name] * self.adds_start,
        )

    @property
    def could_be_square(self) -> bool:
        """Whether there are as many axes as an image of 4×4 or more has pixels."""
        return len(self.axes) >= 16 and math.isqrt(len(self.axes)) ** 2 == len(self.axes)

    def inputs_for(self, points: Floats) -> Floats:
        """The network's inputs at some points: the points, then their derived inputs."""
        if self.picture:
            return self.picture.inputs_for(points)
        if self.adds_start:
            return np.column_stack([points, np.arange(len(points)) == 0])
        if not self.derived:
            return np.ascontiguousarray(points)
        return np.column_stack([points, *(DERIVED[key].of(points) for key in self.derived)])

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """Indexed by TRAIN, VALIDATION and TEST."""
        rows = (np.flatnonzero(self.membership == part) for part in (TRAIN, VALIDATION, TEST))
        return tuple(Part(r, self.inputs_for(self.points[r]), self.targets[r]) for r in rows)

    @cached_property
    def labels(self) -> Ints:
        """Each row's class."""
        if self.targets.shape[1] == 1:
            return (self.targets[:, 0] > 0.5).astype(np.int64)
        return self.targets.argmax(axis=1)

    def with_rows(self, points: Floats, targets: Floats, membership: Ints) -> Dataset:
        """More examples, under the present scaling."""
        return replace(
            self,
            points=np.vstack([self.points, points]),
            targets=np.vstack([self.targets, targets]),
            membership=np.concatenate([self.membership, membership]),
        )

    def without_rows(self, rows: Ints) -> Dataset:
        keep = np.ones(len(self.points), dtype=bool)
        keep[rows] = False
        if not (self.membership[keep] == TRAIN).any():
            raise InputError("The last training example cannot be erased. Paint another first.")
        return replace(
            self,
            points=self.points[keep],
            targets=self.targets[keep],
            membership=self.membership[keep],
        )

    def with_example(self, row: int, point: Floats, target: Floats) -> Dataset:
        points, targets = self.points.copy(), self.targets.copy()
        points[row], targets[row] = point, target
        return replace(self, points=points, targets=targets)


def class_targets(labels: Ints, class_count: int) -> Floats:
    """One 0/1 column for two classes, one column a class for more."""
    if class_count == 2:
        return labels.astype(np.float64)[:, None]
    return (labels[:, None] == np.arange(class_count)).astype(np.float64)
