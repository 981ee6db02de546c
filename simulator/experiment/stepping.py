"""A cursor that moves over the trace of an update, and on to the updates on either side."""

from __future__ import annotations

from collections.abc import Generator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from simulator.arrays import Bools, Ints
from simulator.experiment.pauses import Pause, Reason
from simulator.experiment.run import Run
from simulator.experiment.settings import Stops
from simulator.experiment.trace import Trace
from simulator.experiment.tuning import procedures


class Grain(IntEnum):
    UNIT = 0
    PHASE = 1
    EXAMPLE = 2
    UPDATE = 3
    EPOCH = 4


class Phase(IntEnum):
    PICK = 0
    FORWARD = 1
    ERROR = 2
    OUTPUT_DELTAS = 3
    HIDDEN_DELTAS = 4
    CHANGES = 5
    APPLY = 6


class Step(NamedTuple):
    phase: Phase
    example: int  # in the batch
    layer: int | None = None
    position: int | None = None  # the unit just worked out
    entry: int | None = None  # the weight whose Δw has just been worked out


@dataclass(frozen=True, eq=False)
class Script:
    """The steps of an update in order: each example's passes, then every Δw, then applying them."""

    trace: Trace

    @cached_property
    def passes(self) -> list[Step]:
        structure = self.trace.before.structure
        last = len(structure.sizes) - 1

        def through(phase: Phase, layers: range) -> list[Step]:
            return [Step(phase, 0, n, int(unit)) for n in layers for unit in structure.layer(n)]

        return [
            Step(Phase.PICK, 0),
            *through(Phase.FORWARD, range(1, last + 1)),
            Step(Phase.ERROR, 0),
            *through(Phase.OUTPUT_DELTAS, range(last, last + 1)),
            *through(Phase.HIDDEN_DELTAS, range(last - 1, 0, -1)),
        ]

    @cached_property
    def entry_layers(self) -> Ints:
        structure = self.trace.before.structure
        return structure.layer_of[structure.targets[structure.first_links]]

    @cached_property
    def entries(self) -> Ints:
        """The weights that may change, the output layer's first."""
        before = self.trace.before
        free = np.flatnonzero(before.settings.method.for_kernel(before.structure).trainable)
        return free[np.argsort(-self.entry_layers[free], kind="stable")]

    @cached_property
    def stretches(self) -> Ints:
        """Rows of (example, first, end): the parts of `passes` in the order that they are made.

        A sequence goes forward through all its steps before any delta comes back.
        """
        whole, examples = len(self.passes), np.arange(len(self.trace.rows))
        if not self.trace.before.structure.is_recurrent:
            return np.column_stack(np.broadcast_arrays(examples, 0, whole))
        turn = self.passes.index(Step(Phase.ERROR, 0)) + 1
        parts = []
        for rows in self.trace.sequences:
            parts += [(n, 0, turn) for n in examples[rows]]
            parts += [(n, turn, whole) for n in examples[rows][::-1]]
        return np.array(parts)

    @cached_property
    def _ends(self) -> Ints:
        """The index after each stretch."""
        return np.cumsum(self.stretches[:, 2] - self.stretches[:, 1])

    @property
    def first_change(self) -> int:
        return int(self._ends[-1])

    @property
    def last(self) -> int:
        return self.first_change + len(self.entries)

    def place(self, index: int) -> tuple[int, int]:
        """The example at a step, and how far `passes` has got for it."""
        index = min(index, self.first_change - 1)
        stretch = np.searchsorted(self._ends, index, side="right")
        example, _, end = self.stretches[stretch].tolist()
        return example, end - int(self._ends[stretch]) + index

    def step(self, index: int) -> Step:
        example, place = self.place(index)
        if index < self.first_change:
            return self.passes[place]._replace(example=example)
        if index == self.last:
            return Step(Phase.APPLY, example)
        entry = int(self.entries[index - self.first_change])
        return Step(Phase.CHANGES, example, int(self.entry_layers[entry]), entry=entry)

    def stops(self, grain: Grain) -> Ints:
        """The steps at which a unit, phase, example or update is complete."""
        if grain is Grain.UNIT:
            return np.arange(self.last + 1)
        if grain is not Grain.PHASE:
            return np.append(self._ends[: -1 if grain is Grain.EXAMPLE else 0] - 1, self.last)
        kinds = np.array([step.phase * 1000 + (step.layer or 0) for step in self.passes])
        places, (_, firsts, ends) = _ends_of_runs(kinds), self.stretches.T[:, :, None]
        in_passes = (self._ends[:, None] - ends + places)[(firsts <= places) & (places < ends)]
        in_changes = self.first_change + _ends_of_runs(self.entry_layers[self.entries])
        return np.concatenate([in_passes, in_changes, [self.last]])


def _ends_of_runs(values: Ints) -> Ints:
    return np.flatnonzero(np.diff(values, append=-1))


@dataclass(frozen=True, eq=False)
class Cursor:
    """The run is at `trace.before` until the last step, and there at `trace.after`."""

    script: Script
    index: int
    grain: Grain  # of the step that led here

    @property
    def trace(self) -> Trace:
        return self.script.trace

    @property
    def step(self) -> Step:
        return self.script.step(self.index)

    @property
    def is_applied(self) -> bool:
        return self.index == self.script.last

    def known_units(self) -> tuple[Bools, Bools]:
        """By position: whose output has been worked out for this example, and whose delta."""
        structure, passes = self.trace.before.structure, self.script.passes
        done = self.script.place(self.index)[1] + 1
        outputs, deltas = structure.layer_of < 1, np.zeros(len(structure.ids), dtype=bool)
        for step in passes[:done]:
            if step.position is not None:
                (outputs if step.phase is Phase.FORWARD else deltas)[step.position] = True
        return outputs, deltas

    def known_changes(self) -> Bools:
        """By entry: whose Δw has been worked out."""
        known = np.zeros(len(self.script.entry_layers), dtype=bool)
        known[self.script.entries[: max(self.index + 1 - self.script.first_change, 0)]] = True
        return known


Stepped = tuple[Cursor | None, Pause | None]


def forward(run: Run, cursor: Cursor | None, grain: Grain) -> Generator[float, None, Stepped]:
    """Yields progress, since an epoch can be long."""
    if cursor is None or cursor.is_applied or grain is Grain.EPOCH:
        if not run.is_rewound and procedures.decide(run.moment):
            return None, run.advance(1)
        goal = run.moment.clock.epoch + 1
        by_epoch = grain is Grain.EPOCH and procedures.backpropagates(run.moment)
        while by_epoch and (left := run.moment.updates_until(goal)) > 1:
            if pause := run.advance(left - 1, Stops()):
                return None, pause
            yield run.moment.epochs % 1
        if not procedures.backpropagates(run.moment):
            return None, run.advance(1, Stops())
        cursor = Cursor(Script(Trace(run.moment)), -1, grain)
    stops = cursor.script.stops(grain)
    cursor = replace(cursor, index=int(stops[stops > cursor.index][0]), grain=grain)
    if not cursor.is_applied:
        return cursor, None
    pause = run.advance(1, Stops())
    diverged = pause is not None and pause.reason is Reason.DIVERGED
    return None if diverged or run.timeline.is_edited_at(run.moment.update) else cursor, pause


def backward(run: Run, cursor: Cursor | None, grain: Grain) -> Generator[float, None, Stepped]:
    if grain is Grain.EPOCH:
        if cursor is None or cursor.is_applied or run.moment.clock.position:
            yield from _seek_epoch_start(run)
        return None, None
    if cursor is None:
        cursor = yield from _arrival(run, grain)
        if cursor is None:
            yield from run.seeking(run.moment.update - 1)
            return None, None
    yield from run.seeking(cursor.trace.before.update)
    stops = cursor.script.stops(grain)
    if len(earlier := stops[stops < cursor.index]):
        return replace(cursor, index=int(earlier[-1]), grain=grain), None
    if run.timeline.is_edited_at(run.moment.update):
        return None, None  # the update before belongs to the network as it was before the edit
    return (yield from _arrival(run, grain)), None


def _arrival(run: Run, grain: Grain) -> Generator[float, None, Cursor | None]:
    """A cursor on the last step of the update that led to the present moment."""
    if run.moment.update <= run.timeline.horizon:
        return None
    earlier = replace(run)
    yield from earlier.seeking(run.moment.update - 1)
    if not procedures.backpropagates(earlier.moment):
        return None
    script = Script(Trace(earlier.moment))
    return Cursor(script, script.last, grain)


def _seek_epoch_start(run: Run) -> Generator[float, None, None]:
    """Back to the end of the last epoch that ended before now."""
    yield from run.seeking(run.moment.update - 1)
    while run.moment.clock.position and run.moment.update > run.timeline.horizon:
        # The batch size may have changed within the epoch, but not since the last checkpoint.
        since = max(run.moment.update - run.timeline.base(run.moment.update - 1).update, 1)
        whole_batches = max(run.moment.clock.position // run.moment.batch_size, 1)
        edited = run.timeline.is_edited_at(run.moment.update)
        yield from run.seeking(run.moment.update - (1 if edited else min(since, whole_batches)))
