"""Making a previewed table the window's work."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from simulator.data.dataset import Dataset
from simulator.data.table import Tables
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.settings.data import ENCODE, FORECAST
from simulator.gui.importing.choices import Choices, choices_of
from simulator.gui.importing.plan import Plan
from simulator.gui.lab import Lab
from simulator.gui.panels.transport import notch_of, pace_at

if TYPE_CHECKING:
    from simulator.gui.window import Window

_SECONDS = 12  # that training should take
_PATIENCES = 3  # that it usually lasts before it stops early
_SLOWEST = 5  # updates a second
_ROWS_LOOKED_AT = 200


def _keeps_network(present: Moment | None, choices: Choices) -> bool:
    """Encoding and forecasting have defaults of their own."""
    tasks = {choices.task, present.settings.task} if present else set()
    return len(tasks) == 1 or (bool(tasks) and not tasks & {ENCODE, FORECAST})


def carried_over(present: Moment | None, choices: Choices) -> dict[str, float]:
    """The settings that decide which rows the preview counts."""
    if present is None or not _keeps_network(present, choices):
        return {}
    keys = ("validation", "seed", "gap_markers")
    return {key: getattr(present.settings, key) for key in keys}


def adopt(
    window: Window,
    plan: Plan,
    choices: Choices,
    present: Moment | None,
    close_previews: Callable[[], object],
) -> None:
    """A second look at the present table changes only what was changed, and can be undone.

    The preview stays until the table is in, in case the question about unsaved work is cancelled.
    """
    assert window.lab.frame
    moment, planned = window.lab.frame.moment, plan.snapshot.moment.data.origin
    assert planned
    origin = moment.data.origin
    if origin and origin.table is planned.table and _keeps_network(present, choices):
        before = choices_of(moment)._asdict()
        changed = {key: new for key, new in choices._asdict().items() if new != before[key]}
        if changed or origin.test is not planned.test:
            _change(window, plan, Tables(planned.table, planned.test), changed)
        close_previews()
        return

    def opened() -> None:
        window.files.start_afresh()
        _set_pace(window, plan.snapshot.run)
        _set_axes(window.lab, plan.snapshot.moment.data)
        window.lab.say(f"{plan.summary}. Press Space to train.")
        close_previews()

    window.files.replace_work(planned.table.name, lambda: plan.snapshot, opened)


def _change(window: Window, plan: Plan, tables: Tables, values: dict[str, object]) -> None:
    lab = window.lab
    lab.send(
        lambda experiment: experiment.change(tables, **values),
        then=lambda: lab.say(f"{plan.summary}. {plan.detail}."),
    )
    lab.edited.emit()


def _set_pace(window: Window, run: Run) -> None:
    frame = window.lab.frame
    window.keeps_pace = bool(frame and frame.snapshot.place)  # the lesson has yet to be left
    updates = run.moment.updates_until(_PATIENCES * run.stops.patience)
    window.lab.worker.set_pace(pace_at(notch_of(max(updates / _SECONDS, _SLOWEST))))


def _set_axes(lab: Lab, data: Dataset) -> None:
    """The first two inputs, unless most rows would hide each other there, as categories do."""
    pairs = data.points[:_ROWS_LOOKED_AT, :2]
    are_apart = 2 * len(np.unique(pairs, axis=0)) > len(pairs)
    axes = (0, 1) if are_apart or len(data.axes) <= 2 else None

    def look_again(_: object) -> None:
        if not lab.is_busy:
            lab.advanced.disconnect(look_again)
            lab.look(axes=axes)

    lab.look(axes=axes)
    if lab.is_busy:  # leaving a lesson, which is yet to come, resets the focus
        lab.advanced.connect(look_again)
