"""The examples as a hidden layer sees them, with the input grid warped into its space."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TEST, TRAIN, Axis, Dataset
from simulator.experiment.hidden import codes_of, components, seen_from
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box, Plane
from simulator.experiment.reduction import code_layer
from simulator.experiment.sampling import affordable, some_of, spread
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, nearest, round_box, round_range
from simulator.gui.views.data import field
from simulator.gui.views.data.points import MAX_POINTS, Points, point_keys
from simulator.gui.views.inside.selection import layer_name, names_in, selected_unit
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.views.shading import class_name
from simulator.gui.widgets import Choice
from simulator.notation import percent, significant

_COMPONENTS = -1
_RANGES = {"tanh": (-1.12, 1.12), "sigmoid": (-0.07, 1.07), "threshold": (-0.3, 1.3)}
_GRID_LINES, _GRID_POINTS = 9, 28
_MOST_LISTED = 256
_SHADES = 3  # of each sign; every shade is another item to move in each frame
_SOLID = Qt.PenStyle.SolidLine
Pair = tuple[int, ...] | None  # units by their place in the layer; None is principal components


class Space(NamedTuple):
    layer: int
    pair: Pair
    plane: Plane  # through the layer's space
    share: float  # of the variance, that the principal components hold
    rows: Ints
    places: Floats
    grid: Floats
    answers: field.Field


def space_of(frame: Frame, layer: int, pair: Pair, last: Floats | None) -> Space:
    moment, data = frame.moment, frame.moment.data
    rows = np.flatnonzero(data.membership != TEST)
    rows = rows[some_of(len(rows), min(affordable(moment, 5e7), MAX_POINTS))]
    codes, share = codes_of(moment, layer, data.points[rows]), 1.0
    units, names = moment.structure.layer(layer), names_in(frame)
    if pair is None:
        origin, (directions, share) = codes.mean(axis=0), components(codes, last)
        axes: tuple[Axis, ...] = (Axis("Principal component 1"), Axis("Principal component 2"))
    else:
        origin, directions = np.zeros(len(units)), 1.0 * np.equal.outer(pair, range(len(units)))
        axes = tuple(Axis(f"Hidden unit {names.out(units[i]).text}") for i in pair)
    box = frame.plane.box
    plane = Plane(axes, origin, directions, box)
    places, grid = plane.places(codes), field.NOTHING
    limits = _RANGES.get(moment.structure.activations[layer - 1]) if pair else None
    if plane.is_line:
        heights = _heights(data, rows)
        places = np.column_stack([places, heights])
        up = (-0.1, 1.1) if data.classes else round_range(heights, 0.08, 1e-6)
        box = Box(*(limits or round_range(places[:, 0], 0.05, 0.1)), *up)
    else:
        box = Box(*limits, *limits) if limits else round_box(places, 0.05, 0.1)
        if frame.plane.is_whole:
            grid = _warped_grid(frame, layer, plane)
    plane = Plane(axes, origin, directions, box)
    return Space(layer, pair, plane, share, rows, places, grid, _answers(frame, layer, plane))


def _heights(data: Dataset, rows: Ints) -> Floats:
    """With one unit across, the class or the target goes up, as in the plot of one input."""
    if data.classes:
        return data.labels[rows] / (len(data.classes) - 1)
    return data.outputs[0].to_own(data.targets[rows, 0])


def _warped_grid(frame: Frame, layer: int, plane: Plane) -> Floats:
    """Lines across the examples' range, each along one input."""
    points = frame.moment.data.points
    along, at = np.meshgrid(np.linspace(0, 1, _GRID_POINTS), np.linspace(0, 1, _GRID_LINES))
    lines = np.vstack([np.dstack([along, at]), np.dstack([at, along])])
    if points.shape[1] == 1:
        lines = np.linspace(0, 1, 4 * _GRID_POINTS)[None, :, None]
    inputs = points.min(axis=0) + np.ptp(points, axis=0) * np.vstack(list(lines))
    places = plane.places(codes_of(frame.moment, layer, inputs)).reshape(len(lines), -1, 2)
    return np.hstack([places, np.full((len(lines), 1, 2), np.nan)]).reshape(-1, 2)


def _answers(frame: Frame, layer: int, plane: Plane) -> field.Field:
    """Only where a place on the plot decides the network's answer."""
    above = seen_from(frame.moment, layer) if plane.is_whole else None
    if above is None:
        return field.Field(None, field.NOTHING)
    answers = field.field_of(above, plane, plane.box, not frame.status.running)
    if plane.is_line and not above.data.classes:  # the points are the first output's targets
        return answers._replace(line=np.split(answers.line, len(above.data.outputs))[0])
    return answers


class HiddenSpaceView(Chart):
    key, title, slot = "hidden-space", "Hidden space", Slot.PLOT
    interval = 0.08
    shown: Space

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        structure = snapshot.moment.structure
        return bool(structure.hidden) and not structure.is_recurrent

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("The examples in a hidden layer's space")
        self.layer = Choice("Hidden layer", self._choose_layer).narrow()
        self.across = Choice("Unit across", lambda unit: self._choose(unit, 0)).narrow(3)
        self.up = Choice("Unit up", lambda unit: self._choose(unit, 1)).narrow(3)
        super().__init__(lab, plot, self.layer, self.across, self.up)
        self._layer = 0  # none chosen
        self._pair: Pair = None
        self._followed: object = None
        self._listed: object = None
        colours = theme.colours
        self._picture = plot.picture()
        self._grid = plot.curve(colours.faint, 1)
        self._line = plot.curve(colours.text, 2)
        self._ring = plot.marks("o", 22, colours.text, theme.faded(colours.accent, 0.25), 2)
        self._ring.setZValue(5)
        self.points = Points(plot)
        plot.pointed.connect(lambda place: lab.look(row=self._row_at(place)))

    def _choose_layer(self, layer: int) -> None:
        self._layer, self._pair = layer, None
        self.refresh()

    def _choose(self, unit: int, side: int) -> None:
        pair = list(self._pair or (0, 1))
        if unit == pair[1 - side]:
            pair.reverse()
        pair[side] = unit
        self._pair = None if unit == _COMPONENTS else tuple(pair)
        self.refresh()

    def _follow(self, frame: Frame) -> None:
        """A hidden unit that is newly selected goes on an axis."""
        structure, selected = frame.moment.structure, frame.focus.selected
        is_new, self._followed = selected != self._followed, selected
        position = selected_unit(frame, "target") if is_new and isinstance(selected, int) else None
        if position and 0 < (layer := int(structure.layer_of[position])) <= len(structure.hidden):
            if layer != self._layer:
                self._choose_layer(layer)
            unit = int(position - structure.starts[layer])
            first = (self._pair or (int(unit == 0),))[0]
            if structure.sizes[layer] > 2 and unit not in (self._pair or ()):
                self._pair = (unit, first)

    def job(self, frame: Frame) -> Job:
        self._follow(frame)
        hidden = frame.moment.structure.hidden
        narrowest = code_layer(frame.moment.structure)
        layer = self._layer if 0 < self._layer <= len(hidden) else narrowest
        width, pair = hidden[layer - 1], self._pair
        if pair is None or max(pair) >= width:
            pair = tuple(range(width)) if width <= 2 else None
        last = self.shown.plane.directions if self.shown else None
        return lambda: space_of(frame, layer, pair, last)

    def display(self, frame: Frame) -> None:
        shown, moment, plane = self.shown, frame.moment, self.shown.plane
        self._list_units(frame)
        self.plot.across.name(plane.axes[0].name)
        self.plot.up.name(_height_name(moment) if plane.is_line else plane.axes[1].name)
        self.plot.show_box(plane.box)
        self._picture.set(shown.answers.image, plane.box)
        self._grid.setData(*shown.grid.T)
        self._line.setData(*np.clip(shown.answers.line, -1e12, 1e12).T)
        is_shaded = not moment.data.classes and not plane.is_line
        shades = field.regression_shade(moment, moment.data.targets[shown.rows, 0])
        shades = np.rint(shades * _SHADES) / _SHADES
        self.points.set(moment.data, shown.rows, shown.places, shades if is_shaded else None)
        self._ring.setData(pos=shown.places[shown.rows == frame.focus.row])
        self.legend.set(_keys(moment, shown, is_shaded))
        total = int((moment.data.membership != TEST).sum())
        self.say(
            f"These two hold {percent(shown.share)} of the variance." * (shown.pair is None),
            f"{len(shown.rows):,} of {total:,} examples shown." * (len(shown.rows) < total),
        )

    def _list_units(self, frame: Frame) -> None:
        structure, names, shown = frame.moment.structure, names_in(frame), self.shown
        if (names, shown.layer, shown.pair) == self._listed:
            return
        self._listed, units = (names, shown.layer, shown.pair), structure.layer(shown.layer)
        layers = {n: layer_name(structure, n) for n in range(1, len(structure.hidden) + 1)}
        self.layer.offer(layers).show_value(shown.layer)
        listed = sorted({*spread(units - units[0], _MOST_LISTED).tolist(), *(shown.pair or ())})
        labels = {i: names.out(units[i]).text for i in listed}
        for side, choice in enumerate((self.across, self.up)):
            choice.setVisible(len(units) > 2)
            if len(units) > 2:
                choice.offer({_COMPONENTS: f"PC {side + 1}"} | labels)
                choice.show_value(shown.pair[side] if shown.pair else _COMPONENTS)
        self.layer.setVisible(len(layers) > 1)
        self.choosers.setVisible(len(layers) > 1 or len(units) > 2)

    def _row_at(self, place: QPointF | None) -> int | None:
        if place is None or self.shown is None:
            return None
        found = nearest(self.plot, self.shown.places, place)
        return None if found is None else int(self.shown.rows[found])

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        data, row = frame.moment.data, self._row_at(place)
        if row is None:
            return []
        at = self.shown.places[self.shown.rows == row][0]
        target = significant(data.outputs[0].to_own(data.targets[row, 0]))
        return [
            f"{'Training' if data.membership[row] == TRAIN else 'Validation'} example {row + 1:,}",
            *(
                f"{a.name} = {significant(v)}"
                for a, v in zip(self.shown.plane.axes, at, strict=False)
            ),
            class_name(data.classes[data.labels[row]]) if data.classes else f"Target {target}",
        ]


def _height_name(moment: Moment) -> str:
    return "Class, and output" if moment.data.classes else moment.data.outputs[0].name


def brief_keys(data: Dataset, is_shaded: bool = False) -> list[Key]:
    """Many classes go by their bare names, or ten digits would crowd out the plot."""
    keys = point_keys(data, is_shaded)
    named = zip(keys, data.classes if len(data.classes) > 4 else (), strict=False)
    brief = [key._replace(text=name) for key, name in named]
    return brief + keys[len(brief) :]


def _keys(moment: Moment, space: Space, is_shaded: bool) -> list[Key]:
    keys, colours, axis = brief_keys(moment.data, is_shaded), theme.colours, moment.data.outputs[0]
    if is_shaded:
        for sign, colour in ((-1, colours.negative), (1, colours.positive)):
            value = axis.to_own(sign * field.shade_limit(moment))
            keys.append(Key(f"{axis.name} = {significant(value, 3)}", colour, "s"))
    if space.answers.image is not None or len(space.answers.line):
        is_boundary = moment.data.classes and not space.plane.is_line
        keys.append(Key("Boundary" if is_boundary else "Network", colours.text, line=_SOLID))
    if len(space.grid):
        name = "Input grid" if len(moment.data.axes) > 1 else "Input line"
        keys.append(Key(name, colours.faint, line=_SOLID))
    return keys
