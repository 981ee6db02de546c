"""Between a lesson's scene and the window: setting one, and noting one down."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from simulator.engine.network import LinkId
from simulator.experiment.lessons.model import Scene
from simulator.experiment.stepping import Grain
from simulator.gui import preferences
from simulator.gui.focus import Focus, Frame, Part
from simulator.gui.symbols import NOTATIONS
from simulator.gui.worker import FLAT_OUT

if TYPE_CHECKING:
    from simulator.gui.window import Window

_NOTATIONS = {notation.name.lower(): notation for notation in NOTATIONS}


def focus_for(scene: Scene) -> Focus:
    usual = Focus()
    return replace(
        usual,
        grain=Grain[scene.grain.upper()] if scene.grain else usual.grain,
        show_values=bool(scene.show_values),
        asking=bool(scene.asking),
        selected=_part(scene.selected or []),
        decimals=scene.decimals or usual.decimals,
        notation=_NOTATIONS.get(scene.notation or "", usual.notation),
    )


def _part(ids: list[int]) -> Part | None:
    return LinkId(*ids) if len(ids) > 1 else next(iter(ids), None)


def preferred() -> Scene:
    """How the user likes numbers written, wherever a lesson does not say."""
    decimals = preferences.recall("decimals", 0)
    return Scene(
        decimals=decimals if 1 <= decimals <= 12 else None,
        notation=preferences.recall("notation", ""),
    )


def note_preferences(before: Focus, after: Focus) -> None:
    if after.decimals != before.decimals:
        preferences.remember("decimals", after.decimals)
    if after.notation is not before.notation:
        preferences.remember("notation", after.notation.name.lower())


def staging_of(window: Window, frame: Frame) -> dict[str, Any]:
    """The fields of a scene that say how the work is being shown."""
    focus, cursor, pace = frame.focus, frame.cursor, frame.status.pace
    part = focus.selected
    return {
        "views": window.stage.view_keys(),
        "choices": window.stage.choices(),
        "pace": 0.0 if pace == FLAT_OUT else float(pace),
        "grain": focus.grain.name.lower(),
        "show_values": focus.show_values,
        "asking": focus.asking,
        "selected": []
        if part is None
        else [*map(int, part if isinstance(part, tuple) else [part])],
        "decimals": focus.decimals,
        "notation": focus.notation.name.lower(),
        "worked": cursor.index + 1 if cursor and not cursor.is_applied else 0,
    }
