"""One frame of the graph, put together from links, units and whatever is in focus."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPen

from simulator.arrays import Floats, Ints
from simulator.engine.network import LinkId, Structure
from simulator.experiment.stepping import Grain
from simulator.gui import theme
from simulator.gui.focus import Frame, Part
from simulator.gui.symbols import Names
from simulator.gui.views.network import cones, links, units, values
from simulator.gui.views.network import flow as flows
from simulator.gui.views.network.layout import Layout
from simulator.gui.views.network.responses import Responses
from simulator.gui.views.shading import unit_name
from simulator.gui.views.tuning.saliency import Saliency
from simulator.notation import counted, significant

_MOST_LIT, _FEW = 800, 8


class Picture(NamedTuple):
    frame: Frame
    layout: Layout
    responses: Responses
    saliency: Saliency | None


def links_of(structure: Structure, part: Part | None) -> Ints:
    """A link and all that share its weight, or a unit's links."""
    if isinstance(part, LinkId) and (link := structure.find(part)) is not None:
        return np.flatnonzero(structure.entries == structure.entries[link])
    if isinstance(part, int) and (position := structure.position(part)):
        return np.append(structure.incoming(position), structure.outgoing(position))
    return np.empty(0, dtype=np.int64)


def paint(painter: QPainter, picture: Picture, progress: float) -> None:
    frame, layout, responses, saliency = picture
    structure, focus = layout.structure, frame.focus
    weights = frame.moment.network.weights
    flow = flows.flow_of(frame.cursor, progress) if frame.cursor else None
    parts = [part for part in (focus.lit or (focus.selected, focus.hovered)) if part is not None]
    marked = [links_of(structure, part) for part in parts if isinstance(part, LinkId)]
    if flow and frame.cursor and frame.cursor.step.entry is not None and not parts:
        marked += [flow.links] * (frame.cursor.grain is Grain.UNIT)
    haloed = np.concatenate([np.empty(0, dtype=np.int64), *marked])[:_MOST_LIT]
    lit: Ints | None
    apex = cones.apex_of(layout, focus)
    if focus.lit:
        lit = haloed
    elif apex:
        lit = None
    elif isinstance(focus.hovered, int) and structure.position(focus.hovered):
        lit = links_of(structure, focus.hovered)
    else:
        lit = flow.links if flow and len(flow.links) else None

    def draw(chosen: Ints, dimmed: bool = False) -> None:
        controls = layout.line_controls if chosen is layout.lines else layout.controls(chosen)
        levels = links.levels_of(weights[structure.entries[chosen]])
        ranks = saliency.ranks[structure.entries[chosen]] if saliency else None
        links.draw_links(painter, layout, chosen, controls, links.looks(levels, ranks, dimmed))

    if layout.is_ladder:
        units.draw_rails(painter, layout)
    draw(layout.lines, dimmed=lit is not None)
    units.draw_grids(painter, layout, responses)
    if apex:
        cones.draw_cone(painter, layout, apex)
    if lit is not None and len(lit) <= _MOST_LIT:
        draw(lit)
    if layout.geometry and len(haloed) >= _FEW:
        cones.draw_threads(painter, layout, haloed)
    elif len(haloed):
        _draw_link_halos(painter, layout, haloed, weights[structure.entries[haloed]])
        draw(haloed)
    if len(haloed):
        cones.mark_weights(painter, structure, layout.matrices if layout.geometry else [], haloed)
    if flow:
        flows.draw_pulses(painter, layout, flow)
    units.draw_units(painter, layout, responses)
    units.draw_names(painter, layout, frame.moment, bool(flow and layout.geometry))
    positions = [structure.position(part) for part in parts if isinstance(part, int)]
    for position in positions + (flow.active.tolist()[:64] if flow and not focus.lit else []):
        if position:
            units.draw_halo(painter, layout, position)
    if focus.show_values:
        values.draw_values(painter, layout, weights)
    if flow:
        flows.draw_numbers(painter, layout, frame, flow)


def _draw_link_halos(painter: QPainter, layout: Layout, chosen: Ints, weights: Floats) -> None:
    colour, levels = theme.faded(theme.colours.accent, 0.4), links.levels_of(weights).tolist()
    for controls, level in zip(layout.controls(chosen).tolist(), levels, strict=True):
        own = links.pen_for(links.Look(level), links.widest(layout)).widthF()
        width = (links.dot_size(layout) if layout.is_ladder else own) + theme.px(
            6 if len(chosen) < _FEW else 2
        )
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.RoundCap))
        if layout.is_ladder:
            painter.drawPoint(QPointF(*controls[0]))
        else:
            links.stroke(painter, controls)


def about(picture: Picture, part: Part | None) -> list[str]:
    """The lines of the callout for a link or a unit."""
    frame, structure = picture.frame, picture.layout.structure
    names = Names(structure, frame.focus.notation)
    if isinstance(part, LinkId) and (link := structure.find(part)) is not None:
        entry, source, target = (
            structure.entries[link],
            structure.sources[link],
            structure.targets[link],
        )
        before = " of the step before" * bool(structure.delayed[link])
        role = f"From {names.out(source).text}{before} to" if source else "The bias of"
        lines = [
            f"{names.weight(link).text} = {significant(frame.moment.network.weights[entry], 6)}"
        ]
        lines.append(f"{role} {names.out(target).text}")
        if (sharers := int((structure.entries == entry).sum())) > 1:
            lines.append(f"Shared by {sharers:,} links")
        state = "Pruned. " * bool(structure.pruned[entry]) or "Frozen. " * bool(
            structure.frozen[entry]
        )
        return [*lines, state + "Click to type a value."]
    if isinstance(part, int) and (position := structure.position(part)):
        layer, symbol = structure.layer_of[position], names.out(position).text
        name = unit_name(frame.moment, position)
        fan_in = int(structure.live_links[structure.incoming(position)].sum())
        value = (
            "?"
            if frame.hides_result and layer
            else significant(picture.responses.example[position])
        )
        geometry, row = picture.layout.geometry, picture.responses.row
        noun = "step" if structure.is_recurrent else "example"
        name = name or (geometry.place_of(position) if geometry else "")
        return [
            f"{symbol}: {name}" if name not in ("", symbol) else symbol,
            f"{structure.activations[layer - 1]}, {counted(fan_in, 'weight')}"
            if layer
            else "Input",
            f"{value} for " + ("the drawing" if row is None else f"{noun} {row + 1:,}"),
            *cones.about(picture.layout, position),
        ]
    return []
