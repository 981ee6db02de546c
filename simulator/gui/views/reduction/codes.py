"""Every example of a small auto-associator as a row: its inputs, its code and its outputs."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from simulator.arrays import Floats
from simulator.engine import measures
from simulator.experiment.hidden import codes_of
from simulator.experiment.moment import Moment
from simulator.experiment.reduction import code_layer
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import Canvas, text_width, write
from simulator.gui.views.chart import Chart
from simulator.gui.views.reduction.common import encodes, example_name
from simulator.notation import fixed, significant

_MOST = 16  # rows, inputs and code units
_HEADINGS = ("Input", "Code", "Output")
_CODE_WIDTH = 3  # a code's cells are so many times as wide as the others


class Codes(NamedTuple):
    inputs: Floats  # [row, unit]
    codes: Floats
    outputs: Floats


def codes_in(moment: Moment) -> Codes:
    points = moment.data.points
    outputs = measures.respond(moment.network, moment.data.inputs_for(points)).out.T
    return Codes(points, codes_of(moment, code_layer(moment.structure), points), outputs)


class CodesView(Chart):
    key, title, slot, leads = "codes", "Codes", Slot.PLOT, True
    shown: Codes

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        moment = snapshot.moment
        sizes = (*moment.data.points.shape, min(moment.structure.hidden, default=0))
        return encodes(snapshot) and max(sizes) <= _MOST

    def __init__(self, lab: Lab) -> None:
        self.plot = Canvas("Each example's inputs, code and outputs")
        super().__init__(lab, self.plot)
        self.legend.hide()
        self.plot.pointed.connect(self._follow)

    def job(self, frame: Frame) -> Job:
        return lambda: codes_in(frame.moment)

    def display(self, frame: Frame) -> None:
        inputs, _, outputs = self.shown
        right = int((np.abs(outputs - inputs) < 0.5).all(axis=1).sum())
        self.say(f"{right} of {len(inputs)} have every output within 0.5 of its input.")
        self.plot.paint_with(self._paint)

    def cell(self, block: int, row: int, column: int) -> QRectF:
        gap, top, stretches = theme.px(12), theme.px(20), (1, _CODE_WIDTH, 1)
        spans = [values.shape[1] * s for values, s in zip(self.shown, stretches, strict=True)]
        unit = (self.plot.width() - 2 * gap) / sum(spans)
        height = min((self.plot.height() - top) / len(self.shown.inputs), max(3 * unit, top))
        width, left = unit * stretches[block], unit * sum(spans[:block]) + block * gap
        return QRectF(left + column * width, top + row * height, width, height)

    def _paint(self, painter: QPainter) -> None:
        colours = theme.colours
        for block, values in enumerate(self.shown):
            first, last = self.cell(block, 0, 0), self.cell(block, 0, values.shape[1] - 1)
            painter.setPen(QColor(colours.text))
            painter.setFont(theme.font(theme.SMALL + 1, bold=True))
            heading = QRectF(first.left(), 0, last.right() - first.left(), first.top())
            write(painter, heading, _HEADINGS[block])
            painter.setFont(theme.font(theme.SMALL))
            is_written = block == 1 and first.width() > text_width(["0.00"]) - theme.px(4)
            shades = values / max(np.abs(values).max(), 1)
            for (row, column), value in np.ndenumerate(values):
                box = self.cell(block, row, column).adjusted(1, 1, -1, -1)
                painter.setPen(QColor(colours.border))
                painter.setBrush(
                    theme.signed_colour(float(shades[row, column]), 0.6 if block == 1 else 1)
                )
                painter.drawRect(box.toRect().adjusted(0, 0, -1, -1))
                if is_written:
                    painter.setPen(QColor(colours.text))
                    write(painter, box.adjusted(-8, 0, 8, 0), fixed(round(value, 2), 2))

    def _cell_at(self, place: QPointF) -> tuple[int, ...] | None:
        cells = ((b, *at) for b, values in enumerate(self.shown) for at in np.ndindex(values.shape))
        return next((cell for cell in cells if self.cell(*cell).contains(place)), None)

    def _follow(self, place: QPointF | None) -> None:
        cell = self._cell_at(place) if self.shown and place is not None else None
        self.lab.look(row=cell[1] if cell else None)

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        if (cell := self._cell_at(place)) is None:
            return []
        block, row, column = cell
        value = significant(self.shown[block][row, column])
        return [example_name(frame.moment.data, row), f"{_HEADINGS[block]} {column + 1} = {value}"]
