"""Pictures, animations and worksheets, drawn by the live views' own code."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from simulator.errors import InputError
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.style import apply_theme
from simulator.gui.views import VIEWS


def export_view(snapshot: Snapshot, view: str, path: Path, size: tuple[int, int] | None) -> None:
    """For the command line. It needs no display, and knows nothing of the user's preferences."""
    # The window's actions import this package, and these import the actions.
    from simulator.gui.capture import pictures, tasks, worksheet
    from simulator.gui.capture.studio import WINDOW
    from simulator.gui.capture.subject import Subject

    if view not in (names := (WINDOW, *VIEWS, *worksheet.VIEWS)):
        raise InputError(
            f"There is no picture '{view}'. There are: {', '.join(names)}."
            " The weights and the history go to a .csv file."
        )
    if QApplication.instance() is None:
        if sys.platform == "linux":
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication(sys.argv[:1])
    apply_theme(theme.LIGHT)
    subject = Subject.opened(snapshot)
    if view == "step":  # with no step taken it would only say how to take one
        subject = subject.with_a_weight_selected()
    try:
        if view in worksheet.VIEWS:
            tasks.finish(worksheet.saving(subject, view, path, size))
        else:
            tasks.finish(pictures.saving(subject, view, path, size))
    finally:
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
