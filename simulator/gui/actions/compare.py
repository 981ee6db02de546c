"""The Compare menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from simulator.experiment.experiment import Experiment
from simulator.gui.actions.record import SEPARATOR, Action, Entry
from simulator.gui.focus import Frame
from simulator.gui.panels.studies import RaceDialog, SeedsDialog, SweepDialog
from simulator.gui.panels.study_dialog import StudyDialog, close_dialogs

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _ask(kind: type[StudyDialog], window: Window) -> None:
    close_dialogs(window)
    if window.lab.frame:
        kind(window).show()


def _open_next(window: Window, step: int) -> None:
    def do(experiment: Experiment) -> None:
        comparison, entrant = experiment.snapshot.comparison, experiment.snapshot.entrant
        if comparison:
            number = 0 if entrant is None else entrant + step
            experiment.select_entrant(number % len(comparison.entrants))

    window.lab.send(do)


def _end(window: Window) -> None:
    window.lab.play(False)
    window.lab.send(lambda experiment: experiment.end_comparison())


def _compares(frame: Frame) -> bool:
    return frame.snapshot.comparison is not None


MENU: list[Entry] = [
    Action("race", "Race variants…", partial(_ask, RaceDialog)),
    Action("seeds", "Many seeds…", partial(_ask, SeedsDialog)),
    Action("sweep", "Sweep a setting…", partial(_ask, SweepDialog)),
    SEPARATOR,
    Action(
        "next-run", "Open the next run", partial(_open_next, step=1), ("Ctrl+]",), enabled=_compares
    ),
    Action(
        "previous-run",
        "Open the previous run",
        partial(_open_next, step=-1),
        ("Ctrl+[",),
        enabled=_compares,
    ),
    SEPARATOR,
    Action("end-comparison", "End comparison", _end, enabled=_compares),
]
