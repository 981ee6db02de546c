"""Seeking, saving and opening after a long run, the memory that history holds, and comparisons.

python -m tests.benchmarks.timeline [seek] [memory] [threads]
"""

import sys
import tempfile
import time
import tracemalloc
from copy import copy
from pathlib import Path
from unittest.mock import patch

import numpy as np

from simulator.experiment import changes, edits
from simulator.experiment.comparison import Comparison, Study
from simulator.experiment.experiment import Experiment
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import load, save

UPDATES = 100_000_000


def timed(work, *args, clock=time.process_time):
    start = clock()
    result = work(*args)
    return result, 1000 * (clock() - start)


def report_seeks(name, run):
    updates = np.array([point.moment.update for point in run.timeline.checkpoints] + [UPDATES])
    furthest = updates[1:][np.argsort(np.diff(updates))[-5:]] - 1
    anywhere = np.random.default_rng(0).integers(UPDATES, size=30)
    times = [timed(copy(run).seek, int(update))[1] for update in (*anywhere, *furthest)]
    print(
        f"seek {name}: median {np.median(times[:30]):.0f} ms, worst {max(times):.0f} ms"
        f" (target 200), {len(updates) - 1:,} checkpoints"
    )


def seek():
    run = Run.start(hidden=(8, 8))
    _, took = timed(lambda: run.train(updates=UPDATES))
    print(f"2-8-8-1 online, {UPDATES:,} updates: {took / 1000:.0f} s")
    report_seeks("before saving", run)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.plab"
        _, saving = timed(save, Snapshot(run), path)
        opened, opening = timed(load, path)
        print(f"save {saving:.0f} ms, open {opening:.0f} ms, {path.stat().st_size / 1e6:.1f} MB")
    report_seeks("after opening", opened.run)


def memory():
    experiment = Experiment(Snapshot(Run.start(hidden=(200, 200), rule="adam")))
    experiment.advance(1)
    tracemalloc.start()
    held = []
    for count in range(200):
        for _ in range(10):
            experiment.advance(10**9)
            held.append(tracemalloc.get_traced_memory()[0] / 2**20)
        edit = (changes.new_weights,) if count % 50 == 49 else (edits.add_unit, 1)
        experiment.edit(lambda run, edit=edit: run.apply(*edit))
    tracemalloc.stop()
    most = ", ".join(f"{max(quarter):.0f}" for quarter in np.split(np.array(held), 4))
    print(f"2-200-200-1, Adam, 200 edits: most MB held in each quarter {most} (budget 128)")


def threads():
    start = Comparison.start(Run.start(hidden=(8, 8)), Study(2000, repeats=20))
    start.advanced(1)
    best = {1: np.inf, 2: np.inf}
    for count in (1, 2) * 3:
        with patch("simulator.experiment.comparison._threads", return_value=count):
            best[count] = min(best[count], timed(start.advanced, clock=time.perf_counter)[1])
    print(
        f"20 seeds of 2,000 epochs, by the wall clock: one thread {best[1]:.0f} ms,"
        f" two {best[2]:.0f} ms, {best[1] / best[2]:.2f}× (target 1.7×)"
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or ("seek", "memory", "threads"):
        {"seek": seek, "memory": memory, "threads": threads}[name]()
