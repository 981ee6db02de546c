"""The window's side of the experiment: commands go out through it and frames come back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from simulator.experiment import changes, edits
from simulator.experiment.edits import Edit
from simulator.experiment.experiment import Experiment
from simulator.experiment.plane import Plane, plane_of
from simulator.experiment.settings import SPECS
from simulator.experiment.settings.data import TYPED
from simulator.experiment.snapshot import Place, Snapshot
from simulator.experiment.stepping import Grain
from simulator.gui.focus import Focus, Frame
from simulator.gui.live import Followers
from simulator.gui.messages import Message
from simulator.gui.worker import Command, Status, Worker

FRAME_MILLISECONDS = 16


class Lab(QObject):
    advanced = Signal(object)  # a new Frame, before any view has drawn it
    said = Signal(object)  # a Message
    acted = Signal()  # the user did something, so the last message is old news
    edited = Signal()  # … and it is work worth saving

    def __init__(self, first: Callable[[], Snapshot]) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.previous: Frame | None = None
        self.focus = Focus()
        self.followers = Followers()
        self._sent, self._asked_to_play = 0, False
        self._plane_key: object = None
        self._age = QElapsedTimer()
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.worker = Worker(first)
        self.worker.published.connect(self.wake)
        self.worker.said.connect(self.said)
        self.worker.succeeded.connect(self._call)

    def close(self) -> None:
        self.worker.published.disconnect(self.wake)
        self.worker.stop()
        self._timer.stop()
        self.followers.close()

    # Commands

    def send(self, do: Callable[[Experiment], Iterator[float] | None], **more: Any) -> None:
        self._asked_to_play = self.is_playing
        self._sent += 1
        self.acted.emit()
        self.worker.send(Command(do, **more))
        self.wake()

    def edit(self, edit: Callable[..., Edit], *args: Any, gesture: object = None) -> None:
        """One of the edits in `simulator.experiment.edits`, between two updates."""
        self.send(lambda experiment: experiment.edit(lambda run: run.apply(edit, *args), gesture))
        if edit not in (edits.reset, changes.new_weights):  # these leave nothing to lose
            self.edited.emit()

    def change(self, **values: Any) -> None:
        about = next((key for key in values if SPECS[key].group), "")
        self.send(lambda experiment: experiment.change(**values), about=about)
        self.edited.emit()

    def go_to(self, place: Place, **more: Any) -> None:
        self.play(False)
        self.send(lambda experiment: experiment.go_to(place), label="Setting the scene", **more)

    def _call(self, then: Callable[[], object]) -> None:
        then()

    def play(self, running: bool, walk: Grain | None = None, one_decision: bool = False) -> None:
        if running:
            self.acted.emit()
        self._sent, self._asked_to_play = self._sent + 1, running
        self.worker.play(running, walk, one_decision)
        self.wake()

    def run_to_decision(self) -> None:
        self.play(True, one_decision=True)

    def seek(self, update: int) -> None:
        self.play(False)
        self.send(lambda experiment: experiment.seek(update), label="Rewinding", supersedes=True)

    def step(self, grain: Grain, back: bool = False) -> None:
        self.play(False)
        self.send(lambda experiment: experiment.step(grain, back), label="Stepping")

    def look(self, **values: Any) -> None:
        """Change the focus."""
        if (focus := replace(self.focus, **values)) != self.focus:
            self.focus = focus
            self.wake()

    def reveal(self) -> None:
        self.look(revealed=self.frame and self.frame.question)

    def say(self, text: str, alert: bool = False) -> None:
        self.said.emit(Message(text, alert))

    # Frames

    @property
    def is_busy(self) -> bool:
        """Whether a command has been sent whose result is not in the frame yet."""
        return self.frame is None or self.frame.status.served < self._sent

    @property
    def is_playing(self) -> bool:
        """As last asked until the worker answers, so that two quick presses make two changes."""
        return (
            self._asked_to_play if self.frame is None or self.is_busy else self.frame.status.running
        )

    @property
    def is_settled(self) -> bool:
        """Whether every command is done, the run is paused, and all views show the result."""
        return not self.is_busy and not self._timer.isActive()

    def wake(self) -> None:
        if not self._timer.isActive() and self.worker.isRunning():
            self.worker.watched = True
            self._timer.start()

    def _note_idle(self) -> None:
        self.worker.window_is_idle.set()

    def _tick(self) -> None:
        status, frame = self.worker.status, self.frame
        if status is None:
            return
        # Work that reports nothing for a while still gets frames, so that its progress bar appears.
        is_stale = status.task is not None and self._age.hasExpired(200)
        if frame is None or frame.status is not status or frame.focus is not self.focus or is_stale:
            self._age.start()
            self.worker.window_is_idle.clear()
            QTimer.singleShot(1, self, self._note_idle)  # which comes after the painting
            self.previous, self.frame = frame, Frame(status, self.focus, self._plane(status))
            self.advanced.emit(self.frame)
        assert self.frame
        if self.followers.serve(self.frame) and not status.running and not self.is_busy:
            # Paused, the window does nothing at all. The worker's next status wakes it.
            self.worker.watched = False
            if self.worker.status is status and self.frame.focus is self.focus:
                self._timer.stop()

    def _plane(self, status: Status) -> Plane:
        """It stays put while points are painted and moved. Only typed ones can fall outside it."""
        moment, last = status.snapshot.moment, self.frame
        data, settings = moment.data, moment.settings
        sample = (settings.seed, settings.noise, settings.points)
        key = (data.name, data.axes, data.classes, data.origin, self.focus.axes, sample)
        may_have_left = settings.data == TYPED and not (last and last.moment.data is data)
        if last and key == self._plane_key and (not may_have_left or last.plane.holds(data)):
            return last.plane
        self._plane_key = key
        return plane_of(data, self.focus.axes)
