"""All the work in one window: the selected run, the runs it is compared with, and undo."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator
from copy import copy
from dataclasses import replace
from typing import Any

from simulator.data.table import Tables
from simulator.experiment import stepping
from simulator.experiment.comparison import Comparison, Study
from simulator.experiment.edits import Edit
from simulator.experiment.lessons.captures import restore
from simulator.experiment.lessons.staging import stage
from simulator.experiment.pauses import Pause, Reason
from simulator.experiment.run import Run
from simulator.experiment.settings import SPECS
from simulator.experiment.snapshot import Ghost, Place, Snapshot
from simulator.experiment.stepping import Cursor, Grain
from simulator.experiment.tuning.procedures import backpropagates
from simulator.experiment.undo import UndoStack, timelines_size

MAX_GHOSTS = 4
_GROWTH = 2**21  # bytes that the timelines may grow by before undo is asked to make room


class Experiment:
    """Long commands are generators of their progress, and change nothing until they finish."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.undo_stack = UndoStack()
        self.notice = ""  # what the last edit had to say
        self.pause: Pause | None = None  # why the last step or stretch ended early
        self._measured = (0, 0)  # the timelines' size and the horizon when undo last made room

    def _set(self, **changes: Any) -> None:
        self.snapshot = replace(self.snapshot, **changes)
        if self._extent() != self._measured:
            self._show(self.snapshot)

    def _extent(self) -> tuple[int, int]:
        return timelines_size(self.snapshot) // _GROWTH, self.snapshot.run.timeline.horizon

    def _show(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.undo_stack.make_room(snapshot)
        self._measured = self._extent()

    def advance(self, updates: int) -> Pause | None:
        run = copy(self.snapshot.run)
        pause = run.advance(updates)
        self._keep_decision(pause)
        self._set(run=run, cursor=None)
        return pause

    def _keep_decision(self, pause: Pause | None) -> None:
        """What a procedure decides can be undone like any edit."""
        if pause and pause.reason in (Reason.DECISION, Reason.TUNED):
            self.undo_stack.push(pause.message, self.snapshot)

    def edit(self, make: Callable[[Run], Edit | None], gesture: object = None) -> None:
        """`make` applies an edit to the run it is given. Edits of one gesture undo together."""
        before, run = self.snapshot, copy(self.snapshot.run)
        done = make(run)
        if done is None:
            self.notice = ""
            if run.stops != before.run.stops:
                self.undo_stack.push("Pause condition", before, gesture)
                self._set(run=run)
            return
        self.undo_stack.push(done.label, before, gesture)
        self.notice, ghosts, comparison = done.notice, before.ghosts, before.comparison
        left = before.run.timeline
        drops_future = run.moment.update < left.head.update
        if done.restarts and run.moment.data.name != before.moment.data.name:
            ghosts, comparison = (), None
        elif drops_future and len(left.history) > 1:
            ghosts = (*ghosts[1 - MAX_GHOSTS :], Ghost(done.label, left.history))
        cursor = _carried_over(before.cursor, run)
        after = replace(before, run=run, ghosts=ghosts, comparison=comparison, cursor=cursor)
        self._show(replace(after, entrant=None))

    def change(self, tables: Tables | None = None, /, **values: Any) -> None:
        self.edit(lambda run: run.change(tables, **values))

    def replace_all(self, label: str, snapshot: Snapshot) -> None:
        self.undo_stack.push(label, self.snapshot)
        self._show(snapshot)

    def undo(self) -> None:
        self._show(self.undo_stack.undo(self.snapshot))

    def redo(self) -> None:
        self._show(self.undo_stack.redo(self.snapshot))

    def clear_ghosts(self) -> None:
        self.replace_all("Clear old curves", replace(self.snapshot, ghosts=()))

    def seek(self, update: int) -> Iterator[float]:
        run = copy(self.snapshot.run)
        yield from run.seeking(update)
        self._set(run=run, cursor=None)

    def step(self, grain: Grain, back: bool = False) -> Iterator[float]:
        run, move = copy(self.snapshot.run), stepping.backward if back else stepping.forward
        cursor, self.pause = yield from move(run, self.snapshot.cursor, grain)
        self._keep_decision(self.pause)
        self._set(run=run, cursor=cursor)

    def compare(self, study: Study) -> None:
        label = f"Sweep {SPECS[study.sweep].title}" if study.sweep in SPECS else "Compare"
        self.replace_all(label, _comparing(self.snapshot, study))

    def advance_comparison(
        self, epoch: float = math.inf, seconds: float = math.inf
    ) -> Pause | None:
        comparison, entrant = self.snapshot.comparison, self.snapshot.entrant
        if comparison is None or entrant is None:
            return None
        comparison = comparison.advanced(epoch, seconds)
        self._set(comparison=comparison, run=comparison.entrants[entrant].run, cursor=None)
        return Pause(Reason.EPOCHS, "Every run has finished.") if comparison.is_finished else None

    def select_entrant(self, entrant: int) -> None:
        """Show one of the comparison's runs in every view."""
        before = self.snapshot
        if before.comparison and 0 <= entrant < len(before.comparison.entrants):
            if before.entrant is None:
                self.undo_stack.push("Open a compared run", before)
            self._set(run=before.comparison.entrants[entrant].run, entrant=entrant, cursor=None)

    def end_comparison(self) -> None:
        self.replace_all("End comparison", replace(self.snapshot, comparison=None, entrant=None))

    def turn_page(self, direction: int) -> Iterator[float]:
        if place := self.snapshot.place and self.snapshot.place.neighbour(direction):
            yield from self.go_to(place)

    def go_to(self, place: Place) -> Iterator[float]:
        """The next step keeps the run if it sets up the same scene. Any other starts afresh."""
        here = self.snapshot.place
        onward = here and here.lesson is place.lesson and (here.step or 0) < (place.step or 0)
        if not (here and onward and here.scene.leads_to(place.scene)):
            self.replace_all(f"Open {place.lesson.title}", (yield from opening(place)))
            return
        scene, run, cursor = place.scene, self.snapshot.run, self.snapshot.cursor
        if scene.trained != here.scene.trained and run.moment.clock.epoch < (scene.trained or 0):
            run, cursor = copy(run), None
            yield from _training(run, scene.trained or 0)
        if scene.worked != here.scene.worked:
            cursor = _worked(run, cursor, scene.worked)
        self._set(place=place, run=run, cursor=cursor)


def opening(
    place: Place, tables: Tables | None = None, /, **overrides: Any
) -> Generator[float, None, Snapshot]:
    """A lesson's scene, yielding progress while it trains as far as the scene opens."""
    scene = place.scene
    if scene.captured:
        snapshot = replace(restore(scene.captured), place=place)
    else:
        run = stage(scene, tables, **overrides)
        yield from _training(run, scene.trained or 0)
        snapshot = Snapshot(run, place=place)
        snapshot = _comparing(snapshot, scene.compare) if scene.compare else snapshot
    return replace(snapshot, cursor=_worked(snapshot.run, None, scene.worked))


def _training(run: Run, epoch: int) -> Iterator[float]:
    while run.moment.clock.epoch < epoch:
        pause = run.advance(run.moment.updates_until(epoch))
        if pause and pause.reason is not Reason.DECISION:
            break
        yield run.moment.epochs / epoch


def _worked(run: Run, cursor: Cursor | None, steps: int | None) -> Cursor | None:
    """At least so far into the update, short of applying it."""
    is_further = cursor and (cursor.is_applied or cursor.index + 1 >= (steps or 0))
    if not steps or is_further or not backpropagates(run.moment):
        return cursor
    script = stepping.Script(stepping.Trace(run.moment))
    return Cursor(script, min(steps, script.last) - 1, Grain.UNIT)


def _comparing(snapshot: Snapshot, study: Study) -> Snapshot:
    comparison = Comparison.start(snapshot.run, study)
    return Snapshot(comparison.entrants[0].run, (), comparison, 0, snapshot.place)


def _carried_over(cursor: Cursor | None, run: Run) -> Cursor | None:
    """A weight or a rate typed in mid-update keeps the cursor's place, with the new numbers."""
    if cursor is None or cursor.is_applied or cursor.trace.before.update != run.moment.update:
        return None
    script = stepping.Script(stepping.Trace(run.moment))
    same_steps = script.passes == cursor.script.passes and script.last == cursor.script.last
    return replace(cursor, script=script) if same_steps else None
