"""The figures in docs/images.md.

    python tests/benchmarks/images.py [le-cun | lessons | race | usps]

`le-cun` and `usps` read outside data from ../shared/data. Frames a second are measured by
`window.py zip-codes:net5`.
"""

import sys
import time
from pathlib import Path

import numpy as np

from simulator.data.dataset import TEST, VALIDATION
from simulator.data.reader import read_table
from simulator.experiment.experiment import Experiment
from simulator.experiment.lessons.library import find_lesson
from simulator.experiment.snapshot import Place
from simulator.experiment.sources import Source

SHARED = Path(__file__).parents[2].parent / "shared" / "data"
SEEDS = range(10)  # the recipes were chosen on seeds from 100 up

# The best of four networks on a fifth of the training file, held out.
USPS = {
    "layers": "shared 5x5 maps 12 pad 2 tied, average 2x2, shared 3x3 maps 24 tied, full 64",
    "activation": "relu",
    "rule": "adam",
    "rate": 0.001,
    "batch": 32,
    "decay": 0,
    "virtual": 4,
    "max_shift": 1,
    "max_turn": 10,
    "max_scale": 0.1,
    "target": "1",
    "task": "classify",
    "validation": 0,
}
USPS_EPOCHS = 10


def accuracies(lesson, table=None, **settings):
    for variant in find_lesson(lesson).variants:
        scores = []
        for seed in SEEDS:
            name, given = f"{lesson}:{variant.id}", {**settings, "seed": seed}
            run = Source(lesson=name, table=table, settings=given).open().snapshot.run
            run.train()
            scores.append([100 * run.moment.score(part).accuracy for part in (VALIDATION, TEST)])
        (validation, test), spread = np.mean(scores, axis=0), np.std(scores, axis=0, ddof=1)[0]
        unseen = f", test {test:.1f}%" * bool(np.isfinite(test))
        print(f"{name:<18}validation {validation:.1f}% (s.d. {spread:.1f}){unseen}", flush=True)


def le_cun():
    table = read_table(SHARED / "lecun-style-480.csv")
    accuracies("zip-codes", table, target="digit", ignore="drawing,shift", validation=0.3333)


def lessons():
    accuracies("zip-codes")
    accuracies("hints")


def timed(name, work):
    wall, processor = time.perf_counter(), time.process_time()
    result = work()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{name}: {wall:.1f} s, {processor:.1f} s of processor time", flush=True)
    return result


def race():
    experiment = Experiment(Source(lesson="zip-codes:net5").open().snapshot)
    experiment.advance(1)  # loads the kernels

    def work():
        list(experiment.go_to(Place(find_lesson("zip-codes"), "net5", 2)))
        experiment.advance_comparison()

    timed("Setting up and racing all five", work)


def usps():
    def work():
        train, test = (read_table(SHARED / "usps" / f"zip.{part}.gz") for part in ("train", "test"))
        run = Source(table=train, test=test, settings=USPS).open().snapshot.run
        run.train(USPS_EPOCHS)
        return run.moment.score(TEST).accuracy

    print(f"USPS test accuracy {timed('Reading and training', work):.2%}")


if __name__ == "__main__":
    parts = {"le-cun": le_cun, "lessons": lessons, "race": race, "usps": usps}
    for part in sys.argv[1:] or parts:
        print(f"# {part}")
        parts[part]()
