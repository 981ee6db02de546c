"""The examples over the decision regions and boundary, or with the fitted curve or surface."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TRAIN
from simulator.engine import measures
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box, Plane, plotted
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame, Tool
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.symbols import Names
from simulator.gui.views.base import Slot, View
from simulator.gui.views.data import field
from simulator.gui.views.data.line_handles import arrow_from, handles_of
from simulator.gui.views.data.mouse import Mouse, can_edit
from simulator.gui.views.data.points import Points, point_keys, shown_rows
from simulator.gui.views.data.tools import DataTools
from simulator.gui.views.legend import Key, Legend
from simulator.gui.views.plot import Plot
from simulator.gui.views.shading import class_name
from simulator.gui.views.tuning.saliency import without_hovered
from simulator.gui.widgets import column
from simulator.notation import significant

_SOLID, _DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine


class Scene(NamedTuple):
    box: Box
    field: field.Field
    before: Floats  # the boundary or curve before the last step, or without a candidate for pruning
    truth: Floats
    unit: int | None  # the position of the unit that is shown in place of the outputs
    points: tuple[Ints, Floats] | None  # rows and places, if they have changed
    example: Floats  # the places of the examples that are being learnt from, or are next


def scene_of(frame: Frame, box: Box, with_points: bool) -> Scene:
    moment, plane, cursor = frame.moment, frame.plane, frame.cursor
    fine, hovered = not frame.status.running or frame.status.pace < 10, frame.focus.hovered
    unit = moment.structure.position(hovered) or None if isinstance(hovered, int) else None
    before = field.NOTHING
    if pruned := without_hovered(frame):
        unit, before = None, field.field_of(pruned, plane, box, fine).line
    elif cursor and cursor.is_applied and unit is None:
        before = field.field_of(cursor.trace.before, plane, box, fine).line
    points = None
    if with_points:
        rows = shown_rows(moment.data)
        points = rows, plotted(plane, moment.data, rows)
    if cursor:
        example = cursor.trace.rows[[cursor.step.example]]
    elif fine and moment.learner.order is not None:  # an example has been chosen by hand
        example = moment.data.parts[TRAIN].rows[moment.next_rows[:1]]
    else:
        example = np.empty(0, dtype=np.int64)
    shown = field.field_of(moment, plane, box, fine, unit)
    truth = field.truth_of(moment, plane, box)
    return Scene(box, shown, before, truth, unit, points, plotted(plane, moment.data, example))


class DataView(View):
    key, title, slot = "data", "Data", Slot.PLOT

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return not snapshot.moment.structure.is_recurrent  # its answer depends on what came before

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        colours = theme.colours
        self.plot, self.legend = Plot("The examples and the network's answers"), Legend()
        self.controls = DataTools(lab)
        self.setLayout(column(self.controls.axes, self.legend, self.plot, gap=2))
        self.scene: Scene | None = None
        self._size = self.plot.size()
        self._pointed: int | None = None
        self._picture = self.plot.picture()
        self._truth = self.plot.curve(colours.validation, 2, dashed=True)
        self._before = self.plot.curve(colours.accent, 1.6, dashed=True)
        self._line = self.plot.curve(colours.text, 2)
        self._ring = self.plot.marks("o", 24, colours.text, theme.faded(colours.accent, 0.25), 2.5)
        self._handles = self.plot.marks("s", 12, colours.card, colours.accent, 1.5)
        self._arrow = self.plot.curve(colours.accent, 2.2)
        for item in (self._line, self._arrow, self._ring, self._handles):
            item.setZValue(5)
        self.points = Points(self.plot)
        self.mouse = Mouse(lab, self.plot, self.points)
        self.plot.reshaped.connect(self.refresh)
        self.plot.pointed.connect(self._move)
        self.plot.pressed.connect(self._press)
        self.plot.released.connect(self.mouse.release)

    def tools(self) -> list[QWidget]:
        return [self.controls.header]

    def job(self, frame: Frame) -> Job:
        plane, last = frame.plane, self.frame
        box = self.plot.to_scale(plane.box) if _keeps_angles(plane) else plane.box
        is_new = (
            last is None or last.moment.data is not frame.moment.data or last.plane is not plane
        )
        is_new |= self._size != self.plot.size()  # markers are sized to the plot
        self._size = self.plot.size()
        return lambda: scene_of(frame, box, is_new)

    def draw(self, frame: Frame, scene: Scene) -> None:
        moment, plane, self.scene = frame.moment, frame.plane, scene
        self.controls.draw(frame)
        self.plot.across.name(plane.axes[0].name)
        self.plot.up.name(_height_name(moment) if plane.is_line else plane.axes[1].name)
        self.plot.show_box(scene.box)
        self._picture.set(scene.field.image, scene.box)
        for item, line in (
            (self._line, scene.field.line),
            (self._before, scene.before),
            (self._truth, scene.truth),
        ):
            item.setData(*np.clip(line, -1e12, 1e12).T)
        if scene.points:
            rows, places = scene.points
            shades = (
                field.regression_shade(moment, moment.data.targets[rows, 0])
                if _is_shaded(frame)
                else None
            )
            self.points.set(moment.data, rows, places, shades)
        self.points.keep_as_pictures(frame.status.running)
        self.mouse.handles = (
            handles_of(moment, plane) if frame.focus.tool is Tool.POINTER else field.NOTHING
        )
        dragged = self.mouse.dragged_handles
        for item, places in (
            (self._ring, scene.example),
            (self._handles, self.mouse.handles if dragged is None else dragged),
        ):
            if len(places) or len(item.data):
                item.setData(pos=places)
        has_arrow = _keeps_angles(plane) and scene.unit is None
        arrow = arrow_from(self.mouse.handles if has_arrow else field.NOTHING)
        self._arrow.setData(*arrow.T)
        keys = [Key("Direction of w", theme.colours.accent, line=_SOLID)] * bool(len(arrow))
        self.legend.set(_keys(frame, scene, len(self.points.rows)) + keys)
        self._tell(frame, self.plot.pointer)

    def _press(self, place: QPointF) -> None:
        if self.frame is not None:
            self.mouse.press(self.frame, place)

    def _move(self, place: QPointF | None) -> None:
        if self.frame is not None:
            if place is not None:
                self.mouse.move(self.frame, place)
            self._tell(self.frame, place)

    def _tell(self, frame: Frame, place: QPointF | None) -> None:
        painting = frame.focus.tool is not Tool.POINTER and can_edit(frame)
        row = None if place is None or painting else self.mouse.row_at(place)
        on_handle = place is not None and self.mouse.handle_at(place) is not None
        self.plot.tell([] if row is None or on_handle else _about(frame.moment, row))
        if row != self._pointed:
            self._pointed = row
            self.lab.look(row=row)
        shape = (
            Qt.CursorShape.OpenHandCursor
            if on_handle or row is not None
            else Qt.CursorShape.ArrowCursor
        )
        shape = Qt.CursorShape.CrossCursor if painting else shape
        if self.plot.viewport().cursor().shape() != shape:
            self.plot.viewport().setCursor(shape)


def _keeps_angles(plane: Plane) -> bool:
    return not plane.is_line and plane.axes[0].scale == plane.axes[1].scale


def _is_shaded(frame: Frame) -> bool:
    return not frame.moment.data.classes and not frame.plane.is_line


def _height_name(moment: Moment) -> str:
    classes = moment.data.classes
    if len(classes) == 2:
        return f"Output for {class_name(classes[1])}"
    return "Output for each class" if classes else moment.data.outputs[0].name


def _keys(frame: Frame, scene: Scene, shown: int) -> list[Key]:
    moment, colours = frame.moment, theme.colours
    keys = point_keys(moment.data, _is_shaded(frame))
    if _is_shaded(frame) and scene.unit is None:
        axis, ends = moment.data.outputs[0], field.shade_limit(moment) * np.array([-1.0, 1.0])
        for value, colour in zip(
            axis.to_own(ends), (colours.negative, colours.positive), strict=True
        ):
            keys.append(Key(f"{axis.name} = {significant(value, 3)}", colour, "s"))
    if scene.unit is not None:
        name = Names(moment.structure, frame.focus.notation).out(scene.unit).text
        return [Key(f"The response of {name}", colours.accent, "s"), *keys][: len(keys)]
    if frame.plane.is_line:
        keys.append(Key("Network", colours.text, line=_SOLID))
    if len(scene.truth):
        keys.append(
            Key(
                "True posterior" if moment.data.classes else "True function",
                colours.validation,
                line=_DASHED,
            )
        )
    if len(scene.before):
        previews = frame.focus.saliency and frame.focus.hovered
        keys.append(Key("Without it" if previews else "Before", colours.accent, line=_DASHED))
    if shown < (total := sum(len(part.rows) for part in moment.data.parts[:2])):
        keys.append(Key(f"{shown:,} of {total:,} shown."))
    return keys + [Key(frame.plane.held)] * bool(frame.plane.held)


def _about(moment: Moment, row: int) -> list[str]:
    data = moment.data
    if row >= len(data.points):
        return []
    net, out = measures.respond(moment.network, data.inputs_for(data.points[[row]]))
    lines = [f"{'Training' if data.membership[row] == TRAIN else 'Validation'} example {row + 1:,}"]
    for axis, value in zip(data.axes[:4], data.points[row], strict=False):
        lines.append(f"{axis.name} = {significant(axis.to_own(value))}")
    if data.classes:
        chosen = int(measures.classes_of(net)[0])
        output = significant(out[min(chosen, len(out) - 1), 0])
        truth, answer = (class_name(data.classes[label]) for label in (data.labels[row], chosen))
        return [*lines, f"Is {truth}", f"Network says {answer} (y = {output})"]
    target, answer = (
        significant(data.outputs[0].to_own(value)) for value in (data.targets[row, 0], out[0, 0])
    )
    return [*lines, f"Target {target}", f"Network says {answer}"]
