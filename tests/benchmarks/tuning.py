"""Growing and pruning with their defaults, over 20 seeds: the tables of docs/tuning.md.

python -m tests.benchmarks.tuning [spirals] [hard] [given] [monks] [tables] [--seeds N]
"""

import argparse
import time
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.data.reader import read_table, table_from_text
from simulator.data.table import Tables
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.sources import Source

SHARED = Path(__file__).parents[3] / "shared" / "data"
SPIRALS = {"data": "spirals", "points": 194, "noise": 0}
# Hidden units, and Hassibi and Stork's weights and test accuracy.
MONKS = {1: (3, 14, 1.0), 2: (2, 15, 1.0), 3: (2, 4, 0.972)}


class Result(NamedTuple):
    moment: Moment
    seconds: float

    @property
    def units(self):
        return sum(self.moment.structure.hidden)

    @property
    def weights(self):
        return self.moment.structure.weight_count


def results(seeds, tables=None, **settings):
    found = []
    for seed in range(seeds):
        started = time.process_time()
        run = Run.start(tables, seed=seed, **settings)
        run.train()
        found.append(Result(run.moment, time.process_time() - started))
    return found


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def growing_row(name, seeds, **settings):
    found = results(seeds, validation=0, **settings)
    units, seconds = [r.units for r in found], [r.seconds for r in found]
    solved = sum(r.moment.score(TRAIN).accuracy == 1 for r in found)
    sizes = f"{np.mean(units):.1f} ({min(units)}–{max(units)})"
    times = f"{np.mean(seconds):.2f} ({max(seconds):.2f})"
    row(name, f"`{settings['grow']}`", f"{solved} of {seeds}", sizes, times)


def spirals(seeds):
    heading("Problem", "Method", "Solved", "Hidden units, mean (range)", "Seconds, mean (most)")
    growing_row("Two spirals", seeds, grow="cascade", **SPIRALS)


def hard(seeds):
    growing_row(
        "Checkerboard, 400 points", seeds, grow="cascade", data="checkerboard", noise=0, points=400
    )
    growing_row("8-bit parity", seeds, grow="cascade", data="parity", bits=8)
    growing_row("4-bit parity", seeds, grow="dnc", data="parity", bits=4)
    growing_row("6-bit parity", seeds, grow="dnc", data="parity", bits=6)
    growing_row("Two spirals", seeds, grow="dnc", **SPIRALS)
    growing_row("Two spirals", seeds, grow="simple", **SPIRALS)


def two_spirals():
    steps = np.arange(97)
    angle, radius = steps * np.pi / 16, 6.5 * (104 - steps) / 104
    arm = np.c_[radius * np.sin(angle), radius * np.cos(angle)]
    return np.r_[arm, -arm], np.repeat([1, 0], len(arm))


def checkerboard():
    points = np.random.default_rng(0).uniform(0, 4, (400, 2))
    return points, np.floor(points).sum(axis=1) % 2


def parity():
    bits = np.array(list(product((0, 1), repeat=6)))
    return bits, bits.sum(axis=1) % 2


HARD_TABLES = {"Two spirals": two_spirals, "Checkerboard": checkerboard, "6-bit parity": parity}


def opened_table(points, labels, **settings):
    """As `--data` opens it."""
    text = "\n".join(",".join(f"{cell:g}" for cell in line) for line in np.c_[points, labels])
    return Source(table=table_from_text(text, "table"), settings=settings).open().snapshot.run


def given(seeds):
    heading("Table", "Method", "Solved", "Hidden units, mean", "Validation accuracy, median")
    for (name, make), grow in product(HARD_TABLES.items(), ("cascade", "dnc")):
        runs = [opened_table(*make(), grow=grow, seed=seed) for seed in range(seeds)]
        for run in runs:
            run.train()
        ends = [run.moment for run in runs]
        solved = sum(end.score(TRAIN).accuracy == 1 for end in ends)
        units = np.mean([sum(end.structure.hidden) for end in ends])
        unseen = np.median([end.score(VALIDATION).accuracy for end in ends])
        share = "–" if np.isnan(unseen) else f"{unseen:.0%}"
        row(name, f"`{grow}`", f"{solved} of {seeds}", f"{units:.1f}", share)


def monks_ends(number, pruner, seeds):
    """The weights left and the test accuracy, for each seed."""
    columns = {"target": "1", "ignore": "8", "categorical": "2,3,4,5,6,7", "validation": 0}
    parts = (SHARED / "monks" / f"monks-{number}.{part}" for part in ("train", "test"))
    tables = Tables(*map(read_table, parts))
    found = results(seeds, tables, hidden=MONKS[number][0], prune=pruner, **columns)
    return np.array([(r.weights, r.moment.score(TEST).accuracy) for r in found])


def monks(seeds):
    heading("MONK's", "Method", "Published", "Best", "Median weights", "Median test accuracy")
    for number, (_, weights, accuracy) in MONKS.items():
        for pruner in ("obs", "obd", "magnitude"):
            ends = monks_ends(number, pruner, seeds)
            good = sorted(map(tuple, ends[ends[:, 1] >= accuracy]))
            best = f"{good[0][0]:.0f} at {good[0][1]:.1%}" if good else "none as accurate"
            middle, published = np.median(ends, axis=0), f"{weights} at {accuracy:.1%}"
            row(number, f"`{pruner}`", published, best, f"{middle[0]:g}", f"{middle[1]:.1%}")


def tables(seeds):
    heading("Data", "Method", "Hidden units", "Weights", "Validation error", "Accuracy", "Seconds")
    wine = Tables(read_table(SHARED / "tables" / "winequality-red.csv"))
    cancer = Tables(read_table(SHARED / "tables" / "breast-cancer-wisconsin.data"))
    problems = {
        "Breast cancer": (cancer, {"ignore": "1"}),
        "Red wine": (wine, {}),
        "Penguins": (None, {"data": "penguins"}),
    }
    for name, (table, settings) in problems.items():
        for method in ({}, {"grow": "dnc"}, {"grow": "cascade"}, {"prune": "obs"}):
            summary(name, results(seeds, table, **settings, **method), *method.values())


def summary(name, found, method="none"):
    figures = [(r.units, r.weights, *r.moment.score(VALIDATION), r.seconds) for r in found]
    units, weights, error, accuracy, seconds = np.median(figures, axis=0)
    share = "–" if np.isnan(accuracy) else f"{accuracy:.1%}"
    row(name, f"`{method}`", f"{units:g}", f"{weights:g}", f"{error:.3f}", share, f"{seconds:.1f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (spirals, hard, given, monks, tables)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    results(1, data="xor", grow="cascade")  # compiles the kernels
    for name in arguments.parts:
        if name in ("monks", "tables") and not SHARED.exists():
            print(f"\nSkipped {name}: ../shared is absent.")
        else:
            parts[name](arguments.seeds)
