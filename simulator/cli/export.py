"""`perceptron-lab export`."""

from argparse import Namespace
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import NamedTuple

from simulator.cli import console, work
from simulator.errors import InputError
from simulator.experiment.experiment import Experiment
from simulator.experiment.pauses import Pause, Reason
from simulator.experiment.snapshot import Snapshot


class Format(NamedTuple):
    write: Callable[[Snapshot, Namespace], None]  # imports what it needs when it is called
    pictured: bool = False  # a lesson opens as the window would show it, and not as `train` has it


def _picture(snapshot: Snapshot, options: Namespace) -> None:
    from simulator.gui.capture import export_view

    export_view(snapshot, options.view or "window", options.to, options.size)


FORMATS = {
    ".png": Format(_picture, pictured=True),
    ".svg": Format(_picture, pictured=True),
    ".pdf": Format(_picture, pictured=True),
}


def run(options: Namespace) -> int:
    kind = FORMATS.get(options.to.suffix.lower())
    if kind is None:
        raise InputError(
            f"The ending of {options.to} picks the format. Use one of {', '.join(FORMATS)}."
        )
    work.require_writable(options.to, options)
    snapshot = work.open_work(options, guided=kind.pictured)
    if options.epochs:
        snapshot, pause = _trained(snapshot, options)
        if pause and pause.reason is Reason.DIVERGED:
            console.say(pause.message, f"{options.to} was not written.")
            return console.FAILED
    kind.write(snapshot, options)
    return console.SUCCESS


def _trained(snapshot: Snapshot, options: Namespace) -> tuple[Snapshot, Pause | None]:
    if snapshot.comparison and snapshot.is_comparing:
        experiment = Experiment(snapshot)
        pause = experiment.advance_comparison(snapshot.comparison.epochs + options.epochs)
        return experiment.snapshot, pause
    trained = copy(snapshot.run)
    pause = work.train(trained, options)
    return replace(snapshot, run=trained, entrant=None, cursor=None), pause
