"""`perceptron-lab` with no command."""

import gc
from argparse import Namespace
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from simulator.cli.arguments import FLAGS

if TYPE_CHECKING:
    from simulator.experiment.snapshot import Snapshot

_SOURCES = ("file", "lesson", "data", "test", "epochs", "set", *FLAGS)


def run(options: Namespace) -> int:
    # Bad input is refused before Qt is loaded, and a bare launch loads nothing ahead of the window.
    asked = any(getattr(options, name) not in (None, "", []) for name in _SOURCES)
    snapshot = _opened(options) if asked else None
    gc.disable()  # loading makes no garbage, and `launch` has it collected on a timer
    from simulator.gui.app import launch

    return launch(snapshot, options.file, options.run)


def _opened(options: Namespace) -> "Snapshot":
    """`--epochs` becomes the condition on which training pauses, beside any given with `--set`."""
    from simulator.cli import work
    from simulator.experiment.settings import Stops

    snapshot, epochs = work.open_work(options, guided=True), work.epochs_to_run(options)
    if not epochs:
        return snapshot
    limited = copy(snapshot.run)
    typed = {key: getattr(limited.stops, key) for key in work.typed_stops(options)}
    limited.stops = replace(Stops(**typed), stop_epoch=snapshot.moment.clock.epoch + epochs)
    return replace(snapshot, run=limited)
