"""Frames a second in a real window while it trains flat out, beside the same training headless.

    xvfb-run -s "-screen 0 1600x900x24" python -m tests.benchmarks.window [LESSON[:VARIANT] | all]

A frame counts only if the graph was painted with a newer moment than the frame before.
A growing or pruning procedure starts again from new weights whenever it ends.
"""

import gc
import sys
import time
from copy import copy

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer

from simulator.experiment import changes
from simulator.experiment.lessons.library import all_lessons
from simulator.experiment.settings import Stops
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.sources import Source
from simulator.experiment.tuning import procedures
from simulator.gui.app import open_window
from simulator.gui.views.base import Slot
from simulator.gui.worker import FLAT_OUT

SECONDS = 5


class Paints(QObject):
    def __init__(self, graph):
        super().__init__(graph)
        self.graph, self.times, self.last = graph, [], None
        graph.installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.graph.picture:
            status = self.graph.picture.frame.status
            if status.running and status.snapshot is not self.last:
                self.last = status.snapshot
                self.times.append(time.perf_counter())
        return False


def wait(seconds=None, until=None):
    loop = QEventLoop()
    timer = QTimer(interval=1 if until else int(1000 * seconds))
    timer.timeout.connect(lambda: loop.quit() if until is None or until() else None)
    timer.start()
    loop.exec()


def headless_speed(run):
    run, started = copy(run), time.perf_counter()
    first = run.moment.update
    while time.perf_counter() - started < 1:
        run.advance(sys.maxsize)
    return (run.moment.update - first) / (time.perf_counter() - started)


def measure(name, snapshot, seconds=SECONDS, pauses=0):
    run = copy(snapshot.run)
    run.stops = Stops()
    copy(run).train(1)
    headless = headless_speed(run)
    window = open_window(Snapshot(run, place=snapshot.place))
    window.setGeometry(0, 0, 1600, 900)
    lab = window.lab
    wait(until=lambda: lab.is_settled)
    wait(0.3)
    lab.worker.set_pace(FLAT_OUT)
    if is_procedure := procedures.is_active(run.moment):
        lab.said.connect(lambda _: (lab.edit(changes.new_weights), lab.play(True)))
    lab.play(True)
    wait(0.5)
    paints = Paints(window.stage.cards[Slot.NETWORK].view)
    first, started, busy = (
        lab.worker.status.snapshot.moment.update,
        time.perf_counter(),
        time.thread_time(),
    )
    wait(seconds)
    elapsed, busy = time.perf_counter() - started, time.thread_time() - busy
    speed = (lab.worker.status.snapshot.moment.update - first) / elapsed
    gaps = np.diff(paints.times or [0, 0]) * 1000
    print(
        f"{name:<24}{len(paints.times) / elapsed:5.1f} frames/s,"
        f" slowest 1% {np.percentile(gaps, 99):4.0f} ms,"
        f" {1000 * busy / max(len(paints.times), 1):4.1f} ms of drawing each;"
        + f" {speed:11,.0f} updates/s, {speed / headless:4.0%} of headless"
        * (not is_procedure),
        flush=True,
    )
    if pauses:
        measure_pausing(window, pauses)
    window.leave()
    window.deleteLater()


def measure_pausing(window, count):
    lab, delays = window.lab, []
    for _ in range(count):
        lab.play(True)
        wait(0.2)
        asked = time.perf_counter()
        window.menus.actions["run"].trigger()
        wait(until=lambda: not lab.frame.status.running)
        delays.append(1000 * (time.perf_counter() - asked))
    print(f"Pause: median {np.median(delays):.0f} ms, longest {max(delays):.0f} ms of {count}")
    wait(1)
    used = time.process_time()
    wait(4)
    print(f"Paused: {(time.process_time() - used) / 4:.2%} of a core")


def main(names):
    gc.disable()  # the program collects on a timer, in the window's thread
    if names == ["all"]:
        names = [lesson.id for lesson in all_lessons()]
    for name in names:
        measure(name, Source(lesson=name).open(guided=True).snapshot, seconds=2)
    if not names:
        settings = {"data": "spirals", "hidden": "8,8", "rate": 0.01}
        measure("2-8-8-1 online", Source(settings=settings).open().snapshot, pauses=20)


if __name__ == "__main__":
    main(sys.argv[1:])
