"""Running an export from the window, a step at a time, with its progress and a way to cancel."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QDialog, QProgressBar

from simulator.errors import InputError
from simulator.gui import theme
from simulator.gui.capture.tasks import Task
from simulator.gui.messages import unexpected
from simulator.gui.widgets import STRETCH, column, label, push, row

if TYPE_CHECKING:
    from simulator.gui.window import Window

_PATIENCE = 0.5  # seconds before it is worth showing


class Progress(QDialog):
    """It is not modal, and takes no keys from the window when it appears."""

    def __init__(self, window: Window, task: Task[None], doing: str, done: str) -> None:
        super().__init__(window)
        self._lab, self._task, self._done = window.lab, task, done
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.bar = QProgressBar(textVisible=False, maximum=0)
        self.bar.setMinimumWidth(theme.px(300))
        self.bar.setAccessibleName("Progress of the export")
        self.cancel = push("Cancel", self.reject, "Stop, and write nothing.")
        parts = label(f"{doing}…", wrap=True), self.bar, row(STRETCH, self.cancel)
        self.setLayout(column(*parts, gap=12, margin=16))
        self._began, self._timer = time.perf_counter(), QTimer(self, interval=4)
        self._timer.timeout.connect(self._step)
        self._timer.start()
        window.installEventFilter(self)

    def _step(self) -> None:
        try:
            share = next(self._task)
        except StopIteration:
            self._lab.say(self._done)
        except InputError as error:
            self._lab.say(str(error), alert=True)
        except Exception as error:
            self._lab.said.emit(unexpected(error))
        else:
            self._show(share)
            return
        self.accept()

    def _show(self, share: float | None) -> None:
        if share is not None:
            self.bar.setMaximum(1000)
            self.bar.setValue(int(1000 * share))
        if self.isHidden() and time.perf_counter() - self._began > _PATIENCE:
            self.show()

    def done(self, result: int) -> None:
        self._timer.stop()
        self._task.close()
        super().done(result)
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Hide and not event.spontaneous():  # the window has closed
            self.reject()
        return False
