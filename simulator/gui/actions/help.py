"""The Help menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QToolTip

from simulator.gui.actions.record import SEPARATOR, Action, Entry
from simulator.gui.help import ABOUT, KEYS, SETTINGS, HelpSheets

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _show(window: Window, page: str) -> None:
    from simulator.gui.actions import MENUS  # of which this menu is one

    HelpSheets(window, MENUS, page).open()


def _explain(window: Window) -> None:
    """The sentence of the control that has the keyboard, or else the keys."""
    widget = QApplication.focusWidget()
    while widget and not widget.toolTip():
        widget = widget.parentWidget()
    if widget:
        QToolTip.showText(widget.mapToGlobal(widget.rect().bottomLeft()), widget.toolTip(), widget)
    else:
        _show(window, KEYS)


MENU: list[Entry] = [
    Action("explain", "Explain the control that has the keyboard", _explain, ("F1",)),
    Action("keys", "Keyboard shortcuts", partial(_show, page=KEYS), ("?",)),
    Action("glossary", "What the settings mean", partial(_show, page=SETTINGS), ("Shift+F1",)),
    SEPARATOR,
    Action("about", "About Perceptron Lab", partial(_show, page=ABOUT)),
]
