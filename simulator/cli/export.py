"""`perceptron-lab export`."""

from argparse import Namespace
from copy import copy
from dataclasses import replace

from simulator.cli import console, work
from simulator.errors import InputError
from simulator.experiment.experiment import Experiment
from simulator.experiment.pauses import Pause, Reason
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage.atomic import write_whole
from simulator.export.results import RESULTS, Result

PICTURES = (".png", ".svg", ".pdf", ".gif")


def run(options: Namespace) -> int:
    result = _result(options)
    work.require_writable(options.to, options)
    # For a picture a lesson opens as the window would show it, and not as `train` has it.
    snapshot = work.open_work(options, guided=result is None)
    if options.view == "compare" and options.lesson:
        snapshot = _with_lessons_comparison(snapshot)
    if options.epochs:
        snapshot, pause = _trained(snapshot, options)
        if pause and pause.reason is Reason.DIVERGED:
            console.say(pause.message, f"{options.to} was not written.")
            return console.FAILED
    if result:
        write_whole(options.to, result.pieces(snapshot.run))
    else:
        from simulator.gui.capture import export_view

        export_view(snapshot, options.view or "window", options.to, options.size)
    return console.SUCCESS


def _result(options: Namespace) -> Result | None:
    """None for a picture."""
    ending = options.to.suffix.lower()
    if ending in PICTURES:
        return None
    offered = {result.name: result for result in RESULTS if result.ending == ending}
    if not offered:
        endings = ", ".join(dict.fromkeys([*PICTURES, *(result.ending for result in RESULTS)]))
        raise InputError(f"The ending of {options.to} picks the format. Use one of {endings}.")
    if options.size:
        raise InputError(f"--size is for pictures. Leave it out for a {ending} file.")
    name = options.view or next(iter(offered))
    if name not in offered:
        views = " or ".join(f"--view {name}" for name in offered)
        raise InputError(f"A {ending} file cannot hold '{name}'. Use {views}.")
    return offered[name]


def _with_lessons_comparison(snapshot: Snapshot) -> Snapshot:
    """A lesson opens at its first step, and its race or sweep may come in a later one."""
    if (place := snapshot.place) is None or snapshot.comparison:
        return snapshot
    experiment, first = Experiment(snapshot), place.scene.settings
    for number, step in enumerate(place.lesson.steps):
        scene = place.lesson.scene(step.variant or place.variant, number)
        if scene.compare:
            experiment.change(**{k: v for k, v in scene.settings.items() if v != first.get(k)})
            experiment.compare(scene.compare)
            break
    return experiment.snapshot


def _trained(snapshot: Snapshot, options: Namespace) -> tuple[Snapshot, Pause | None]:
    if snapshot.comparison and snapshot.is_comparing:
        experiment = Experiment(snapshot)
        pause = experiment.advance_comparison(snapshot.comparison.epochs + options.epochs)
        return experiment.snapshot, pause
    trained = copy(snapshot.run)
    pause = work.train(trained, options)
    return replace(snapshot, run=trained, entrant=None, cursor=None), pause
