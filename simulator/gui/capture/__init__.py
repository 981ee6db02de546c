"""Pictures of the window and of its views, drawn by the live views' own code."""

import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from simulator.errors import InputError
from simulator.experiment.snapshot import Snapshot
from simulator.gui.app import application
from simulator.gui.views import find_view
from simulator.gui.window import Window

_WINDOW, _VIEW = (1600, 900), (1200, 800)


def export_view(snapshot: Snapshot, view: str, path: Path, size: tuple[int, int] | None) -> None:
    """Needs no display."""
    kind = None if view == "window" else find_view(view)
    if kind and not kind.applies(snapshot):
        raise InputError(f"The view '{view}' has nothing to show for this experiment.")
    if QApplication.instance() is None and sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application()
    window = Window(lambda: snapshot)
    window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    try:
        window.resize(*(size or _WINDOW))
        window.show()
        _settle(window)
        if not window.grab().save(str(path)):
            raise InputError(f"Cannot write {path}.")
    finally:
        window.leave()


def _settle(window: Window) -> None:
    while True:
        QApplication.processEvents()
        if window.lab.is_settled:
            return
        time.sleep(0.002)
