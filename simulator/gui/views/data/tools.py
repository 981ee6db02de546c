"""The data plot's controls: the mouse's tool and class, or which inputs are shown."""

from functools import partial

from PySide6.QtWidgets import QWidget

from simulator.gui.focus import Frame, Tool
from simulator.gui.lab import Lab
from simulator.gui.views.data.mouse import can_edit
from simulator.gui.views.shading import class_name
from simulator.gui.widgets import Choice, holding, row, tool

_TOOLS = {
    Tool.POINTER: ("Move", "Drag a point to move it. Click one to make it the next example."),
    Tool.BRUSH: ("Paint", "Click or drag to add points."),
    Tool.ERASER: ("Erase", "Click or drag to remove points."),
}
_COMPONENTS = -1


class DataTools:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.buttons = {}
        for kind, (name, tip) in _TOOLS.items():
            self.buttons[kind] = tool(name, kind.value, partial(lab.look, tool=kind), tip)
            self.buttons[kind].setCheckable(True)
            self.buttons[kind].setAutoExclusive(True)
        self.brush = Choice("Class to paint", lambda number: lab.look(brush_class=number)).narrow(5)
        self.across = Choice("Input across", lambda number: self._choose(number, 0)).narrow()
        self.up = Choice("Input up", lambda number: self._choose(number, 1)).narrow()
        self.header: QWidget = holding(row(self.brush, *self.buttons.values(), gap=2))
        self.axes: QWidget = holding(row(self.across, self.up, gap=4))

    def _choose(self, number: int, side: int) -> None:
        pair = list(self._lab.focus.axes or (0, 1))
        if number == pair[1 - side]:
            pair.reverse()
        pair[side] = number
        self._lab.look(axes=None if number == _COMPONENTS else tuple(pair))

    def draw(self, frame: Frame) -> None:
        data, focus = frame.moment.data, frame.focus
        self.header.setVisible(can_edit(frame))
        self.buttons[focus.tool].setChecked(True)
        names = [class_name(name) for name in data.classes] or ["Low", "High"]
        self.brush.offer(dict(enumerate(names))).show_value(focus.brush_class % len(names))
        self.brush.setVisible(
            focus.tool is Tool.BRUSH and bool(data.classes or not frame.plane.is_line)
        )
        self.axes.setVisible(not frame.plane.is_whole)
        if not frame.plane.is_whole:
            inputs = {_COMPONENTS: "Principal components"} | {
                i: a.name for i, a in enumerate(data.axes)
            }
            for choice, direction in zip(
                (self.across, self.up), frame.plane.directions, strict=True
            ):
                choice.offer(inputs).show_value(
                    _COMPONENTS if focus.axes is None else int(direction.argmax())
                )
