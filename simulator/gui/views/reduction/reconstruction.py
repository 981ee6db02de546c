"""The examples' codes, over what the network rebuilds from the one under the pointer."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats, Ints
from simulator.data.dataset import Axis, Dataset
from simulator.engine import measures
from simulator.experiment import reduction
from simulator.experiment.hidden import codes_of, components
from simulator.experiment.plane import Box, Plane
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import Canvas
from simulator.gui.views.chart import Chart, nearest, round_box
from simulator.gui.views.data.points import Points
from simulator.gui.views.inside.hidden_space import brief_keys
from simulator.gui.views.inside.selection import names_in
from simulator.gui.views.plot import Plot
from simulator.gui.views.reduction import common
from simulator.gui.views.reduction.pairs import Pairs, height_for, paint_pairs
from simulator.gui.widgets import tool
from simulator.notation import significant

_OTHERS = 24  # examples shown beside the chosen one, if there is room
Chosen = int | tuple[float, float]  # one of the examples drawn, or a place in the code space


class CodeSpace(NamedTuple):
    plane: Plane
    labelled: Dataset
    rows: Ints
    places: Floats  # with one code unit, the height is the example's error
    mark: Floats
    pairs: Pairs
    note: str


def code_space_of(frame: Frame, chosen: Chosen, last: Floats | None) -> CodeSpace:
    moment, data = frame.moment, frame.moment.data
    rows, layer = common.rows_to_draw(moment), reduction.code_layer(moment.structure)
    points = data.points[rows]
    codes = codes_of(moment, layer, points)
    rebuilt = measures.respond(moment.network, data.inputs_for(points)).out.T
    plane = _plane(frame, codes, last)
    places = plane.places(codes)
    if plane.is_line:
        places = np.column_stack([places, np.square(rebuilt - points).sum(axis=1) / 2])
    first = chosen % len(rows) if isinstance(chosen, int) else 0
    shown = np.append(first, np.resize(_mixed(len(rows)), min(_OTHERS, len(rows))))
    mark = places[[first]]
    pairs = Pairs(common.example_name(data, rows[first]), points[shown], rebuilt[shown])
    if isinstance(chosen, tuple):
        mark = np.array([chosen])
        pairs = _with_decoded(
            pairs, mark[0, : len(plane.axes)], reduction.decoded(moment, plane.points(mark))
        )
    labelled = reduction.with_classes(moment.settings, data)
    return CodeSpace(plane, labelled, rows, places, mark, pairs, common.against_pca(moment))


def _mixed(count: int) -> Ints:
    return np.random.default_rng(0).permutation(count)


def _with_decoded(pairs: Pairs, code: Floats, decoded: Floats | None) -> Pairs:
    if decoded is None:
        return pairs._replace(heading="A link goes round the code, so it cannot be decoded")
    pairs.inputs[0], pairs.outputs[0] = np.nan, decoded[0]
    return pairs._replace(heading=f"Decoded from ({', '.join(significant(c, 3) for c in code)})")


def _plane(frame: Frame, codes: Floats, last: Floats | None) -> Plane:
    """Of a longer code, the two directions in which it varies most."""
    size, box = codes.shape[1], Box(0, 1, 0, 1)
    if size > 2:
        axes = (Axis("Code, component 1"), Axis("Code, component 2"))
        return Plane(axes, codes.mean(axis=0), components(codes, last)[0], box)
    units = frame.moment.structure.layer(reduction.code_layer(frame.moment.structure))
    named = tuple(Axis(f"Code {names_in(frame).out(unit).text}") for unit in units)
    return Plane(named, np.zeros(size), np.eye(size), box)


class ReconstructionView(Chart):
    key, title, slot, leads = "reconstruction", "Reconstruction", Slot.PLOT, True
    applies = staticmethod(common.encodes)
    shown: CodeSpace

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("The examples' codes. Drag to decode any place.")
        super().__init__(lab, plot)
        self.pairs = Canvas("Inputs and their reconstructions")
        self.body.insertWidget(self.body.indexOf(plot) + 1, self.pairs)
        colours = theme.colours
        self._mark = plot.marks("o", 20, colours.text, theme.faded(colours.accent, 0.3), 2.2)
        self._mark.setZValue(5)
        self.points = Points(plot)
        self._chosen: Chosen = 0
        self._is_dragging = False
        self._drawn: object = None
        plot.pointed.connect(self._move)
        plot.released.connect(lambda: setattr(self, "_is_dragging", False))

    def tools(self) -> list[QWidget]:
        return [tool("Next", clicked=self._next, tip="Show the next example.")]

    def job(self, frame: Frame) -> Job:
        chosen, last = self._chosen, self.shown.plane.directions if self.shown else None
        return lambda: code_space_of(frame, chosen, last)

    def display(self, frame: Frame) -> None:
        shown, data, axes = self.shown, frame.moment.data, self.shown.plane.axes
        self.plot.across.name(axes[0].name)
        self.plot.up.name("½ squared error" if shown.plane.is_line else axes[1].name)
        self.plot.show_box(round_box(shown.places, 0.05, 0.1))
        if (drawn := (frame.moment, self.plot.size())) != self._drawn:
            self._drawn = drawn
            self.points.set(shown.labelled, shown.rows, shown.places)
        self._mark.setData(pos=shown.mark)
        self.legend.set(brief_keys(shown.labelled))
        self.pairs.setFixedHeight(height_for(data, QSizeF(self.size())))
        self.pairs.paint_with(
            lambda p: paint_pairs(p, QSizeF(self.pairs.size()), data, shown.pairs)
        )
        self.say(shown.note, hint="Drag to decode.")

    def press(self, frame: Frame, place: QPointF) -> None:
        self._is_dragging = True
        self._move(place)

    def _move(self, place: QPointF | None) -> None:
        row = None
        if place is not None and self.shown:
            if self._is_dragging:
                self._choose((place.x(), place.y()))
            elif (found := nearest(self.plot, self.shown.places, place)) is not None:
                self._choose(found)
                row = int(self.shown.rows[found])
        self.lab.look(row=row)

    def _next(self) -> None:
        self._choose(self._chosen + 1 if isinstance(self._chosen, int) else 0)

    def _choose(self, chosen: Chosen) -> None:
        if chosen != self._chosen:
            self._chosen = chosen
            self.refresh()
