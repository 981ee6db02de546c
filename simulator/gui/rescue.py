"""After a fault of the program's own: put the work somewhere safe, and say where."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from simulator.experiment.lessons.handout import as_work
from simulator.experiment.storage import SUFFIX
from simulator.gui.messages import Message, log_path
from simulator.gui.panels.banner import Ways

if TYPE_CHECKING:
    from simulator.gui.window import Window


class Rescue(QObject):
    _tried = Signal(str, object, bool)  # from the thread that writes

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._tried.connect(self._tell)
        window.lab.said.connect(self._hear)

    def _hear(self, message: Message) -> None:
        status, files = self._window.lab.worker.status, self._window.files
        if message.is_fault and not message.is_repeat and status:
            path = log_path().with_name(f"work-{datetime.now():%Y-%m-%d-%H%M%S}{SUFFIX}")
            done = partial(self._tried.emit, message.text, path)
            files.autosave.rescue(as_work(status.snapshot), path, done)

    def _tell(self, text: str, path: Path, is_written: bool) -> None:
        kept = f", and a copy is in {path}." if is_written else ", but no copy could be made."
        ways: Ways = {"Save as…": self._window.menus.actions["save-as"].trigger}
        self._window.banner.tell(f"{text} Your work is still open{kept}", True, ways, stays=True)
