"""Bringing a user's table into the window."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from simulator.data.reader import read_table
from simulator.experiment.sources import Source

if TYPE_CHECKING:
    from simulator.gui.window import Window


def open_table(window: Window, path: Path) -> None:
    window.files.replace_work(path.name, lambda: Source(table=read_table(path)).open().snapshot)
