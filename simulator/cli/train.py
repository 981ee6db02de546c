"""`perceptron-lab train`."""

import math
from argparse import Namespace
from copy import copy
from typing import Any

from simulator.cli import console, work
from simulator.experiment import storage
from simulator.experiment.lessons.handout import as_work
from simulator.experiment.pauses import Reason
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.summary import PARTS, summarise
from simulator.notation import counted, percent, significant

_COUNTS = {
    "epochs": "epoch",
    "updates": "update",
    "hidden_units": "hidden unit",
    "links": "link",
    "weights": "weight",
}


def run(options: Namespace) -> int:
    if options.save:
        work.require_writable(options.save, options)
    opened = work.open_work(options)
    trained = copy(opened.run)
    pause = work.train(trained, options)
    diverged = pause.reason is Reason.DIVERGED
    console.say(pause.message)
    if options.save and diverged:
        console.say(f"{options.save} was not written.")
    elif options.save:
        storage.save(as_work(Snapshot(trained, opened.ghosts, place=opened.place)), options.save)
    summary = summarise(trained.moment, pause.reason.value)
    (console.print_json if options.json else _print_summary)(summary)
    return console.FAILED if diverged else console.SUCCESS


def _print_summary(summary: dict[str, Any]) -> None:
    print(", ".join(counted(summary[key], noun) for key, noun in _COUNTS.items()))
    names = ("error", "rmse" if "rmse" in summary["train"] else "accuracy")
    rows = [
        [part, *(_shown(name, summary[part][name]) for name in names)]
        for part in PARTS
        if summary[part]
    ]
    console.print_columns([["", *names], *rows])


def _shown(name: str, value: float | None) -> str:
    return (percent if name == "accuracy" else significant)(math.nan if value is None else value)
