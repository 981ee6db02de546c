"""Timing work in a real window, with the longest that its thread kept a user waiting."""

import time
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer


class Timing(NamedTuple):
    seconds: float
    stall: float  # milliseconds between two beats of a 2 ms timer
    own_stall: float  # the same in the thread's processor time, which other programs leave alone

    def __str__(self):
        return f"{self.seconds:.2f} s, longest stall {self.stall:.0f} ms ({self.own_stall:.0f})"


def watch(start=lambda: None, until=None, seconds=0.0):
    """Call `start`, then run the window for some seconds and until a condition holds."""
    loop, beats = QEventLoop(), [(time.perf_counter(), time.thread_time())]

    def beat():
        beats.append((time.perf_counter(), time.thread_time()))
        if beats[-1][0] - beats[0][0] >= seconds and (until is None or until()):
            loop.quit()

    timer = QTimer(interval=2, timeout=beat)
    start()
    timer.start()
    loop.exec()
    timer.stop()
    gaps = np.diff(beats, axis=0)
    return Timing(gaps[:, 0].sum(), *(1000 * gaps.max(axis=0)))
