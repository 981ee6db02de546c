"""What the mouse does in the data plot: paint, move, erase, choose an example, drag the line."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN
from simulator.data.reproduction import reproduces
from simulator.data.series import is_series
from simulator.experiment import edits
from simulator.experiment.moment import Moment
from simulator.experiment.plane import plotted
from simulator.gui import theme
from simulator.gui.focus import Frame, Tool
from simulator.gui.lab import Lab
from simulator.gui.views.data.field import NOTHING, shade_limit
from simulator.gui.views.data.line_handles import weights_through
from simulator.gui.views.data.points import Points
from simulator.gui.views.plot import Plot

_REACH, _SPACING, _ERASER, _CLICK = 10, 14, 14, 4  # pixels


def can_edit(frame: Frame) -> bool:
    """Whether a place in the plot makes a whole example."""
    data = frame.moment.data
    is_free = frame.plane.is_whole and not (reproduces(data) or is_series(data))
    return is_free and (bool(data.classes) or len(data.outputs) == 1)


class Mouse:
    def __init__(self, lab: Lab, plot: Plot, points: Points) -> None:
        self._lab, self._plot, self._points = lab, plot, points
        self.handles: Floats = NOTHING
        self.dragged_handles: Floats | None = None
        self._drag: Callable[[Frame, QPointF], None] | None = None
        self._click: Callable[[], None] | None = None
        self._last, self._gesture = NOTHING, object()

    def row_at(self, place: QPointF) -> int | None:
        nearest = self._nearest(self._points.places, place)
        return None if nearest is None else int(self._points.rows[nearest])

    def handle_at(self, place: QPointF) -> int | None:
        return self._nearest(self.handles, place)

    def _nearest(self, places: Floats, place: QPointF) -> int | None:
        distances = self._plot.distances(places, place)
        return int(distances.argmin()) if (distances < theme.px(_REACH)).any() else None

    def press(self, frame: Frame, place: QPointF) -> None:
        self._gesture, self._last = object(), NOTHING
        tool = frame.focus.tool if can_edit(frame) else Tool.POINTER
        if tool is not Tool.POINTER:
            self._drag = self._paint if tool is Tool.BRUSH else self._erase
            self._drag(frame, place)
        elif (handle := self.handle_at(place)) is not None:
            self.dragged_handles = self.handles.copy()
            self._drag = lambda frame, place: self._move_handle(frame, handle, place)
        elif (row := self.row_at(place)) is not None:
            self._last = _array(place)
            self._drag = lambda frame, place: self._move_point(frame, row, place)
            if frame.moment.data.membership[row] == TRAIN:
                self._click = lambda: self._lab.edit(edits.take_next, row)

    def move(self, frame: Frame, place: QPointF) -> None:
        if self._drag:
            self._drag(frame, place)

    def release(self) -> None:
        if self._click:
            self._click()
        self._drag = self._click = self.dragged_handles = None

    def _has_left(self, place: QPointF, pixels: int) -> bool:
        return bool((self._plot.distances(self._last, place) >= theme.px(pixels)).all())

    def _paint(self, frame: Frame, place: QPointF) -> None:
        if not self._has_left(place, _SPACING):
            return
        self._last, data, brush = _array(place), frame.moment.data, frame.focus.brush_class
        if data.classes:
            answer = np.array([brush % len(data.classes)])
        elif frame.plane.is_line:
            answer = data.outputs[0].from_own(np.array([place.y()]))
        else:
            answer = np.array([shade_limit(frame.moment) * (1 if brush % 2 else -1)])
        self._lab.edit(edits.paint, frame.plane.points(self._last), answer, gesture=self._gesture)

    def _erase(self, frame: Frame, place: QPointF) -> None:
        # Rows are found in the worker: those on screen may be from before the stroke's last edit.
        plane, centre = frame.plane, _array(place)
        reach = theme.px(_ERASER) * np.array(self._plot.area.viewPixelSize())

        def erase(moment: Moment) -> edits.Edit:
            offsets = (plotted(plane, moment.data) - centre) / reach
            return edits.erase(moment, np.flatnonzero(np.hypot(*offsets.T) < 1))

        if (self._plot.distances(self._points.places, place) < theme.px(_ERASER)).any():
            self._lab.edit(erase, gesture=self._gesture)

    def _move_point(self, frame: Frame, row: int, place: QPointF) -> None:
        if not can_edit(frame) or (self._click and not self._has_left(place, _CLICK)):
            return
        self._click, data = None, frame.moment.data
        target = data.targets[row]
        if frame.plane.is_line and not data.classes:
            target = data.outputs[0].from_own(np.array([place.y()]))
        point = frame.plane.points(_array(place))[0]
        self._lab.edit(edits.set_example, row, point, target, gesture=self._gesture)

    def _move_handle(self, frame: Frame, handle: int, place: QPointF) -> None:
        handles = self.dragged_handles
        assert handles is not None
        if self._plot.distances(handles[[1 - handle]], place)[0] > theme.px(_REACH):
            handles[handle] = place.x(), place.y()
            weights = weights_through(frame.moment, frame.plane, handles)
            self._lab.edit(edits.set_weights, weights, gesture=self._gesture)


def _array(place: QPointF) -> Floats:
    return np.array([[place.x(), place.y()]])
