"""A run's past: checkpoints to replay from, the errors after each epoch, and marks for edits."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN
from simulator.engine.kernels.epochs import EPOCH, UPDATE
from simulator.engine.method import NEWTON
from simulator.experiment.footprint import added_size
from simulator.experiment.moment import Moment

BUDGET = 96 * 2**20  # bytes; undo and the curves have the rest of history's 128 MB
MAX_CHECKPOINTS = 8192
SEEKABLE = 1024  # loose checkpoints that are enough to seek in 100 million updates within 200 ms
MAX_MARKS = 2000
HISTORY_BITS = 12  # every epoch up to 2¹², then every second one up to 2¹³, and so on
_WORK_BETWEEN_CHECKPOINTS = 3e7  # in links used; some 20 ms


class Checkpoint(NamedTuple):
    moment: Moment
    pinned: bool  # it follows an edit, so replay could not make it again


class Mark(NamedTuple):
    update: int
    epochs: float
    label: str


@dataclass(frozen=True, eq=False)
class Timeline:
    checkpoints: tuple[Checkpoint, ...]  # in order, one to an update at most
    head: Moment  # the furthest the run has got
    history: Floats  # rows as the training loop logs them, from epoch 0
    marks: tuple[Mark, ...] = ()
    size: int = 0  # bytes in the checkpoints after the first

    @classmethod
    def starting(cls, moment: Moment) -> Timeline:
        return cls((Checkpoint(moment, True),), moment, moment.log_row[None])

    @property
    def horizon(self) -> int:
        """The earliest update that can still be reached."""
        return self.checkpoints[0].moment.update

    def place(self, update: int) -> int:
        """How many checkpoints lie at or before an update."""
        return bisect_right(self.checkpoints, update, key=lambda point: point.moment.update)

    def base(self, update: int) -> Moment:
        """The moment to replay from to reach an update."""
        if update >= self.head.update:
            return self.head
        return self.checkpoints[max(self.place(update), 1) - 1].moment

    def following(self, update: int) -> Checkpoint:
        """What is kept next after an update before the head."""
        place = self.place(update)
        return (
            self.checkpoints[place]
            if place < len(self.checkpoints)
            else Checkpoint(self.head, False)
        )

    def is_edited_at(self, update: int) -> bool:
        moment, pinned = self.checkpoints[max(self.place(update), 1) - 1]
        return pinned and moment.update == update

    def extended(self, moment: Moment, log: Floats, keep: bool) -> Timeline:
        epochs = log[:, EPOCH].astype(np.int64)
        rows = log[epochs % (1 << np.maximum(np.frexp(epochs)[1] - HISTORY_BITS, 0)) == 0]
        history = np.concatenate([self.history, rows]) if len(rows) else self.history
        timeline = replace(self, head=moment, history=history)
        return timeline._keeping(Checkpoint(moment, False)) if keep else timeline

    def edited(self, moment: Moment, label: str) -> Timeline:
        """With `moment` as the new head. Whatever lay beyond it is dropped."""
        update = moment.update
        marks = tuple(mark for mark in self.marks if mark.update <= update)
        if update == 0:
            return replace(Timeline.starting(moment), marks=marks)
        marks = _with_mark(marks, moment, label)
        kept = self.checkpoints[: self.place(update - 1)]
        if not kept:
            return Timeline((Checkpoint(moment, True),), moment, self._until(update), marks)
        size = self.size - _size(self.checkpoints[len(kept) - 1 :])
        timeline = Timeline(kept, moment, self._until(update), marks, size)
        return timeline._keeping(Checkpoint(moment, True))

    def marked(self, label: str) -> Timeline:
        """With a mark at the head for something that is not an edit."""
        return replace(self, marks=_with_mark(self.marks, self.head, label))

    def _until(self, update: int) -> Floats:
        return self.history[: np.searchsorted(self.history[:, UPDATE], update, side="right")]

    def _keeping(self, checkpoint: Checkpoint) -> Timeline:
        size = self.size + _size((self.checkpoints[-1], checkpoint))
        timeline = replace(self, checkpoints=(*self.checkpoints, checkpoint), size=size)
        return timeline.within(BUDGET, MAX_CHECKPOINTS, forget_edits=True)

    def within(self, budget: int, count: int, forget_edits: bool = False) -> Timeline:
        """Thinned to fit. With `forget_edits`, the horizon can move up past the oldest edits."""
        points, size = self.checkpoints, self.size
        while size > budget or len(points) > count:
            fewer = _without_old_edits(points, budget, count) if forget_edits else points
            if fewer is points:
                fewer = _thinned(points, self.head.update)
            if len(fewer) == len(points):
                if not forget_edits:
                    size = _size(points)
                    break
                fewer = points[1:]
            points, size = fewer, _size(fewer) if len(fewer) <= count else size
        return self if points is self.checkpoints else replace(self, checkpoints=points, size=size)

    def lightened(self, budget: int, count: int) -> Timeline:
        """With so many bytes and checkpoints at most beyond those that the edits need."""
        if self.size <= budget and len(self.checkpoints) <= count:
            return self
        pinned = tuple(point for i, point in enumerate(self.checkpoints) if point.pinned or i == 0)
        return self.within(_size(pinned) + budget, len(pinned) + count)

    @classmethod
    def of(
        cls, points: tuple[Checkpoint, ...], head: Moment, history: Floats, marks: tuple[Mark, ...]
    ) -> Timeline:
        return cls(points, head, history, marks, _size(points))


def next_checkpoint(moment: Moment, detail: int) -> int:
    """2^detail checkpoints to each doubling of the updates, until they are 20 to 80 ms apart.

    The close early ones are the points of the weights' path, where it bends most.
    """
    # Every epoch ends with a forward pass over the held-out examples too.
    rows = len(moment.data.parts[TRAIN].rows)
    scored = (rows + (len(moment.data.points) - rows) / 4) / moment.training_size
    work = moment.batch_size * scored * (len(moment.structure.entries) + 150)
    if moment.batch_size >= 8 and not moment.structure.is_recurrent:
        work /= 4  # examples that go through together are that much quicker
    if moment.batch_size == moment.training_size > 1:
        work /= 4  # within a stretch, the pass that scores a whole batch serves the next update too
    if moment.settings.method.kind.kernel == NEWTON:
        work = 10 * work + (len(moment.network.weights) + 100) ** 3 // 8
    widest = max(int(_WORK_BETWEEN_CHECKPOINTS / work), 1).bit_length() - 1
    spacing = 1 << min(max(moment.update.bit_length() - 1 - detail, 0), widest)
    return (moment.update // spacing + 1) * spacing


def _with_mark(marks: tuple[Mark, ...], moment: Moment, label: str) -> tuple[Mark, ...]:
    # One mark serves a paint stroke, which is many edits in a row.
    if not label or (marks and marks[-1].label == label and moment.epochs - marks[-1].epochs < 1):
        return marks
    return (*marks[1 - MAX_MARKS :], Mark(moment.update, moment.epochs, label))


def _without_old_edits(
    points: tuple[Checkpoint, ...], budget: int, count: int
) -> tuple[Checkpoint, ...]:
    """Edits may take three quarters of the room. With less left, seeks would have far to go."""
    edits = [i for i, point in enumerate(points) if point.pinned or i == 0]
    needed = _size(tuple(points[i] for i in edits))
    if len(edits) < 2 or (4 * len(edits) <= 3 * count and 4 * needed <= 3 * budget):
        return points
    return points[edits[max(1, len(edits) // 4)] :]


def _thinned(points: tuple[Checkpoint, ...], head: int) -> tuple[Checkpoint, ...]:
    """Without the quarter that leave the smallest gaps for their age, no two side by side."""
    updates = np.array([point.moment.update for point in points] + [head], dtype=np.float64)
    loose = 1 + np.flatnonzero([not point.pinned for point in points[1:]])[::2]
    from_either_end = np.minimum(updates[loose], head - updates[loose]) + 1
    gaps = (updates[loose + 1] - updates[loose - 1]) / np.sqrt(from_either_end)
    dropped = set(loose[np.argsort(gaps)[: (len(loose) + 1) // 2]].tolist())
    return tuple(point for i, point in enumerate(points) if i not in dropped)


def _size(points: tuple[Checkpoint, ...]) -> int:
    return sum(added_size(a.moment, b.moment) for a, b in pairwise(points))
