"""Starting the program with a window."""

import gc
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QSocketNotifier, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from simulator.experiment.snapshot import Snapshot
from simulator.experiment.sources import Source
from simulator.gui.messages import unexpected
from simulator.gui.window import NAME, Window


class Application(QApplication):
    """macOS hands over a double-clicked file as an event, and not on the command line."""

    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def application() -> QApplication:
    existing = QApplication.instance()
    made = existing if isinstance(existing, QApplication) else Application(sys.argv[:1])
    made.setApplicationName(NAME)
    made.setDesktopFileName("perceptron-lab")
    return made


def opening_screen() -> Snapshot:
    return Source().open(guided=True).snapshot


def open_window(snapshot: Snapshot | None, path: Path | None = None, start: bool = False) -> Window:
    application()
    # The worker needs the interpreter for a moment between slices, and should not wait 5 ms for it.
    sys.setswitchinterval(0.0005)
    window = Window(lambda: snapshot or opening_screen(), path)
    window.take_usual_place()
    window.show()
    window.files.offer_recovery()
    if start:
        window.keeps_pace = True
        window.lab.play(True)
    return window


def launch(snapshot: Snapshot | None, path: Path | None, start: bool) -> int:
    program = application()
    window = open_window(snapshot, path, start)
    if isinstance(program, Application):
        program.file_opened.connect(window.files.open)
    sys.excepthook = lambda kind, error, trace: window.lab.said.emit(unexpected(error))
    # Left to itself, the cycle collector may run in the worker and destroy widgets from there.
    gc.freeze()
    collector = GarbageCollector(interval=2.0)
    with _closing_on_signals():
        code = program.exec()
    collector.timer.stop()
    window.leave(keep_work=True)
    return code


@contextmanager
def _closing_on_signals() -> Iterator[None]:
    """Ctrl-C or a kill closes the window. The socket wakes Qt's loop so that Python can see it."""
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: (reader.recv(1), QApplication.exit(0)))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        yield
        notifier.setEnabled(False)
        signal.set_wakeup_fd(-1)
