"""The default settings for a table against scikit-learn's default MLP on standardised inputs.

python -m tests.benchmarks.table_accuracy [SPLITS]

Each split holds a random quarter of the rows out for testing. Times are CPU seconds on one thread.
scikit-learn is run twice: on all the other rows, and without those that we keep for validation.
"""

import sys
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from threadpoolctl import threadpool_limits

from simulator.data.dataset import TEST, TRAIN
from simulator.data.reader import read_table
from simulator.data.table import NUMBER, Tables
from simulator.data.tabular import dataset_from_table
from simulator.experiment import sources
from simulator.experiment.summary import summarise
from simulator.experiment.tables import table_defaults
from simulator.locations import RESOURCES

TABLES = Path(__file__).resolve().parents[3] / "shared" / "data" / "tables"
CASES = {
    "wine (RMSE)": (TABLES / "winequality-red.csv", "quality"),
    "breast cancer (accuracy)": (TABLES / "breast-cancer-wisconsin.data", "11"),
    "penguins (accuracy)": (RESOURCES / "datasets" / "penguins.csv", "species"),
}


def rows_of(table, rows):
    columns = (
        replace(c, values=c.values[rows]) if c.kind == NUMBER else replace(c, codes=c.codes[rows])
        for c in table.columns
    )
    return replace(table, columns=tuple(columns))


def ours(table, test, target, seed):
    source = sources.Source(table=table, test=test, settings={"target": target, "seed": seed})
    run = source.open().snapshot.run
    run.train()
    scores = summarise(run.moment)["test"]
    return scores.get("rmse", scores["accuracy"])


def scikit_learn(table, test, target, seed, validation=0):
    data = dataset_from_table(table, test=test, target=(target,), validation=validation, seed=seed)
    known, unseen = data.parts[TRAIN], data.parts[TEST]
    if data.classes:
        model = MLPClassifier(random_state=seed).fit(known.inputs, data.labels[known.rows])
        return model.score(unseen.inputs, data.labels[unseen.rows])
    model = MLPRegressor(random_state=seed).fit(known.inputs, known.targets[:, 0])
    misses = model.predict(unseen.inputs) - unseen.targets[:, 0]
    return np.sqrt(np.mean(misses**2)) * data.outputs[0].scale


def on_our_training_rows(table, test, target, seed):
    share = table_defaults(Tables(table), {"target": target})["validation"]
    return scikit_learn(table, test, target, seed, share)


def measure(method, table, target, seed):
    order = np.random.default_rng(seed).permutation(table.rows)
    test, rest = (rows_of(table, rows) for rows in np.split(order, [table.rows // 4]))
    started = time.process_time()
    return method(rest, test, target, seed), time.process_time() - started


def compare(name, table, target, splits):
    measure(ours, table, target, 0)  # loads the kernels
    mine, *peers = (
        np.array([measure(method, table, target, seed) for seed in range(splits)])
        for method in (ours, scikit_learn, on_our_training_rows)
    )
    print(f"{name}: {mine[:, 0].mean():.4f}")
    for rows, theirs in zip(("all rows", "our training rows"), peers, strict=True):
        gaps = mine[:, 0] - theirs[:, 0]
        print(
            f"  against {theirs[:, 0].mean():.4f} on {rows}: difference {gaps.mean():+.4f}"
            f" ± {gaps.std(ddof=1) / splits**0.5:.4f} (standard error),"
            f" in {mine[:, 1].sum() / theirs[:, 1].sum():.2f} of the time",
            flush=True,
        )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    threadpool_limits(1)
    for name, (path, target) in CASES.items():
        if path.exists():
            compare(name, read_table(path), target, int(sys.argv[1]) if sys.argv[1:] else 100)
        else:
            print(f"{name}: skipped, since {path} is absent")
