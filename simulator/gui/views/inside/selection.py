"""The shared selection, in terms of the present network."""

import numpy as np

from simulator.arrays import Ints
from simulator.engine.network import LinkId, Structure
from simulator.gui.focus import Frame
from simulator.gui.symbols import Names


def names_in(frame: Frame) -> Names:
    return Names(frame.moment.structure, frame.focus.notation)


def selected_link(frame: Frame) -> int | None:
    part = frame.focus.selected
    return frame.moment.structure.find(part) if isinstance(part, LinkId) else None


def selected_unit(frame: Frame, end: str) -> int | None:
    """The position of the selected unit, or of the selected link's "source" or "target"."""
    part = frame.focus.selected
    if part is None:
        return None
    return frame.moment.structure.position(getattr(part, end) if isinstance(part, LinkId) else part)


def selected_links(frame: Frame) -> Ints:
    """The selected link, or those into and out of the selected unit."""
    structure, part = frame.moment.structure, frame.focus.selected
    if isinstance(part, int) and (position := structure.position(part)):
        return np.append(structure.incoming(position), structure.outgoing(position))
    link = selected_link(frame)
    return np.array([] if link is None else [link], dtype=np.int64)


def layer_name(structure: Structure, layer: int) -> str:
    if layer == len(structure.sizes) - 1:
        return "Output"
    return f"Hidden {layer}" if len(structure.hidden) > 1 else "Hidden"
