"""An action is one record, from which menus, buttons, shortcuts and the help sheet are made."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from simulator.gui.focus import Frame

if TYPE_CHECKING:
    from PySide6.QtWidgets import QMenu

    from simulator.gui.window import Window


@dataclass(frozen=True)
class Action:
    id: str
    name: str
    do: Callable[[Window], object]
    keys: tuple[str, ...] = ()
    glyph: str = ""
    tip: str = ""
    enabled: Callable[[Frame], bool] = lambda frame: True
    checked: Callable[[Window], bool] | None = None
    renamed: Callable[[Frame], str] | None = None
    clicker: tuple[str, ...] = ()  # more keys, which it takes over while presenting
    on_graph: bool = False  # it is in the graph's context menu too


@dataclass(frozen=True)
class Submenu:
    """One whose entries change, so it is filled each time it opens."""

    name: str
    fill: Callable[[Window, QMenu], None]


SEPARATOR = None
Entry = Action | Submenu | None
