"""The Run menu."""

from __future__ import annotations

import sys
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QInputDialog

from simulator.experiment import changes, edits
from simulator.experiment.stepping import Grain
from simulator.gui.actions.record import SEPARATOR, Action, Entry
from simulator.gui.focus import Frame
from simulator.gui.panels.transport import notch_of, pace_at
from simulator.gui.worker import FLAT_OUT

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _toggle(window: Window, walk: bool = False) -> None:
    lab = window.lab
    if walk:
        window.show_steps()
    lab.play(not lab.is_playing, lab.focus.grain if walk else None)


def _step(window: Window, grain: Grain | None = None, back: bool = False) -> None:
    """While the class is being asked, a step forward first reveals the answer."""
    lab = window.lab
    if lab.frame and lab.frame.cursor and lab.frame.hides_result and not back and not lab.is_busy:
        lab.reveal()
        return
    grain = lab.focus.grain if grain is None else grain
    if grain < Grain.EXAMPLE:
        window.show_steps()
    lab.step(grain, back)


def _change_speed(window: Window, notches: int) -> None:
    if window.lab.frame:
        window.lab.worker.set_pace(pace_at(notch_of(window.lab.frame.status.pace) + notches))


def _ask_for_update(window: Window) -> None:
    assert window.lab.frame
    timeline = window.lab.frame.snapshot.run.timeline
    window.lab.play(False)
    dialog = QInputDialog(window)
    dialog.setWindowTitle("Go to an update")
    dialog.setLabelText(f"Update, from {timeline.horizon:,} to {timeline.head.update:,}:")
    dialog.setInputMode(QInputDialog.InputMode.DoubleInput)  # a run outgrows 32 bits
    dialog.setDoubleDecimals(0)
    dialog.setDoubleRange(timeline.horizon, timeline.head.update)
    dialog.setDoubleValue(window.lab.frame.moment.update)
    dialog.doubleValueSelected.connect(lambda update: window.lab.seek(int(update)))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _grain(grain: Grain) -> Action:
    return Action(
        f"by-{grain.name.lower()}",
        f"Step by {grain.name.lower()}",
        lambda w: w.lab.look(grain=grain),
        (str(grain + 1),),
        checked=lambda w: w.lab.focus.grain is grain,
    )


def _has_past(frame: Frame) -> bool:
    return frame.moment.update > frame.snapshot.run.timeline.horizon or frame.cursor is not None


def _return_to_best(window: Window) -> None:
    if window.lab.frame:
        window.lab.seek(window.lab.frame.moment.record.update)


MENU: list[Entry] = [
    Action("run", "Run or pause", _toggle, ("Space",), "run"),
    Action(
        "reset",
        "Reset",
        lambda w: w.lab.edit(edits.reset),
        ("R",),
        "reset",
        "Back to the same first weights",
    ),
    Action(
        "new-weights",
        "New weights",
        lambda w: w.lab.edit(changes.new_weights),
        ("N",),
        "dice",
        "Start again from other random weights",
    ),
    SEPARATOR,
    Action("step", "Step", _step, ("Right",), "step"),
    Action(
        "step-back",
        "Step back",
        partial(_step, back=True),
        ("Left",),
        "step-back",
        enabled=_has_past,
    ),
    Action("step-epoch", "Step an epoch", partial(_step, grain=Grain.EPOCH), ("Shift+Right",)),
    Action(
        "step-epoch-back",
        "Step an epoch back",
        partial(_step, grain=Grain.EPOCH, back=True),
        ("Shift+Left",),
        enabled=_has_past,
    ),
    Action(
        "walk",
        "Play the steps slowly",
        partial(_toggle, walk=True),
        ("Shift+Space",),
        "walk",
        checked=lambda w: bool(w.lab.frame and w.lab.frame.status.walking),
    ),
    *map(_grain, Grain),
    SEPARATOR,
    Action("faster", "Faster", partial(_change_speed, notches=3), ("]",)),
    Action("slower", "Slower", partial(_change_speed, notches=-3), ("[",)),
    Action("flat-out", "Flat out", lambda w: w.lab.worker.set_pace(FLAT_OUT), ("0",)),
    SEPARATOR,
    Action("rewind", "Go to the start", lambda w: w.lab.seek(0), ("Home",), enabled=_has_past),
    Action(
        "head",
        "Go to the end",
        lambda w: w.lab.seek(sys.maxsize),
        ("End",),
        enabled=lambda f: f.snapshot.run.is_rewound,
    ),
    Action("go-to", "Go to an update…", _ask_for_update, ("Ctrl+G",)),
    Action(
        "best",
        "Go to the lowest validation error",
        _return_to_best,
        ("B",),
        enabled=lambda f: f.moment.has_validation and f.moment.record.update < f.moment.update,
    ),
]
