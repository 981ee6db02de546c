"""The confusion matrix, with a list of the examples in the chosen cell."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, QSizeF, QStringListModel, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QListView, QWidget

from simulator.arrays import Ints
from simulator.data.dataset import PART_NAMES, TRAIN, VALIDATION, Dataset
from simulator.experiment.confusion import Confusion, confusion_of
from simulator.experiment.sampling import sample_of
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import Align, Canvas, Cell, Grid, outline, text_width
from simulator.gui.views.chart import Chart
from simulator.gui.views.inside.selection import selected_unit
from simulator.gui.views.legend import Key
from simulator.gui.views.shading import class_name
from simulator.gui.widgets import Choice
from simulator.notation import counted, percent, significant

_RIGHT, _WRONG, _STRENGTH = 2, 3, 0.6  # in the theme's series
_MOST_LISTED = 200


class Matrix(NamedTuple):
    part: int
    confusion: Confusion
    image: QImage
    note: str
    listed: Ints  # the first rows of the chosen cell
    lines: list[str]


def matrix_of(frame: Frame, part: int, cell: Cell | None) -> Matrix:
    sample = sample_of(frame.moment, 5e7 if frame.status.running else 3e9, part)
    confusion = confusion_of(frame.moment, sample)
    counts = confusion.counts
    # By the square root of a class's share, so that a few mistakes still show.
    shades = np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    series = np.where(np.eye(len(counts), dtype=bool), _RIGHT, _WRONG)
    listed = confusion.rows_in(*cell)[:_MOST_LISTED] if cell else sample.rows[:0]
    lines = [_line(frame.moment.data, row) for row in listed.tolist()]
    image = theme.image(theme.tinted(series, shades, _STRENGTH))
    return Matrix(part, confusion, image, sample.note, listed, lines)


def _line(data: Dataset, row: int) -> str:
    inputs = zip(data.axes[:4], data.points[row], strict=False)
    values = ", ".join(f"{axis.name} = {significant(axis.to_own(x), 3)}" for axis, x in inputs)
    return f"Example {row + 1:,}: {values}" + ", …" * (len(data.axes) > 4)


class ConfusionView(Chart):
    key, title, slot = "confusion", "Confusion", Slot.PLOT
    interval = 0.1
    shown: Matrix

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return bool(snapshot.moment.data.classes)

    def __init__(self, lab: Lab) -> None:
        self.plot = Canvas("The confusion matrix")
        super().__init__(lab, self.plot)
        self._part, self._classes = VALIDATION, tuple[str, ...]()
        self._cell: Cell | None = None
        self.part = Choice("Examples to count", self._choose).narrow(6)
        self.lines, self.examples = QStringListModel(self), QListView(uniformItemSizes=True)
        self.examples.setModel(self.lines)
        self.examples.setAccessibleName("Examples in the chosen cell")
        self.examples.setFont(theme.font(theme.SMALL + 1))
        self.examples.setFixedHeight(theme.px(68))
        self.examples.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.examples.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.examples.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.examples.selectionModel().currentChanged.connect(self._show_example)
        self.body.addWidget(self.examples)
        self.examples.hide()

    def tools(self) -> list[QWidget]:
        return [self.part]

    def _choose(self, part: int) -> None:
        self._part = part
        self.refresh()

    def _show_example(self, index: QModelIndex) -> None:
        if index.isValid():
            self.lab.look(row=int(self.shown.listed[index.row()]))

    def job(self, frame: Frame) -> Job:
        data = frame.moment.data
        if data.classes != self._classes:
            self._classes, self._cell = data.classes, None
        part, cell = self._part if len(data.parts[self._part].rows) else TRAIN, self._cell
        return lambda: matrix_of(frame, part, cell)

    def display(self, frame: Frame) -> None:
        shown, data, counts = self.shown, frame.moment.data, self.shown.confusion.counts
        parts = {part: name for part, name in PART_NAMES.items() if len(data.parts[part].rows)}
        self.part.offer(parts).show_value(shown.part)
        right, total = int(counts.trace()), int(counts.sum())
        good, bad = (theme.washed(theme.series_colour(i), _STRENGTH) for i in (_RIGHT, _WRONG))
        score = f"{right:,} right ({percent(right / total)})"
        keys = [Key(score, good, "s", room=f"{total:,} right (00.0%)")]
        self.legend.set(
            [
                *keys,
                Key(f"{total - right:,} wrong", bad, "s"),
                Key(f"of {total:,} {PART_NAMES[shown.part].lower()} examples"),
            ]
        )
        self.examples.setVisible(self._cell is not None)
        if shown.lines != self.lines.stringList():
            self.lines.setStringList(shown.lines)
        if self._cell:
            more = f"; the first {_MOST_LISTED}" * (len(shown.listed) < int(counts[self._cell]))
            self.say(shown.note, f"{self._about(frame, self._cell)}{more}:")
        else:
            self.say(shown.note, hint="Click a cell to list its examples.")
        self.plot.paint_with(self._paint)

    @property
    def grid(self) -> Grid:
        assert self.frame
        names = list(self.frame.moment.data.classes)
        return Grid.fitted(QSizeF(self.plot.size()), names, names, 2.2)

    def _paint(self, painter: QPainter) -> None:
        grid, counts, colours = self.grid, self.shown.confusion.counts, theme.colours
        grid.label(painter, "True class", "Network's answer")
        painter.drawImage(grid.box, self.shown.image)
        outline(painter, grid.box, colours.border, 1)
        cell, widest = grid.cell(0, 0), text_width([str(counts.max())])
        room = min(cell.height() / theme.px(12), cell.width() / (widest - theme.px(3)))
        if room >= 1:
            painter.setFont(theme.font(theme.LARGE if room > 2.2 else theme.SMALL, room > 2.2))
            painter.setPen(QColor(colours.text))
            for row, column in np.argwhere(counts >= (len(counts) > 5)).tolist():
                painter.drawText(
                    grid.cell(row, column), Align.AlignCenter, str(counts[row, column])
                )
        if (answer := self._selected_answer()) is not None:
            outline(painter, grid.cell(0, answer, len(counts)), colours.accent, 1.5)
        if self._cell:
            outline(painter, grid.cell(*self._cell), colours.text)

    def _selected_answer(self) -> int | None:
        """The class that the selected output stands for."""
        assert self.frame
        structure, position = self.frame.moment.structure, selected_unit(self.frame, "target")
        if position is None or position < structure.starts[-2]:
            return None
        return 1 if structure.sizes[-1] == 1 else int(position - structure.starts[-2])

    def _about(self, frame: Frame, cell: Cell) -> str:
        truth, answer = (class_name(frame.moment.data.classes[number]) for number in cell)
        count = counted(int(self.shown.confusion.counts[cell]), "example")
        return f"{count} of {truth} " + ("got right" if truth == answer else f"taken for {answer}")

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        if (cell := self.grid.cell_at(place)) is None:
            return []
        counts = self.shown.confusion.counts
        total = int(counts[cell[0]].sum())
        share = [f"{percent(counts[cell] / total)} of that class's {total:,}"] if total else []
        return [self._about(frame, cell), *share]

    def press(self, frame: Frame, place: QPointF) -> None:
        cell = self.grid.cell_at(place)
        self._cell = None if cell == self._cell else cell
        rows = self.shown.confusion.rows_in(*self._cell).tolist() if self._cell else []
        self.lab.look(row=None, rows=tuple(rows))
        self.refresh()
