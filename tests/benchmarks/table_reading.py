"""How the time and memory of reading a table grow, and how soon too large a one is refused.

python -m tests.benchmarks.table_reading

Each table is read in a process of its own. Times are CPU seconds, also given for each cell as a
ratio to the first table's. Memory is the rise of the process's peak, so this needs Linux.
"""

import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from simulator.data.reader import read_table
from simulator.errors import InputError

CASES = [
    (100_000, 50, "numbers"),
    (100_000, 50, "gaps"),
    (100_000, 50, "decimal commas and gaps"),
    (100_000, 50, "categories"),
    (10_000, 50, "numbers"),
    (1_000_000, 50, "numbers"),
    (25_000, 2_000, "numbers"),
    (1_001_000, 40, "numbers"),
    (26_000, 2_000, "numbers"),
    (2_000, 2_001, "numbers"),
    (1_000_000, 60, "numbers"),
]


def write(path, rows, columns, sort):
    random = np.random.default_rng(0)
    cells = np.char.mod("%.6f", random.normal(size=(1000, columns)))
    if sort == "categories":
        cells = random.choice(["red", "green", "blue"], cells.shape)
    if "gaps" in sort:
        cells[random.random(cells.shape) < 0.02] = ""
    block = "".join(";".join(row) + "\n" for row in cells)
    with path.open("w") as file:
        file.write(";".join(f"x{place}" for place in range(columns)) + "\n")
        file.writelines([block.replace(".", ",") if "commas" in sort else block] * (rows // 1000))


def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


def measure(path):
    before, started, refusal = peak_bytes(), time.process_time(), ""
    try:
        read_table(path)
    except InputError as error:
        refusal = str(error)
    return time.process_time() - started, peak_bytes() - before, refusal


def main(path):
    first = None
    for rows, columns, sort in CASES:
        write(path, rows, columns, sort)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, memory, refusal = process.submit(measure, path).result()
        each = seconds / (rows * columns)
        first = first or each
        cost = f"{each / first:.2f} for each cell, {memory / (rows * columns):.0f} bytes a cell"
        print(f"{rows:,} × {columns:,} {sort}: {seconds:.2f} s, {refusal or cost}")
        sys.stdout.flush()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "table.csv")
