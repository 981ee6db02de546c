"""Every feature through the API, the command line and the window, at two sizes.

    xvfb-run -s "-screen 0 1600x900x24" python -m tests.benchmarks.features [work] [views]

The usual size is a table of 1,300 rows, 9 inputs and 3 classes with 11 hidden units. The large one
has ten times the rows and ten times the units, so a hundred times the work in an epoch.
"""

import gc
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from simulator.api import Lab
from simulator.engine.method import RULES
from simulator.experiment import storage
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.sources import Source
from simulator.export.results import RESULTS
from simulator.gui import importing
from simulator.gui.app import open_window
from simulator.gui.capture import commands
from simulator.gui.capture.progress import Progress
from simulator.gui.importing.predictor import Predictor
from simulator.gui.importing.preview import Preview
from simulator.gui.views import VIEWS
from simulator.gui.worker import FLAT_OUT
from tests.benchmarks.stalls import watch

SIZES = {"usual": (1300, 11), "large": (13_000, 110)}
EPOCHS = 20
PROCEDURES = [("prune", name) for name in ("magnitude", "obd", "obs")]
PROCEDURES += [("grow", name) for name in ("dnc", "cascade")]


def write_table(path, rows):
    random = np.random.default_rng(5)
    inputs = random.normal(size=(rows, 9))
    scores = np.tanh(inputs @ random.normal(size=(9, 5))) @ random.normal(size=(5, 3))
    lines = (
        ",".join([*(f"{v:.5f}" for v in row), "abc"[best]])
        for row, best in zip(inputs, scores.argmax(axis=1), strict=True)
    )
    path.write_text("\n".join([",".join([*"pqrstuvwx", "kind"]), *lines]))
    return path


def timed(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def command(*arguments):
    words = [sys.executable, "-m", "simulator", *map(str, arguments)]
    return timed(lambda: subprocess.run(words, check=True, capture_output=True))


class Bench:
    """A table, a trained network on it, and a window."""

    def __init__(self, folder, rows, hidden):
        self.folder, self.table = folder, write_table(folder / "table.csv", rows)
        self.saved, self.hidden = folder / "trained.plab", hidden
        self.lab = Lab.from_table(self.table, hidden=hidden)
        self.lab.train(EPOCHS)
        self.lab.save(self.saved)
        self.window = shown(storage.load(self.saved))

    def until_done(self, start):
        def is_done():
            dialogs = self.window.findChildren(Preview) + self.window.findChildren(Predictor)
            is_busy = any(dialog.isVisible() and dialog.is_busy for dialog in dialogs)
            return (
                self.window.lab.is_settled
                and not is_busy
                and not self.window.findChildren(Progress)
            )

        return watch(start, is_done, 0.02)

    def training(self, options, epochs=None):
        settings = {"hidden": self.hidden, **options}
        flags = [word for key, value in settings.items() for word in (f"--{key}", value)]
        lab = Lab.from_table(self.table, **settings)
        if epochs:
            lab.change(stop_epoch=epochs, early_stopping=False)
        first = Snapshot(lab.run)
        api = timed(lambda: Lab.from_table(self.table, **settings).train(epochs))
        line = command("train", "--data", self.table, *flags, *["--epochs", epochs] * bool(epochs))
        self.put(first)
        return api, line, self.until_done(lambda: self.window.lab.play(True))

    def put(self, snapshot):
        self.until_done(lambda: self.window.lab.send(lambda e: e.replace_all("", snapshot)))
        self.window.files.start_afresh()

    def exporting(self, name, begin, *flags):
        path = self.folder / name
        self.window.files.ask = lambda title, kinds, chosen, name: chosen(path)
        return None, command("export", self.saved, "--to", path, *flags), self.until_done(begin)

    def features(self):
        window, lab, other = self.window, self.lab, self.folder / "other.plab"
        for rule in RULES:
            yield f"{EPOCHS} epochs of `{rule}`", self.training({"rule": rule}, EPOCHS)
        for key, name in PROCEDURES:
            yield f"`--{key} {name}`", self.training({key: name})
        self.put(storage.load(self.saved))
        yield (
            "Save",
            (
                timed(lambda: lab.save(other)),
                None,
                self.until_done(lambda: window.files.save_to(other)),
            ),
        )
        yield (
            "Open",
            (
                timed(lambda: Lab.load(other)),
                command("train", other, "--epochs", 0),
                self.until_done(lambda: window.files.open(other)),
            ),
        )
        importing.show_predictor(window)
        predictor = window.findChild(Predictor)
        supply = importing.Supply(self.table.name, self.table)
        yield (
            "Predict",
            (
                timed(lambda: lab.predict(self.table)),
                command("predict", other, self.table),
                self.until_done(lambda: predictor._take(supply)),
            ),
        )
        predictor.reject()
        for result in RESULTS:
            name, view = (
                result.name + result.ending,
                ["--view", result.name] * (result.ending == ".csv"),
            )
            yield (
                f"Export {name}",
                self.exporting(name, partial(commands.save_result, window, result), *view),
            )
        for ending in ("png", "svg", "pdf", "gif"):
            name = f"network.{ending}"
            yield (
                f"Export {name}",
                self.exporting(
                    name, partial(commands.save_picture, window, "network"), "--view", "network"
                ),
            )
        update = lab.run.moment.update * 4 // 7
        yield (
            "Seek",
            (
                timed(lambda: lab.rewind(update)),
                None,
                self.until_done(lambda: window.lab.seek(update)),
            ),
        )
        window.files.start_afresh()
        yield (
            "Import",
            (
                timed(lambda: Lab.from_table(self.table)),
                command("inspect", self.table),
                self.until_done(lambda: window.files.open(self.table)),
            ),
        )


def shown(snapshot):
    window = open_window(snapshot)
    window.setGeometry(0, 0, 1600, 900)
    watch(until=lambda: window.lab.is_settled, seconds=0.3)
    return window


def time_work(size):
    print(
        f"\n| {size} | API, s | Command, s | Window, s | Longest stall, ms |\n|---|--:|--:|--:|--:|"
    )
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), *SIZES[size])
        for name, (*others, window) in bench.features():
            times = " | ".join("–" if t is None else f"{t:.2f}" for t in (*others, window.seconds))
            print(f"| {name} | {times} | {window.stall:.0f} ({window.own_stall:.0f}) |", flush=True)
        bench.window.leave()


def scenes(scale):
    """Enough of them that every view applies to one."""
    yield {"data": "moons", "points": 700 * scale, "hidden": (5 * scale, 7)}
    yield {"data": "sine", "points": 90 * scale, "hidden": 7 * scale}
    yield {"data": "sines", "points": 500 * scale, "hidden": 7 * scale}
    yield {"data": "penguins", "task": "encode", "hidden": (3 * scale, 2, 3 * scale)}
    yield {"data": "recall", "points": 70 * scale, "hidden": 7 * scale}
    yield {"data": "digits", "hidden": 7 * scale}


def time_views(scale):
    print(f"\n| View at {scale}× | Stall on opening, ms | Frames/s | Longest stall, ms |")
    print("|---|--:|--:|--:|")
    left = dict(VIEWS)
    for settings in scenes(scale):
        stops = {"stop_epoch": 0, "early_stopping": False}
        snapshot = Source(settings=settings | stops).open().snapshot
        window = shown(snapshot)
        window.lab.worker.set_pace(FLAT_OUT)
        window.lab.play(True)
        for key in [key for key, kind in left.items() if kind.applies(snapshot)]:
            slot, frames = left.pop(key).slot, []
            opening = watch(partial(window.stage.bring_forward, [key]), seconds=0.4)
            window.lab.advanced.connect(frames.append)
            running = watch(seconds=1)
            window.lab.advanced.disconnect(frames.append)
            stalls = [f"{t.stall:.0f} ({t.own_stall:.0f})" for t in (opening, running)]
            print(
                f"| `{key}` | {stalls[0]} | {len(frames) / running.seconds:.0f} | {stalls[1]} |",
                flush=True,
            )
            window.stage.arrangement.views.pop(slot)
            window.stage.arrange()
        window.leave()
    print("Only in their lessons:", ", ".join(left))


if __name__ == "__main__":
    gc.disable()  # the program collects on a timer, in the window's thread
    asked = sys.argv[1:] or ["work", "views"]
    for size in SIZES if "work" in asked else ():
        time_work(size)
    for scale in (1, 10) if "views" in asked else ():
        time_views(scale)
