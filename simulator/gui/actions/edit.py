"""The Edit menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from simulator.gui.actions.record import SEPARATOR, Action, Entry
from simulator.gui.focus import Tool
from simulator.gui.views.data.mouse import can_edit

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _go_through_history(window: Window, back: bool) -> None:
    window.lab.play(False)
    window.lab.send(lambda experiment: experiment.undo() if back else experiment.redo())
    window.lab.edited.emit()


def _tool(tool: Tool, name: str, key: str) -> Action:
    return Action(
        tool.value,
        name,
        lambda w: w.lab.look(tool=tool),
        (key,),
        enabled=can_edit,
        checked=lambda w: w.lab.focus.tool is tool,
    )


def _next_class(window: Window) -> None:
    window.lab.look(tool=Tool.BRUSH, brush_class=window.lab.focus.brush_class + 1)


MENU: list[Entry] = [
    Action(
        "undo",
        "Undo",
        partial(_go_through_history, back=True),
        ("Ctrl+Z",),
        "undo",
        enabled=lambda f: bool(f.status.undo),
        renamed=lambda f: f"Undo “{f.status.undo}”" if f.status.undo else "Undo",
    ),
    Action(
        "redo",
        "Redo",
        partial(_go_through_history, back=False),
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        "redo",
        enabled=lambda f: bool(f.status.redo),
        renamed=lambda f: f"Redo “{f.status.redo}”" if f.status.redo else "Redo",
    ),
    SEPARATOR,
    _tool(Tool.POINTER, "Move points", "M"),
    _tool(Tool.BRUSH, "Paint points", "P"),
    _tool(Tool.ERASER, "Erase points", "E"),
    Action("next-class", "Paint the next class", _next_class, ("C",), enabled=can_edit),
    SEPARATOR,
    Action(
        "clear-ghosts",
        "Clear earlier curves",
        lambda w: w.lab.send(lambda e: e.clear_ghosts()),
        enabled=lambda f: bool(f.snapshot.ghosts),
    ),
]
