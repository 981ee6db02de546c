"""Bringing a user's table into the window, to learn from or to predict for."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from simulator.gui.importing.dialog import NOTHING_TO_PASTE, Supply, copied
from simulator.gui.importing.predictor import Predictor
from simulator.gui.importing.preview import Preview, close_previews

if TYPE_CHECKING:
    from simulator.experiment.moment import Moment
    from simulator.gui.window import Window


def open_table(window: Window, path: Path) -> None:
    _preview(window, Supply(path.name, path))


def paste_table(window: Window) -> None:
    supply = copied()
    if supply is None:
        window.lab.say(NOTHING_TO_PASTE, alert=True)
    elif isinstance(supply.content, Path):
        window.files.open(supply.content)
    else:
        _preview(window, supply)


def show_columns(window: Window) -> None:
    assert window.lab.frame
    moment = window.lab.frame.moment
    assert moment.data.origin
    table = moment.data.origin.table
    _preview(window, Supply(table.name, table), moment)


def show_predictor(window: Window) -> None:
    predictor = next((p for p in window.findChildren(Predictor) if p.isVisible()), None)
    predictor = predictor or Predictor(window)
    predictor.show()
    predictor.activateWindow()


def _preview(window: Window, supply: Supply, present: Moment | None = None) -> None:
    close_previews(window)
    window.lab.play(False)
    preview = Preview(window, supply, present)
    preview.show()
    preview.activateWindow()
