"""Actions to export."""

from __future__ import annotations

from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from simulator.export.results import RESULTS, Result
from simulator.gui.actions.record import SEPARATOR, Action, Entry, Submenu
from simulator.gui.views import VIEWS

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _commands() -> ModuleType:
    """Loaded when first wanted, since it needs the actions and most launches do not need it."""
    from simulator.gui.capture import commands

    return commands


def _offer(command: str, window: Window, menu: QMenu) -> None:
    """The window, then the views that are showing, then the others that apply."""
    if (frame := window.lab.frame) is None:
        return
    if command == "save_animation" and frame.moment.update <= frame.snapshot.run.timeline.horizon:
        menu.addAction("Train first").setEnabled(False)
        return
    shown = [
        card.view.key for card in window.stage.cards.values() if card.view and card.isVisible()
    ]
    others = [k for k, kind in VIEWS.items() if k not in shown and kind.applies(frame.snapshot)]
    do, dots = getattr(_commands(), command), "…" * (command != "copy_picture")
    menu.addAction(f"The window{dots}", partial(do, window, "window"))
    for keys in (shown, others):
        menu.addSeparator()
        for key in keys:
            menu.addAction(VIEWS[key].title + dots, partial(do, window, key))


def _copy_pointed(window: Window) -> None:
    cards = window.stage.cards.values()
    view = next((card.view.key for card in cards if card.view and card.underMouse()), "window")
    if window.lab.frame:
        _commands().copy_picture(window, view)


def _saving(result: Result) -> Action:
    return Action(
        f"export-{result.name}-{result.ending[1:]}",
        f"Export {result.title}…",
        lambda w: _commands().save_result(w, result),
    )


MENU: list[Entry] = [
    Action("copy-view", "Copy the view under the pointer", _copy_pointed, ("Ctrl+Shift+C",)),
    Submenu("Copy a picture of", partial(_offer, "copy_picture")),
    Submenu("Export a picture of", partial(_offer, "save_picture")),
    Submenu("Export an animation of", partial(_offer, "save_animation")),
    Action("worksheet", "Export a worksheet…", lambda w: _commands().save_worksheet(w, False)),
    Action(
        "worksheet-answers",
        "Export a worksheet with answers…",
        lambda w: _commands().save_worksheet(w, True),
    ),
    SEPARATOR,
    *map(_saving, RESULTS),
]
