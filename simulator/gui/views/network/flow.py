"""One update on the graph: activations flowing forward, and deltas back."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from simulator.arrays import Bools, Ints
from simulator.engine.network import CONSTANT
from simulator.experiment.stepping import Cursor, Grain, Phase
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.views.callout import draw_pill, pill_size
from simulator.gui.views.network.layout import Layout, along
from simulator.gui.views.network.values import short

_MOST_PULSES = 400


class Flow(NamedTuple):
    """What to show of an update at one instant of its animation."""

    outputs: Bools  # by position: those whose value is written
    deltas: Bools
    active: Ints  # the positions being worked out
    links: Ints  # the links that take part
    backward: bool
    share: float  # how far along them the pulses are


def flow_of(cursor: Cursor, progress: float) -> Flow:
    """A whole example sweeps forward and back as `progress` goes to 1; a finer step is one hop."""
    structure, step = cursor.trace.before.structure, cursor.step
    layers, last = structure.layer_of, len(structure.sizes) - 1
    outputs, deltas = cursor.known_units()
    nothing = np.empty(0, dtype=np.int64)
    if cursor.grain >= Grain.EXAMPLE:
        if progress >= 1:
            return Flow(outputs, deltas, nothing, nothing, False, 1.0)
        hop, share = divmod(progress * 2 * last, 1)
        backward = hop >= last
        layer = int(2 * last - hop if backward else hop + 1)
        links = np.flatnonzero(layers[structure.targets] == layer)
        return Flow(
            backward | (layers < layer),
            backward & (layers >= layer),
            nothing,
            links,
            backward,
            share,
        )
    if step.entry is not None:
        links = np.flatnonzero(
            layers[structure.targets] == step.layer
            if cursor.grain is Grain.PHASE
            else structure.entries == step.entry
        )
        return Flow(outputs, deltas, nothing, links, True, 1.0)
    if step.position is None or step.layer is None:
        active = structure.layer(0 if step.phase is Phase.PICK else -1)
        return Flow(
            outputs, deltas, nothing if step.phase is Phase.APPLY else active, nothing, False, 1.0
        )
    active = (
        structure.layer(step.layer) if cursor.grain is Grain.PHASE else np.array([step.position])
    )
    backward = step.phase is not Phase.FORWARD
    links = np.flatnonzero(np.isin(structure.sources if backward else structure.targets, active))
    return Flow(outputs, deltas, active, links, backward, progress)


def draw_pulses(painter: QPainter, layout: Layout, flow: Flow) -> None:
    links = flow.links[layout.structure.live_links[flow.links]]
    if flow.backward:
        links = links[layout.structure.sources[links] != CONSTANT]
    if flow.share >= 1 or layout.is_ladder or len(links) > _MOST_PULSES:
        return
    painter.setPen(QPen(QColor(theme.colours.card), 1))
    painter.setBrush(QColor(theme.colours.accent if flow.backward else theme.colours.text))
    for x, y in along(layout.controls(links), 1 - flow.share if flow.backward else flow.share)[
        :, 0
    ]:
        painter.drawEllipse(QPointF(x, y), theme.px(4), theme.px(4))


def draw_numbers(painter: QPainter, layout: Layout, frame: Frame, flow: Flow) -> None:
    """Each unit's output above its square and its error term below; on it, where room is short."""
    cursor, notation, colours = frame.cursor, frame.focus.notation, theme.colours
    assert cursor
    numbers, is_forward = (
        cursor.trace.example(cursor.step.example),
        cursor.step.phase is Phase.FORWARD,
    )
    secret = frame.hides_result and cursor.grain >= Grain.EXAMPLE
    width, height = pill_size("−0.000")
    for position in layout.tiles.tolist():
        (x, y), side, pitch = (
            layout.centres[position],
            layout.sizes[position],
            layout.pitches[position],
        )
        if pitch < height:
            continue
        lift = min(side / 2 + 0.3 * height, (pitch - height) / 2) * (pitch >= 2 * height + 2)
        is_asked = frame.hides_result and position in flow.active
        if flow.outputs[position]:
            hidden = layout.structure.layer_of[position] > 0 and (
                secret or (is_asked and is_forward)
            )
            text = "?" if hidden else short(numbers.out[position])
            draw_pill(painter, text, QPointF(x, y - lift), colours.text)
        if flow.deltas[position]:
            hidden = secret or (is_asked and not is_forward)
            value = "?" if hidden else short(notation.sign * numbers.delta[position])
            text = f"{notation.delta} {value}"
            aside = 0 if lift else (pill_size(text)[0] + width) / 2 + 1
            draw_pill(painter, text, QPointF(x - aside, y + lift), colours.accent)


def draw_band(painter: QPainter, start: QPointF, end: QPointF) -> None:
    """The link that is being dragged out."""
    painter.setPen(QPen(QColor(theme.colours.accent), 2.5 * theme.scale, Qt.PenStyle.DashLine))
    painter.drawLine(start, end)
