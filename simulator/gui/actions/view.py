"""The View menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from simulator.gui.actions.record import SEPARATOR, Action, Entry, Submenu
from simulator.gui.focus import Tool
from simulator.gui.symbols import NOTATIONS, Notation
from simulator.gui.views import VIEWS
from simulator.gui.views.base import Slot

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _views(window: Window, menu: QMenu) -> None:
    frame = window.lab.frame
    for slot in list(Slot)[1:]:
        menu.addSeparator()
        for key, kind in VIEWS.items():
            if kind.slot is slot and frame and kind.applies(frame.snapshot):
                menu.addAction(kind.title, partial(window.stage.bring_forward, [key]))


def _toggle_detail(window: Window) -> None:
    if Slot.DETAIL in window.arrangement.views:
        window.stage.shut_detail()
    else:
        window.show_steps()


def _switch(name: str, title: str, key: str) -> Action:
    """For a yes-or-no part of the focus."""
    return Action(
        name.replace("_", "-"),
        title,
        lambda w: w.lab.look(**{name: not getattr(w.lab.focus, name)}),
        (key,),
        checked=lambda w: getattr(w.lab.focus, name),
    )


def _notation(notation: Notation) -> Action:
    return Action(
        notation.name.lower(),
        f"{notation.name}'s notation",
        lambda w: w.lab.look(notation=notation),
        checked=lambda w: w.lab.focus.notation is notation,
    )


def _theme(name: str, title: str) -> Action:
    return Action(
        f"theme-{name}", title, lambda w: w.set_theme(name), checked=lambda w: w.theme_name == name
    )


def _escape(window: Window) -> None:
    """Presenting ends only once there is nothing else to back out of."""
    lab, presenter = window.lab, window.presenter
    if presenter.lift_blank() or presenter.lift_spotlight():
        return
    has_hold = lab.focus.selected is not None or lab.focus.tool is not Tool.POINTER
    if not (has_hold or window.arrangement.enlarged or (lab.frame and lab.frame.status.task)):
        presenter.stop()
    lab.worker.cancel()
    lab.look(selected=None, tool=Tool.POINTER)
    window.stage.bring_forward([])


def _shown(name: str, title: str, *keys: str) -> Action:
    """For a yes-or-no part of the arrangement."""

    def toggle(window: Window) -> None:
        setattr(window.arrangement, name, not getattr(window.arrangement, name))
        window.stage.arrange()

    return Action(
        name.replace("_", "-"), title, toggle, keys, checked=lambda w: getattr(w.arrangement, name)
    )


MENU: list[Entry] = [
    Submenu("Show", _views),
    Action(
        "detail",
        "Step by step",
        _toggle_detail,
        ("D",),
        "detail",
        "Show or hide the step view and tables",
        checked=lambda w: Slot.DETAIL in w.arrangement.views,
    ),
    Action(
        "settings",
        "Settings",
        lambda w: w.stage.toggle_settings(),
        ("S",),
        "sliders",
        "Show or hide the settings",
        checked=lambda w: w.stage.shows_settings,
    ),
    _shown("every_setting", "Settings that the lesson hides"),
    _shown("text", "Lesson text", "W"),
    Action(
        "enlarge", "Enlarge the view under the pointer", lambda w: w.stage.toggle_enlarged(), ("F",)
    ),
    Action(
        "enlarge-next", "Enlarge each view in turn", lambda w: w.stage.enlarge_next(), ("Shift+F",)
    ),
    Action("escape", "Cancel, deselect and shrink", _escape, ("Esc",)),
    SEPARATOR,
    _switch("show_values", "Weights' values on the graph", "V"),
    _switch("asking", "Ask the class", "A"),
    *map(_notation, NOTATIONS),
    SEPARATOR,
    _theme("system", "Theme as the system's"),
    _theme("light", "Light theme"),
    _theme("dark", "Dark theme"),
    SEPARATOR,
    Action("reset-layout", "Reset the layout and preferences", lambda w: w.reset_preferences()),
]
