"""Draws the manual's pictures with the program's own export: python -m docs.make_pictures"""

from copy import copy
from dataclasses import replace
from pathlib import Path

from PIL import Image

from simulator.experiment.experiment import Experiment
from simulator.experiment.sources import Source
from simulator.experiment.stepping import Grain
from simulator.gui.capture import export_view

FOLDER = Path(__file__).parent / "pictures"
SIZE = (1600, 900)
PICTURES = {
    "window": "playground",
    "cascade": "cascade-correlation",
    "step": "backprop",
    "digits": "zip-codes:net5",
    "forecast": "time-delay",
    "recurrent": "recurrent",
}


def scene(name, lesson):
    snapshot = Source(lesson=lesson).open(guided=True).snapshot
    if name != "step":
        run = copy(snapshot.run)
        run.train()
        return replace(snapshot, run=run, comparison=None, entrant=None)
    lesson = snapshot.place.lesson
    step = next(n for n in range(len(lesson.steps)) if "step" in (lesson.scene("", n).views or ()))
    experiment = Experiment(snapshot)
    list(experiment.go_to(snapshot.place._replace(step=step)))
    cursor = None
    while cursor is None or cursor.step.entry is None or cursor.step.layer > 1:
        list(experiment.step(Grain.UNIT))
        cursor = experiment.snapshot.cursor
    return experiment.snapshot


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, lesson in PICTURES.items():
        path = FOLDER / f"{name}.png"
        export_view(scene(name, lesson), "window", path, SIZE)
        Image.open(path).convert("RGB").save(path, optimize=True)
