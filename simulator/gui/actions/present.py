"""The Present menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from simulator.gui.actions.record import SEPARATOR, Action, Entry, Submenu

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _displays(window: Window, menu: QMenu) -> None:
    for number, display in enumerate(QGuiApplication.screens(), 1):
        name = (display.model() or display.name() or "Display").replace("&", "&&")
        text = f"{number}: {name}, {display.size().width()} × {display.size().height()}"
        action = menu.addAction(text, partial(window.presenter.start_on, display))
        action.setCheckable(True)
        action.setChecked(display is window.presenter.display)


MENU: list[Entry] = [
    Action(
        "present",
        "Present",
        lambda w: w.presenter.toggle(),
        ("F5", "Shift+F5"),
        "present",
        "Fill the display for an audience, or come back",
        checked=lambda w: w.presenter.is_on,
    ),
    Submenu("Present on", _displays),
    SEPARATOR,
    Action(
        "spotlight",
        "Spotlight",
        lambda w: w.presenter.toggle_spotlight(),
        ("O",),
        "spotlight",
        "Dim all but what the pointer is on",
        checked=lambda w: w.presenter.spotlight is not None,
    ),
    Action(
        "blank",
        "Blank the screen",
        lambda w: w.presenter.toggle_blank(),
        clicker=("B", "."),
    ),
    SEPARATOR,
    Action(
        "sideways",
        "My clicker sends Left and Right",
        lambda w: w.presenter.set_sideways(not w.presenter.turns_sideways),
        checked=lambda w: w.presenter.turns_sideways,
    ),
]
