"""The File menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from simulator.gui import files, preferences
from simulator.gui.actions import export, tables
from simulator.gui.actions.record import SEPARATOR, Action, Entry, Submenu

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _recent(window: Window, menu: QMenu) -> None:
    for path in preferences.recent_files():
        menu.addAction(path.name.replace("&", "&&"), partial(window.files.open, path))
    if menu.isEmpty():
        menu.addAction("None yet").setEnabled(False)


MENU: list[Entry] = [
    Action(
        "open",
        "Open…",
        lambda w: w.files.ask("Open an experiment or a lesson", files.OPENABLE, w.files.open),
        ("Ctrl+O",),
        "open",
    ),
    Submenu("Open recent", _recent),
    SEPARATOR,
    *tables.MENU,
    SEPARATOR,
    Action("save", "Save", lambda w: w.files.save(), ("Ctrl+S",)),
    Action("save-as", "Save as…", lambda w: w.files.save_as(), ("Ctrl+Shift+S",)),
    SEPARATOR,
    *export.MENU,
    SEPARATOR,
    Action("quit", "Quit", lambda w: w.close(), ("Ctrl+Q",)),
]
