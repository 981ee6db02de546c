"""Undo and redo. Snapshots are immutable, so undoing an edit is going back to the one before."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from simulator.arrays import Floats
from simulator.experiment.footprint import holdings
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.timeline import MAX_CHECKPOINTS, SEEKABLE, Timeline

BUDGET = 120 * 2**20  # bytes for the present timelines and undo; curves have the rest of 128 MB
MAX_STEPS = 1000
_LOOSE_BYTES = 4 * 2**20  # for an entry's checkpoints that replay could make again
_ENTRY_BYTES, _BYTES_A_CHECKPOINT = 1000, 8


class _Entry(NamedTuple):
    label: str
    snapshot: Snapshot
    size: int = 0  # bytes that it does not share with its neighbour on the side of the present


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

    def make_room(self, present: Snapshot) -> None:
        """Forget the furthest steps until the rest fit beside the present. The nearest are kept."""
        sides, room = (self._past, self._future), BUDGET - timelines_size(present)
        for side in filter(None, sides):
            _measure(side, -1, present)
            if side[-1].size > 2 * _LOOSE_BYTES:
                timeline = side[-1].snapshot.run.timeline
                _shrink_nearest(side, timeline.lightened(_LOOSE_BYTES, SEEKABLE), present)
        excess = sum(entry.size for side in sides for entry in side) - room
        for side in sides:
            while len(side) > 1 and excess > 0:
                excess -= side.pop(0).size
        for side in filter(None, sides):
            if excess > 0 and side[-1].size > room // 2:  # then its own oldest edits have to go
                timeline = side[-1].snapshot.run.timeline
                shorter = timeline.within(max(room // 2, 0), MAX_CHECKPOINTS, forget_edits=True)
                _shrink_nearest(side, shorter, present)


def timelines_size(snapshot: Snapshot) -> int:
    return sum(run.timeline.size for run in _runs(snapshot))


def _runs(snapshot: Snapshot) -> set[Run]:
    entrants = snapshot.comparison.entrants if snapshot.comparison else ()
    return {snapshot.run, *(entrant.run for entrant in entrants)}


def _keep(side: list[_Entry], label: str, snapshot: Snapshot) -> None:
    if side:
        _measure(side, -1, snapshot)
    side.append(_Entry(label, snapshot))
    del side[:-MAX_STEPS]


def _shrink_nearest(side: list[_Entry], timeline: Timeline, present: Snapshot) -> None:
    snapshot = side[-1].snapshot
    if timeline is snapshot.run.timeline or timeline.horizon > snapshot.moment.update:
        return
    snapshot = replace(snapshot, run=replace(snapshot.run, timeline=timeline))
    side[-1] = side[-1]._replace(snapshot=snapshot)
    _measure(side, -1, present)
    if len(side) > 1:
        _measure(side, -2, snapshot)


def _measure(side: list[_Entry], place: int, nearer: Snapshot) -> None:
    side[place] = side[place]._replace(size=_size(side[place].snapshot, nearer))


def _size(snapshot: Snapshot, nearer: Snapshot) -> int:
    """The bytes that would be freed without `snapshot`, given that `nearer` stays."""
    runs = _runs(snapshot) - _runs(nearer)
    kept = {moment for run in _runs(nearer) for moment in _moments(run)}
    own = {moment for run in runs for moment in _moments(run)} - kept
    parts = {id(part): size for moment in own for part, size in holdings(moment, nearer.moment)}
    parts |= {id(curve): curve.nbytes for curve in _curves(snapshot)}
    for part in (*(part for part, _ in holdings(nearer.moment)), *_curves(nearer)):
        parts.pop(id(part), None)
    lists = sum(len(run.timeline.checkpoints) + len(run.timeline.marks) for run in runs)
    return sum(parts.values()) + _ENTRY_BYTES + _BYTES_A_CHECKPOINT * lists


def _moments(run: Run) -> Iterator[Moment]:
    yield from (run.moment, run.timeline.head)
    yield from (point.moment for point in run.timeline.checkpoints)


def _curves(snapshot: Snapshot) -> Iterator[Floats]:
    yield from (run.timeline.history for run in _runs(snapshot))
    yield from (ghost.history for ghost in snapshot.ghosts)
