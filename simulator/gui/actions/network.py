"""The Network menu: growing and shrinking by hand, and what can be done to the selection."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from simulator.arrays import Ints
from simulator.engine.network import LinkId
from simulator.experiment import edits
from simulator.experiment.tuning import cuts, procedures
from simulator.gui.actions.record import SEPARATOR, Action, Entry
from simulator.gui.focus import Frame
from simulator.gui.views.tuning.pruning import prune, prune_and_retrain

if TYPE_CHECKING:
    from simulator.gui.window import Window


def _layer(frame: Frame) -> int:
    """The hidden layer that the selection is in or leads to; failing that, the last."""
    structure, part = frame.moment.structure, frame.focus.selected
    position = structure.position(part.target if isinstance(part, LinkId) else part or 0)
    layer = int(structure.layer_of[position or 0])
    return layer if 1 <= layer <= len(structure.hidden) else len(structure.hidden)


def _on_layer(edit: Callable[..., edits.Edit]) -> Callable[[Window], object]:
    return lambda window: (
        window.lab.edit(edit, _layer(window.lab.frame)) if window.lab.frame else None
    )


def _has_hidden(frame: Frame) -> bool:
    return bool(frame.moment.structure.hidden)


def _selected_links(frame: Frame) -> Ints:
    """The selected link, or the links into the selected unit."""
    structure, part = frame.moment.structure, frame.focus.selected
    if isinstance(part, LinkId):
        return np.array(
            [link for link in [structure.find(part)] if link is not None], dtype=np.int64
        )
    return structure.incoming(structure.position(part or 0) or 0)


def _are_frozen(frame: Frame) -> bool:
    structure, links = frame.moment.structure, _selected_links(frame)
    return len(links) > 0 and bool(structure.frozen[structure.entries[links]].all())


def _is_pruned(frame: Frame) -> bool:
    is_link = isinstance(frame.focus.selected, LinkId)
    return is_link and not frame.moment.structure.live_links[_selected_links(frame)].all()


def _is_removable(frame: Frame) -> bool:
    structure, part = frame.moment.structure, frame.focus.selected
    if isinstance(part, LinkId):
        return len(_selected_links(frame)) > 0
    return 1 <= structure.layer_of[structure.position(part or 0) or 0] <= len(structure.hidden)


def _remove(window: Window) -> None:
    lab, part = window.lab, window.lab.focus.selected
    is_link = isinstance(part, LinkId)
    if lab.frame and _is_pruned(lab.frame):
        lab.edit(cuts.restore_link, part)
    elif lab.focus.saliency and part:  # as previewed, with the surgeon's correction
        prune(lab, cuts.prune_link if is_link else cuts.prune_unit, part)
    else:
        lab.edit(edits.remove_link if is_link else edits.remove_unit, part)


def _removal_name(frame: Frame) -> str:
    if isinstance(frame.focus.selected, LinkId):
        return "Restore the link" if _is_pruned(frame) else "Remove the link"
    return "Remove the selected unit"


def _freeze(window: Window) -> None:
    if frame := window.lab.frame:
        links = [frame.moment.structure.link_id(link) for link in _selected_links(frame).tolist()]
        window.lab.edit(edits.freeze, links, not _are_frozen(frame))


MENU: list[Entry] = [
    Action(
        "remove",
        "Remove the selection",
        _remove,
        ("Del", "Backspace"),
        enabled=_is_removable,
        renamed=_removal_name,
        on_graph=True,
    ),
    Action(
        "freeze",
        "Freeze the selection",
        _freeze,
        ("Z",),
        on_graph=True,
        enabled=lambda f: len(_selected_links(f)) > 0,
        renamed=lambda f: "Unfreeze the selection" if _are_frozen(f) else "Freeze the selection",
    ),
    SEPARATOR,
    Action(
        "add-unit",
        "Add a unit",
        _on_layer(edits.add_unit),
        ("U",),
        enabled=_has_hidden,
        on_graph=True,
    ),
    Action(
        "remove-unit",
        "Remove the newest unit",
        _on_layer(edits.shrink_layer),
        ("Shift+U",),
        enabled=_has_hidden,
    ),
    Action("add-layer", "Add a layer", _on_layer(edits.add_layer), ("L",), on_graph=True),
    Action(
        "remove-layer",
        "Remove the layer",
        _on_layer(edits.remove_layer),
        ("Shift+L",),
        enabled=_has_hidden,
        on_graph=True,
    ),
    SEPARATOR,
    Action("tuning", "Grow and prune…", lambda w: w.stage.bring_forward(["tuning"]), ("T",)),
    Action(
        "decision",
        "Run to the next decision",
        lambda w: w.lab.run_to_decision(),
        ("G",),
        enabled=lambda f: procedures.is_active(f.moment),
    ),
    Action(
        "prune-weight",
        "Prune the least salient weight",
        lambda w: prune(w.lab, cuts.prune_link),
        ("X",),
    ),
    Action(
        "prune-unit",
        "Prune the least salient unit",
        lambda w: prune(w.lab, cuts.prune_unit),
        ("Shift+X",),
        enabled=_has_hidden,
    ),
    Action("prune-and-retrain", "Prune and retrain", lambda w: prune_and_retrain(w.lab)),
    Action(
        "restore",
        "Restore every pruned weight",
        lambda w: w.lab.edit(cuts.restore_all),
        enabled=lambda f: bool(f.moment.untuned or f.moment.structure.pruned.any()),
    ),
    Action(
        "clear-units",
        "Clear cut-off units",
        lambda w: w.lab.edit(cuts.clear_units),
        enabled=lambda f: bool(f.moment.structure.pruned.any()),
    ),
]
