"""Widgets that follow the run, and the scheduling of their work off the window's thread."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QWidget

from simulator.errors import InputError
from simulator.gui.focus import Frame

if TYPE_CHECKING:
    from simulator.gui.lab import Lab

Job = Callable[[], Any]
_SLOW = 0.008  # seconds; a slower job gets a lane of its own, so that it holds no other view up
_LATE = 0.018  # seconds between frames, past which views that can wait take turns
_REST = 4  # while training, a slow job runs a quarter of the time at most


class Live(QWidget):
    """It is given a new frame only while it is visible, and holds no training state."""

    interval = 0.0  # the least seconds between frames while training
    can_wait = True  # when frames are late

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self.frame: Frame | None = None  # the last one drawn
        lab.followers.add(self)

    def job(self, frame: Frame) -> Job | None:
        """The heavy part of drawing a frame. It runs in another thread, so touches no widget."""
        return None

    def draw(self, frame: Frame, result: Any) -> None:
        """`result` is the job's."""

    def refuse(self, text: str) -> None:
        """Called in place of `draw` if the job raised InputError."""

    def refresh(self) -> None:
        """Draw again though the frame is the same: a size or a choice of this widget changed."""
        self.lab.followers.invalidate(self)
        self.lab.wake()

    def showEvent(self, event: Any) -> None:
        self.lab.wake()


@dataclass
class _Turn:
    frame: Frame | None = None  # the last one begun
    pending: Future[Any] | None = None
    began: float = 0.0
    cost: float = 0.0


class Followers:
    def __init__(self) -> None:
        self._turns: dict[Live, _Turn] = {}
        self._fast, self._slow = (ThreadPoolExecutor(1, "views") for _ in range(2))
        self._served, self._gap = 0.0, 0.0  # when last, and the usual seconds between

    def add(self, widget: Live) -> None:
        self._turns[widget] = _Turn()
        widget.destroyed.connect(lambda: self._turns.pop(widget, None))

    def invalidate(self, widget: Live) -> None:
        if widget in self._turns:
            self._turns[widget].frame = None

    def serve(self, frame: Frame) -> bool:
        """Draw the jobs that have finished and begin the next. True once all show this frame."""
        shown = [(widget, turn) for widget, turn in self._turns.items() if widget.isVisible()]
        for widget, turn in shown:
            if turn.pending and turn.pending.done():
                self._finish(widget, turn)
        now = time.perf_counter()
        self._gap += (min(now - self._served, 2 * _LATE) - self._gap) / 8
        self._served, delay = now, _REST * self._gap * (self._gap > _LATE)
        shown = [(widget, turn) for widget, turn in self._turns.items() if widget.isVisible()]
        for widget, turn in shown:
            rest = max(
                widget.interval, _REST * turn.cost * (turn.cost > _SLOW), delay * widget.can_wait
            )
            rested = not frame.status.running or now - turn.began >= rest
            if turn.pending is None and turn.frame is not frame and rested:
                self._begin(widget, turn, frame, now)
        return all(turn.frame is frame and turn.pending is None for _, turn in shown)

    def _begin(self, widget: Live, turn: _Turn, frame: Frame, now: float) -> None:
        turn.frame, turn.began = frame, now
        job = widget.job(frame)

        def timed() -> tuple[Frame, Any]:
            started = time.thread_time()
            result = job() if job else None
            turn.cost = time.thread_time() - started
            return frame, result

        if job:
            turn.pending = (self._slow if turn.cost > _SLOW else self._fast).submit(timed)
        else:  # drawn with the others at the next tick, so that all show one moment
            turn.pending = Future()
            turn.pending.set_result((frame, None))

    def _finish(self, widget: Live, turn: _Turn) -> None:
        pending, turn.pending = turn.pending, None
        assert pending
        try:
            frame, result = pending.result()
        except InputError as error:
            widget.refuse(str(error))
            return
        widget.draw(frame, result)
        widget.frame = frame

    def close(self) -> None:
        self._turns.clear()
        for lane in (self._fast, self._slow):
            lane.shutdown(cancel_futures=True)
