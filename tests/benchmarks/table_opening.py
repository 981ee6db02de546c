"""How long the window takes to preview and take in a large table, and its longest stall meanwhile.

python tests/benchmarks/table_opening.py

A stall is the time between two beats of a 5 ms timer in the window's thread. Other programs
lengthen the times by the clock, so the CPU time of the whole process is given beside them.
"""

import gc
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from table_reading import write

from simulator.gui.app import open_window
from simulator.gui.importing.preview import Preview


def watch(start, is_done):
    loop, beats = QEventLoop(), [(time.perf_counter(), time.process_time())]

    def beat():
        beats.append((time.perf_counter(), time.process_time()))
        if is_done():
            loop.quit()

    timer = QTimer(interval=5, timeout=beat)
    start()
    timer.start()
    loop.exec()
    timer.stop()
    gaps = np.diff(beats, axis=0)
    (clock, cpu), (stall, stall_cpu) = gaps.sum(axis=0), 1000 * gaps.max(axis=0)
    return f"{clock:.2f} s (CPU {cpu:.2f}), longest stall {stall:.0f} ms (CPU {stall_cpu:.0f})"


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
    window.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "table.csv")
