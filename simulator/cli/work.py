"""What the window, `train` and `export` share: opening the work that the options describe."""

import difflib
import os
from argparse import Namespace
from pathlib import Path
from typing import Any

from simulator.cli import console
from simulator.cli.arguments import COMMANDS, FLAGS
from simulator.data.reader import read_table
from simulator.errors import InputError
from simulator.experiment import sources
from simulator.experiment.pauses import Pause
from simulator.experiment.run import Run
from simulator.experiment.settings import SPECS, read_values
from simulator.experiment.settings.data import DATA_SETS
from simulator.experiment.settings.declare import Effect
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.tables import tunes
from simulator.notation import significant


def open_work(options: Namespace, guided: bool = False) -> Snapshot:
    given, table = _settings(options), None
    if options.file and not options.file.exists():
        near = difflib.get_close_matches(str(options.file), COMMANDS, n=1)
        way_out = f"Did you mean the command '{near[0]}'?" if near else "Check the name."
        raise InputError(f"There is no file {options.file}. {way_out}")
    if options.data in DATA_SETS and not Path(options.data).is_file():
        given["data"] = options.data
    elif options.data is not None:
        table = read_table(options.data)
    test = read_table(options.test) if options.test else None
    opened = sources.Source(options.file, options.lesson, table, test, given).open(guided)
    console.say(*opened.notices)
    return opened.snapshot


def epochs_to_run(options: Namespace) -> int | None:
    """None leaves it to the run's own rule, or to the procedure whose phases `--epochs` caps."""
    return None if tunes(_typed(options)) and options.epochs else options.epochs


def train(run: Run, options: Namespace) -> Pause:
    def status() -> str:
        moment = run.moment
        return f"Epoch {moment.clock.epoch:,}: lowest error {significant(moment.record.error)}"

    epochs = epochs_to_run(options)
    if epochs and (idle := typed_stops(options)):
        console.say(f"--epochs runs exactly that many, so {', '.join(idle)} has no effect.")
    with console.progress(status):
        return run.train(epochs)


def typed_stops(options: Namespace) -> list[str]:
    return [key for key in _typed(options) if SPECS[key].effect is Effect.PAUSE]


def require_writable(path: Path, options: Namespace) -> None:
    """Asked before training, so that none is wasted."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"Cannot write {path}: its folder is missing or read-only.")
    if path.resolve() in [Path(table).resolve() for table in (options.data, options.test) if table]:
        raise InputError(f"Writing {path} would replace the table. Choose another name.")


def _typed(options: Namespace) -> dict[str, str]:
    flags = {key: getattr(options, key) for key in FLAGS}
    return dict(options.set) | {key: text for key, text in flags.items() if text is not None}


def _settings(options: Namespace) -> dict[str, Any]:
    cap = {"phase_epochs": options.epochs} if tunes(_typed(options)) and options.epochs else {}
    return read_values(_typed(options) | cap)
