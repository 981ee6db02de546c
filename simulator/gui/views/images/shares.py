"""Every term of a shared weight's gradient, as pictures."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from simulator.engine.network import LinkId
from simulator.errors import InputError
from simulator.experiment.images import shares
from simulator.experiment.images.maps import ABSENT, geometry_of
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.trace import Trace
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.symbols import Names
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import Canvas, outline, write
from simulator.gui.views.chart import Chart
from simulator.gui.views.network.layout import Grid
from simulator.gui.views.network.maps import fitted, slots
from simulator.notation import counted, significant

_TITLES, _SIGNS = ("Input x", "Delta δ", "Term δx"), "×="
_LINE, _GAP = 17, 20


class Shown(NamedTuple):
    shares: shares.Shares
    weight: str
    row: int

    @property
    def total(self) -> str:
        return f"∂E/∂{self.weight} = Σ δx = {significant(self.shares.terms.sum())}"


def shown_for(frame: Frame) -> Shown:
    """Of the weight pointed at or selected, on the example that the step view works through."""
    cursor, focus = frame.cursor, frame.focus
    trace = cursor.trace if cursor else Trace(frame.moment)
    geometry, structure = geometry_of(trace.before), trace.before.structure
    if geometry is None or (first := shares.first_shared(geometry)) is None:
        raise InputError("No layer shares its weights.")
    parts = (part for part in (focus.hovered, focus.selected) if isinstance(part, LinkId))
    links = (link for link in map(structure.find, parts) if link is not None)
    link = next((link for link in links if shares.is_shared(geometry, link)), first)
    numbers = trace.example(cursor.step.example if cursor else 0)
    name = Names(structure, focus.notation).weight(link).text
    return Shown(shares.shares_of(geometry, link, numbers), name, numbers.row)


class SharesView(Chart):
    key, title, slot = "shared-gradient", "Shared gradient", Slot.CURVE
    interval = 0.3
    shown: Shown

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        geometry = geometry_of(snapshot.moment)
        return geometry is not None and bool(shares.shared_layers(geometry))

    def __init__(self, lab: Lab) -> None:
        self.plot = Canvas("The terms of a shared weight's gradient")
        super().__init__(lab, self.plot)
        self.legend.hide()

    def job(self, frame: Frame) -> Job:
        return lambda: shown_for(frame)

    def display(self, frame: Frame) -> None:
        count = counted(int((self.shown.shares.links != ABSENT).sum()), "link")
        self.say(f"A cell for each of its {count}, on example {self.shown.row + 1:,}.")
        self.plot.setAccessibleDescription(self.shown.total)
        self.plot.paint_with(self._paint)

    def boxes(self) -> list[QRectF]:
        """The three pictures, abreast or one above another, whichever is larger."""
        line, gap, shape = theme.px(_LINE), theme.px(_GAP) / 2, self.shown.shares.links.shape
        area = QRectF(self.plot.rect()).adjusted(0, 0, 0, -1.5 * line)
        abreast = [slot.adjusted(gap, line, -gap, 0) for slot in slots(area, 3, 3)]
        stacked = [slot.adjusted(0, line, 0, -gap) for slot in slots(area, 3, 1)]
        ways = ([fitted(slot, shape) for slot in way] for way in (abreast, stacked))
        return max(ways, key=lambda boxes: boxes[0].width())

    def _paint(self, painter: QPainter) -> None:
        found, boxes, line = self.shown.shares, self.boxes(), theme.px(_LINE)
        pictures = found.sent, found.deltas, found.terms
        for title, values, box in zip(_TITLES, pictures, boxes, strict=True):
            painter.drawImage(box, theme.image(theme.signed(values / (np.abs(values).max() or 1))))
            outline(painter, box, theme.colours.faint, 1)
            painter.setPen(QColor(theme.colours.muted))
            write(
                painter,
                QRectF(box.center().x() - 3 * line, box.top() - line, 6 * line, line),
                title,
            )
        painter.setPen(QColor(theme.colours.text))
        painter.setFont(theme.font(theme.BODY + 4))
        for sign, before, box in zip(_SIGNS, boxes, boxes[1:], strict=False):
            is_abreast = before.top() == box.top()
            left = before.right() if is_abreast else box.left() - 2 * line
            write(painter, QRectF(left, box.top(), box.left() - left, box.height()), sign)
        painter.setPen(QColor(theme.colours.accent))
        painter.setFont(theme.font(theme.SMALL + 1, bold=True))
        below = QRectF(0, boxes[-1].bottom(), self.plot.width(), 1.5 * line)
        total = self.shown.total
        fits = painter.fontMetrics().horizontalAdvance(total) <= below.width()
        write(painter, below, total if fits else total.partition(" = ")[2])  # the number matters

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        found = self.shown.shares
        cells = np.arange(found.links.size).reshape(found.links.shape)
        under = (Grid(box, cells).at(place.x(), place.y()) for box in self.boxes())
        if (cell := next((cell for cell in under if cell is not None), None)) is None:
            return []
        row, column = divmod(cell, found.links.shape[1])
        x, delta, term = (
            significant(v.flat[cell]) for v in (found.sent, found.deltas, found.terms)
        )
        return [f"Row {row + 1}, column {column + 1}", f"x = {x}", f"δ = {delta}", f"δx = {term}"]
