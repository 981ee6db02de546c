"""How long the window takes to preview and take in a large table, and its longest stall meanwhile.

python -m tests.benchmarks.table_opening
"""

import gc
import tempfile
from pathlib import Path

import numpy as np

from simulator.gui.app import open_window
from simulator.gui.importing.preview import Preview
from tests.benchmarks.stalls import watch
from tests.benchmarks.table_reading import write


def measure(window, path):
    def preview():
        return next(p for p in window.findChildren(Preview) if p.isVisible())

    reading = watch(lambda: window.files.open(path), lambda: preview().columns.isVisible())
    checking = watch(lambda: None, lambda: not preview().is_busy)
    taking = watch(preview().accept, lambda: window.lab.is_settled)
    return f"  previewed in {reading}\n  checked in {checking}\n  taken in and drawn in {taking}"


def main(path):
    gc.disable()  # as in the program
    window = open_window(None)
    watch(lambda: None, lambda: window.lab.is_settled)
    write(path, 1000, 50, "numbers")
    measure(window, path)  # loads the kernels
    for case in ((100_000, 50, "numbers"), (100_000, 50, "gaps"), (1000, 2000, "numbers")):
        write(path, *case)
        print("{:,} × {:,} {}".format(*case), measure(window, path), sep="\n", flush=True)
    cells = np.random.default_rng(0).normal(size=(100_000, 50))  # `write` repeats its rows
    cells[:, -1] = cells[:, -1] > 0
    np.savetxt(path, cells, "%.6f", ",")
    print("100,000 × 50 distinct, two classes", measure(window, path), sep="\n")
    window.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "table.csv")
