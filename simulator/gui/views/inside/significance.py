"""The inputs, ranked by the outputs' sensitivity to them or by the size of their weights."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats, Ints
from simulator.experiment.sampling import sample_of
from simulator.experiment.significance import sensitivities, weight_sizes
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import LEFT, RIGHT, Canvas, text_width, write
from simulator.gui.views.chart import Chart
from simulator.gui.views.inside.selection import selected_unit
from simulator.gui.widgets import Choice
from simulator.notation import significant

_MEASURES = {0: "Sensitivity", 1: "Weights"}
_FORMULAS = ("mean |∂y/∂x|", "√(Σ w²)")
_SERIES = (2, 8)
_HEADING, _LEAST_ROW, _TALLEST_ROW = 32, 15, 34
_GAP = -1  # stands for the inputs that there is no room for


class Ranking(NamedTuple):
    values: Floats  # [measure, input]
    by: int
    order: Ints  # the inputs, the most significant first
    listed: list[int]  # those that there is room for
    note: str


def ranking_of(frame: Frame, by: int, room: int) -> Ranking:
    moment = frame.moment
    effort = (5e7 if frame.status.running else 1e9) / moment.structure.sizes[-1]
    sample = sample_of(moment, min(effort, 2e8))
    values = np.array(
        [sensitivities(moment.network, sample.examples.inputs), weight_sizes(moment.network)]
    )
    values = values[:, : len(moment.data.axes) + len(moment.data.derived)]  # not an image's padding
    order = np.lexsort((-values[1 - by], -values[by]))
    listed = order.tolist()
    if len(listed) > room:
        last = (room - 1) // 3
        listed = [*listed[: room - 1 - last], _GAP, *listed[len(listed) - last :]]
        selected = (selected_unit(frame, "source") or 0) - 1
        if 0 <= selected < len(order) and selected not in listed:
            listed[room - 2 - last] = selected
    return Ranking(values, by, order, listed, sample.note)


class SignificanceView(Chart):
    key, title, slot = "significance", "Significance", Slot.PLOT
    interval = 0.1
    shown: Ranking

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        structure = snapshot.moment.structure
        return structure.sizes[0] > 1 and not structure.is_recurrent

    def __init__(self, lab: Lab) -> None:
        self.plot = Canvas("The inputs, the most significant first")
        super().__init__(lab, self.plot)
        self.legend.hide()
        self.rank_by = Choice("Rank by", lambda _: self.refresh()).offer(_MEASURES).narrow(6)

    def tools(self) -> list[QWidget]:
        return [self.rank_by]

    def job(self, frame: Frame) -> Job:
        room = max((self.plot.height() - theme.px(_HEADING)) // theme.px(_LEAST_ROW), 3)
        by = self.rank_by.currentIndex()
        return lambda: ranking_of(frame, by, room)

    def display(self, frame: Frame) -> None:
        is_flat = "threshold" in frame.moment.structure.activations
        self.say("Threshold units have no slope, so no sensitivity." * is_flat, self.shown.note)
        self.plot.paint_with(self._paint)

    def row_box(self, number: int) -> QRectF:
        top = theme.px(_HEADING)
        height = min((self.plot.height() - top) / len(self.shown.listed), theme.px(_TALLEST_ROW))
        return QRectF(0, top + number * height, self.plot.width(), height)

    def _paint(self, painter: QPainter) -> None:
        assert self.frame
        shown, colours, names = self.shown, theme.colours, self.frame.moment.data.input_names
        side = min(text_width([names[i] for i in shown.listed]), 0.36 * self.plot.width())
        side, gap = max(side, theme.px(34)), theme.px(theme.GAP)
        width, selected = (self.plot.width() - side) / 2, selected_unit(self.frame, "source")
        for number, index in enumerate(shown.listed):
            box = self.row_box(number)
            if index == _GAP:
                painter.setPen(QColor(colours.muted))
                write(painter, box, f"… {len(shown.order) - len(shown.listed) + 1:,} more …")
                continue
            if index + 1 == selected:
                painter.fillRect(box, colours.accent_wash)
            painter.setPen(QColor(colours.text))
            write(painter, QRectF(0, box.top(), side, box.height()), names[index], RIGHT)
        for measure in _MEASURES:
            self._paint_bars(painter, measure, side + gap + measure * width, width - gap)

    def _paint_bars(self, painter: QPainter, measure: int, left: float, width: float) -> None:
        shown, colours, line = self.shown, theme.colours, theme.px(15)
        painter.setPen(QColor(colours.text))
        painter.setFont(theme.font(theme.SMALL + 1, bold=measure == shown.by))
        write(painter, QRectF(left, 0, width, line), _MEASURES[measure], LEFT)
        painter.setFont(theme.font(theme.SMALL))
        painter.setPen(QColor(colours.muted))
        write(painter, QRectF(left, line, width, line), _FORMULAS[measure], LEFT)
        values, digits = shown.values[measure], text_width(["0.00000"])
        lengths = max(width - digits, 1) * values / (values.max() or 1.0)
        colour = QColor(theme.washed(theme.series_colour(_SERIES[measure]), 0.85))
        for number, index in enumerate(shown.listed):
            if index != _GAP:
                box = self.row_box(number)
                bar = QRectF(
                    left, box.top() + box.height() / 6, lengths[index], box.height() * 2 / 3
                )
                painter.fillRect(bar.adjusted(0, 0, 1, 0), colour)
                place = QRectF(bar.right() + theme.px(4), box.top(), 2 * digits, box.height())
                painter.drawText(place, LEFT, significant(values[index], 2 + (values[index] >= 1)))

    def _input_at(self, place: QPointF) -> int | None:
        rows = enumerate(self.shown.listed)
        return next((i for n, i in rows if i != _GAP and self.row_box(n).contains(place)), None)

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        if (index := self._input_at(place)) is None:
            return []
        shown = self.shown
        return [
            frame.moment.data.input_names[index],
            f"Ranks {shown.order.tolist().index(index) + 1:,} of {len(shown.order):,}",
            *(f"{name} {significant(shown.values[m, index], 6)}" for m, name in _MEASURES.items()),
        ]

    def press(self, frame: Frame, place: QPointF) -> None:
        index = self._input_at(place)
        self.lab.look(
            selected=None if index is None else int(frame.moment.structure.ids[index + 1])
        )
