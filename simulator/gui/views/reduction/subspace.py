"""Where an auto-associator's reconstructions lie among the examples, beside PCA's subspace."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt

from simulator.arrays import Floats, Ints
from simulator.data.dataset import Axis, Dataset
from simulator.engine import measures
from simulator.experiment import reduction
from simulator.experiment.hidden import codes_of
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box, Plane
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, nearest, round_box
from simulator.gui.views.data.field import NOTHING
from simulator.gui.views.data.points import Points
from simulator.gui.views.inside.hidden_space import brief_keys
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.views.reduction import common
from simulator.notation import significant

_MOST_MISSES, _CURVE_POINTS = 120, 160


class Subspace(NamedTuple):
    plane: Plane
    labelled: Dataset
    rows: Ints
    places: Floats
    rebuilt: Floats  # the place of each row's reconstruction
    errors: Floats
    curve: Floats  # of all that a code of one unit can stand for
    pca: Floats
    angle: float
    note: str


@lru_cache(maxsize=2)
def _plane(data: Dataset, size: int) -> Plane:
    """With more than two inputs, PCA's subspace is seen edge on, as the horizontal axis."""
    axes, origin, directions = data.axes, np.zeros(2), np.eye(2)
    if len(axes) > 2:
        origin, every, _ = reduction.principal(data)
        pair = [0, min(size, len(axes) - 1)]
        axes = tuple(Axis(f"Principal component {number + 1}") for number in pair)
        directions = every[pair]
    places = Plane(axes, origin, directions, Box(0, 1, 0, 1)).places(data.points)
    return Plane(axes, origin, directions, round_box(places, 0.03, 1e-6))


def subspace_of(moment: Moment) -> Subspace:
    data, size, rows = moment.data, min(moment.structure.hidden), common.rows_to_draw(moment)
    plane, points, (mean, directions, _) = (
        _plane(data, size),
        data.points[rows],
        reduction.principal(data),
    )
    rebuilt = measures.respond(moment.network, data.inputs_for(points)).out.T
    reach = 3 * np.linalg.norm(points - mean, axis=1).max()
    pca = plane.places(mean + np.outer((-reach, reach), directions[0]))
    curve = _curve(moment, points) if size == 1 else None
    return Subspace(
        plane,
        reduction.with_classes(moment.settings, data),
        rows,
        plane.places(points),
        plane.places(rebuilt),
        np.square(rebuilt - points).sum(axis=1) / 2,
        NOTHING if curve is None else plane.places(curve),
        pca if size < len(data.axes) else NOTHING,
        reduction.angle_to_principal(moment),
        common.against_pca(moment),
    )


def _curve(moment: Moment, points: Floats) -> Floats | None:
    """Over the examples' codes. A straight line is carried on, right across the data."""
    codes = codes_of(moment, reduction.code_layer(moment.structure), points)
    curve = reduction.decoded(moment, np.linspace([codes.min()], [codes.max()], _CURVE_POINTS))
    if curve is None or not reduction.decodes_linearly(moment.structure):
        return curve
    along, reach = curve[-1] - curve[0], 3 * np.linalg.norm(points - curve[0], axis=1).max()
    return curve[0] + np.outer((-reach, reach), along / (np.linalg.norm(along) or 1.0))


class SubspaceView(Chart):
    key, title, slot = "subspace", "Subspace", Slot.PLOT
    applies = staticmethod(common.has_components)
    interval = 0.03
    shown: Subspace

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("The examples, their reconstructions and PCA's subspace")
        super().__init__(lab, plot)
        colours = theme.colours
        self._misses = plot.curve(colours.faint, 1)
        self._curve = plot.curve(colours.text, 2.5)
        self._pca = plot.curve(colours.negative, 2.5, dashed=True)
        self._rebuilt = plot.marks("o", 4, colours.text, colours.text, 0.5)
        for item in (self._curve, self._pca, self._rebuilt):
            item.setZValue(5)
        self.points = Points(plot)
        self._drawn: object = None

    def job(self, frame: Frame) -> Job:
        return lambda: subspace_of(frame.moment)

    def display(self, frame: Frame) -> None:
        shown, colours, (across, up) = self.shown, theme.colours, self.shown.plane.axes
        self.plot.across.name(across.name)
        self.plot.up.name(up.name)
        box = shown.plane.box
        self.plot.show_box(self.plot.to_scale(box) if across.scale == up.scale else box)
        if (drawn := (shown.labelled, len(shown.rows), shown.plane, self.size())) != self._drawn:
            self._drawn = drawn
            self.points.set(shown.labelled, shown.rows, shown.places)
        self.points.keep_as_pictures(frame.status.running)
        some, rebuilt = slice(0, None, -(-len(shown.rows) // _MOST_MISSES)), _tame(shown.rebuilt)
        misses = np.hstack([shown.places, rebuilt, np.full_like(rebuilt, np.nan)])[some]
        self._misses.setData(*misses.reshape(-1, 2).T)
        self._curve.setData(*_tame(shown.curve).T)
        self._rebuilt.setData(pos=NOTHING if len(shown.curve) else rebuilt)
        self._pca.setData(*shown.pca.T)
        network = Key("Network", colours.text, line=Qt.PenStyle.SolidLine)
        pca = Key("PCA", colours.negative, line=Qt.PenStyle.DashLine)
        angle = Key(f"Angle {shown.angle:.2f}°", room="Angle 00.00°")
        self.legend.set(
            [network if len(shown.curve) else Key("Reconstructions", colours.text, "o")]
            + [pca] * bool(len(shown.pca))
            + [angle] * bool(np.isfinite(shown.angle))
            + brief_keys(shown.labelled)
        )
        is_edge_on = not len(shown.curve) and len(shown.pca)
        self.say(shown.note, "PCA's subspace is seen edge on." * bool(is_edge_on))

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        if (found := nearest(self.plot, self.shown.places, place)) is None:
            return []
        name = common.example_name(frame.moment.data, int(self.shown.rows[found]))
        return [name, f"½ squared error {significant(self.shown.errors[found])}"]


def _tame(places: Floats) -> Floats:
    return np.clip(places, -1e12, 1e12)
