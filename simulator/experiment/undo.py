"""Undo and redo. Snapshots are immutable, so undoing an edit is going back to the one before."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from simulator.experiment.snapshot import Snapshot
from simulator.experiment.timeline import added_size

BUDGET = 32 * 2**20  # bytes, beyond what the entries share with each other
_CHECKPOINTS = 1024  # enough to seek in 100 million updates within 200 ms


class _Entry(NamedTuple):
    label: str
    snapshot: Snapshot
    size: int


class UndoStack:
    def __init__(self) -> None:
        self._past: list[_Entry] = []
        self._future: list[_Entry] = []
        self._gesture: object = None

    @property
    def labels(self) -> tuple[str, str]:
        """What Undo and Redo would do; empty where they would do nothing."""
        past, future = (side[-1].label if side else "" for side in (self._past, self._future))
        return past, future

    def push(self, label: str, before: Snapshot, gesture: object = None) -> None:
        self._future.clear()
        if gesture is None or gesture is not self._gesture:
            _keep(self._past, label, before)
        self._gesture = gesture

    def undo(self, present: Snapshot) -> Snapshot:
        return self._move(self._past, self._future, present)

    def redo(self, present: Snapshot) -> Snapshot:
        return self._move(self._future, self._past, present)

    def _move(self, source: list[_Entry], other: list[_Entry], present: Snapshot) -> Snapshot:
        if not source:
            return present
        self._gesture, entry = None, source.pop()
        _keep(other, entry.label, present)
        return entry.snapshot


def _keep(side: list[_Entry], label: str, snapshot: Snapshot) -> None:
    timeline = snapshot.run.timeline.within(BUDGET // 8, _CHECKPOINTS)
    snapshot = replace(snapshot, run=replace(snapshot.run, timeline=timeline))
    side.append(_Entry(label, snapshot, _size(snapshot, side[-1].snapshot if side else None)))
    while len(side) > 1 and sum(entry.size for entry in side) > BUDGET:
        del side[0]


def _size(snapshot: Snapshot, below: Snapshot | None) -> int:
    """The bytes that an entry adds to the one below it."""
    timeline = snapshot.run.timeline
    known = {id(point.moment) for point in below.run.timeline.checkpoints} if below else set()
    moments = [(below or snapshot).moment, *(m for m, _ in timeline.checkpoints), timeline.head]
    size = sum(added_size(a, b) for a, b in pairwise(moments) if id(b) not in known)
    if snapshot.comparison and not (below and below.comparison is snapshot.comparison):
        runs = (entrant.run for entrant in snapshot.comparison.entrants)
        size += sum(run.timeline.size + run.timeline.history.nbytes for run in runs)
    return size + timeline.history.nbytes
