"""The one thread that changes the experiment. It reads commands between short slices of work."""

from __future__ import annotations

import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from PySide6.QtCore import QThread, Signal

from simulator.engine.warmup import READY_TO_TRAIN, warm_up
from simulator.errors import InputError
from simulator.experiment.experiment import Experiment
from simulator.experiment.pauses import Pause, Reason
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.stepping import Cursor, Grain, Script
from simulator.experiment.trace import Trace
from simulator.experiment.tuning.procedures import backpropagates
from simulator.gui.messages import Message, unexpected

FLAT_OUT = math.inf
SLICE = 0.008  # seconds of training between looks at the commands
_BRIEF = 0.002  # seconds; a shorter stretch is mostly Python, which holds the interpreter lock
DWELL = 0.6  # seconds on each decision of a growing or pruning procedure
WALK = 0.9  # seconds on each step when they play by themselves
_TRACED_PACE = 2  # up to so many updates a second, each is shown on the graph


class Command(NamedTuple):
    """`do` may return an iterator of its progress, and then runs a little at a time."""

    do: Callable[[Experiment], Iterator[float] | None]
    label: str = ""  # of the work, while its progress is shown
    about: str = ""  # the setting beside which a refusal belongs
    supersedes: bool = False  # an unfinished command with the same label
    then: Callable[[], object] | None = None  # called in the window's thread if it succeeds


@dataclass(frozen=True)
class Status:
    snapshot: Snapshot
    running: bool = False
    walking: bool = False
    pace: float = FLAT_OUT  # updates a second
    speed: float = 0.0  # updates a second, as measured
    task: tuple[str, float] | None = None  # a long command's label and progress
    undo: str = ""
    redo: str = ""
    served: int = 0  # commands finished, refused or cancelled


class Worker(QThread):
    published = Signal()  # after a spell of rest; otherwise the window polls `status`
    said = Signal(object)
    succeeded = Signal(object)  # a command's `then`

    def __init__(self, first: Callable[[], Snapshot]) -> None:
        super().__init__()
        self.status: Status | None = None
        self.watched = False  # whether the window is polling
        self.window_is_idle = threading.Event()  # clear while the window draws a frame
        self._first = first
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._commands: deque[Command] = deque()
        self._task: tuple[Command, Iterator[float]] | None = None
        self._running, self._one_decision, self._pace = False, False, FLAT_OUT
        self._walk: Grain | None = None
        self._progress, self._speed = 0.0, 0.0
        self._served, self._warming, self._warmed = 0, warm_up(), 0.0
        self._chunk = 1  # updates that fill a slice
        self._owed, self._clock, self._rest_until = 0.0, 0.0, 0.0
        self._sample = (0.0, 0)  # a time and the update reached by then
        self._lead = 0.0  # the epoch that the pace lets compared runs reach

    # Called from the window's thread.

    def send(self, command: Command) -> None:
        self._inbox.put(lambda: self._enqueue(command))

    def play(self, running: bool, walk: Grain | None = None, one_decision: bool = False) -> None:
        def begin() -> None:
            self._play(running, walk)
            self._served, self._one_decision = self._served + 1, one_decision

        self._inbox.put(begin)

    def set_pace(self, pace: float) -> None:
        self._inbox.put(lambda: self._set_pace(pace))

    def cancel(self) -> None:
        self._inbox.put(self._drop_task)

    def stop(self) -> None:
        self.requestInterruption()
        self._inbox.put(lambda: None)
        self.wait()

    # The rest runs in this thread.

    def run(self) -> None:
        self._experiment = Experiment(self._first())
        while not self.isInterruptionRequested():
            self._compile_what_is_needed()
            self._publish()
            if self._read_inbox():
                self._publish()  # the work to come may be long
            about = self._task[0].about if self._task else ""
            try:
                if self._task:
                    self._continue_task()
                elif self._commands:
                    about = self._commands[0].about
                    self._begin(self._commands.popleft())
                elif self._running and time.perf_counter() >= self._rest_until:
                    self._train()
            except InputError as error:
                self._fail(Message(str(error), alert=True, about=about), stop=not about)
            except Exception as error:  # the experiment is as it was, since snapshots are immutable
                self._fail(unexpected(error), stop=True)

    def _compile_what_is_needed(self) -> None:
        """With progress shown. The kernels for sequences and hints wait until they are wanted."""
        moment = self._experiment.snapshot.moment
        goal = 1.0 if moment.structure.is_recurrent or moment.settings.hint else READY_TO_TRAIN
        if goal > self._warmed and not self._task:
            progress = takewhile(lambda share: share < 1, (done / goal for done in self._warming))
            self._commands.appendleft(Command(lambda _: progress, "Compiling, this once"))
            self._warmed, self._served = goal, self._served - 1  # the window did not send this one

    def _read_inbox(self) -> bool:
        """Waits for a message unless there is work to do. Returns whether there was one."""
        busy = self._task or self._commands
        rest = max(self._rest_until - time.perf_counter(), 0) if self._running else None
        try:
            self._inbox.get(timeout=0 if busy else rest)()
        except queue.Empty:
            return False
        while not self._inbox.empty():
            self._inbox.get()()
        return True

    def _publish(self) -> None:
        self.status = Status(
            self._experiment.snapshot,
            self._running,
            self._walk is not None,
            self._pace,
            self._speed if self._running else 0.0,
            (self._task[0].label, self._progress) if self._task else None,
            *self._experiment.undo_stack.labels,
            self._served,
        )
        if not self.watched:
            self.published.emit()

    def _enqueue(self, command: Command) -> None:
        if command.supersedes and self._commands and self._commands[-1].label == command.label:
            self._commands.pop()
            self._served += 1
        elif command.supersedes and self._task and self._task[0].label == command.label:
            self._drop_task()
        self._commands.append(command)

    def _play(self, running: bool, walk: Grain | None = None) -> None:
        self._running, self._walk = running, walk if running else None
        self._chunk, self._speed, self._one_decision = 1, 0.0, False
        self._sample = (time.perf_counter(), self._experiment.snapshot.moment.update)
        self._set_pace(self._pace)

    def _set_pace(self, pace: float) -> None:
        self._pace, self._owed, self._rest_until = pace, 1.0, 0.0
        self._clock = time.perf_counter()

    def _begin(self, command: Command) -> None:
        self._task, self._progress = (command, iter(())), 0.0
        if command.label:
            self._publish()
        self._task = command, command.do(self._experiment) or iter(())
        self._continue_task()

    def _continue_task(self) -> None:
        assert self._task
        deadline = time.perf_counter() + SLICE
        for progress in self._task[1]:
            self._progress = progress
            if time.perf_counter() > deadline:
                return
        then = self._task[0].then
        self._drop_task()
        if then:
            self._publish()
            self.succeeded.emit(then)
        self._chunk = 1  # the network may now be far larger
        notice, self._experiment.notice = self._experiment.notice, ""
        if notice:
            self.said.emit(Message(notice))
        self._report_step()

    def _drop_task(self) -> None:
        self._served += self._task is not None
        self._task = None

    def _fail(self, message: Message, stop: bool) -> None:
        if stop and not self._task:
            self._play(False)
        self._drop_task()
        self.said.emit(message)

    def _train(self) -> None:
        now = time.perf_counter()
        if self._walk is not None:
            self._step(self._walk)
            self._rest_until = now + WALK
        elif self._experiment.snapshot.is_comparing:
            self._advance_comparison(self._due(now))
        elif self._pace <= _TRACED_PACE:
            self._rest_until = now + 1 / self._pace
            self._advance_traced()
        else:
            self._advance(self._due(now), now + SLICE)
        self._measure(now)

    def _due(self, now: float) -> float:
        """The updates that the pace asks for by now. A slow machine does not run up a debt."""
        if self._pace == FLAT_OUT:
            return FLAT_OUT
        self._owed = min(self._owed + (now - self._clock) * self._pace, 1 + self._pace / 10)
        due, self._owed = divmod(self._owed, 1)
        self._clock, self._rest_until = now, now + max(SLICE, (1 - self._owed) / self._pace)
        return due

    def _advance(self, due: float, deadline: float) -> None:
        while due >= 1 and (started := time.perf_counter()) < deadline:
            before, used = self._experiment.snapshot.moment.update, time.thread_time()
            if pause := self._experiment.advance(int(min(due, self._chunk))):
                self._report(pause)
                return
            done = self._experiment.snapshot.moment.update - before
            fitting = int(done * SLICE / (time.perf_counter() - started))
            if done == self._chunk or fitting > self._chunk:
                self._chunk = max(1, min(fitting, 8 * self._chunk))
            due -= done
            if time.thread_time() - used < _BRIEF:  # each call to Qt would wait for the lock
                self.window_is_idle.wait(4 * SLICE)

    def _advance_comparison(self, due: float) -> None:
        snapshot = self._experiment.snapshot
        assert snapshot.comparison
        epochs = due * snapshot.moment.batch_size / snapshot.moment.training_size
        hindmost = snapshot.comparison.epochs
        self._lead = min(max(self._lead, hindmost), hindmost + 1) + epochs
        self._report(self._experiment.advance_comparison(self._lead, 2 * SLICE))

    def _advance_traced(self) -> None:
        """One update that heeds the pause conditions, as a step does not, and is then shown."""
        before = self._experiment.snapshot.moment
        self._report(self._experiment.advance(1))
        after = self._experiment.snapshot
        edited = after.run.timeline.is_edited_at(after.moment.update)
        if after.moment.update == before.update + 1 and backpropagates(before) and not edited:
            script = Script(Trace(before))
            cursor = Cursor(script, script.last, Grain.UPDATE)
            self._experiment.snapshot = replace(after, cursor=cursor)

    def _step(self, grain: Grain) -> None:
        for _ in self._experiment.step(grain):
            if not self._inbox.empty():
                return
        self._report_step()

    def _report_step(self) -> None:
        pause, self._experiment.pause = self._experiment.pause, None
        self._report(pause)

    def _report(self, pause: Pause | None) -> None:
        if pause is None:
            return
        if pause.reason is Reason.DECISION and not self._one_decision:
            self._rest_until = 0.0 if self._pace == FLAT_OUT else time.perf_counter() + DWELL
            return
        self._play(False)
        self.said.emit(Message(pause.message, pause.reason is Reason.DIVERGED, reason=pause.reason))

    def _measure(self, now: float) -> None:
        then, before = self._sample
        if now - then >= 0.5:
            update = self._experiment.snapshot.moment.update
            self._speed, self._sample = max(update - before, 0) / (now - then), (now, update)
