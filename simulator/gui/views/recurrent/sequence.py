"""One sequence through the network: its outputs, and its hidden state, step by step."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.data.sequences import LANGUAGES
from simulator.engine.kernels.layout import Examples
from simulator.experiment import memory
from simulator.experiment.memory import Reading
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.callout import draw_callout
from simulator.gui.views.legend import Key, Legend
from simulator.gui.widgets import column, explain, label
from simulator.notation import significant

Align = Qt.AlignmentFlag
_MARGIN, _LINE = 58, 18  # pixels for the rows' names, and for a row of symbols
_CANDIDATES = 4  # the first sequence alone might be all zeros


def reading_of(frame: Frame, text: str) -> tuple[Reading, int | None]:
    """What is typed; or the sequence being stepped through, with its step; or a held-out one."""
    moment, cursor = frame.moment, frame.cursor
    if text.strip() and moment.settings.data in LANGUAGES:
        return memory.read_text(moment, text), None
    if cursor and moment.structure.is_recurrent:
        rows = cursor.trace.sequence_of(cursor.step.example)
        sequence = Examples(*(array[rows] for array in cursor.trace.batch))
        return memory.read_sequence(moment, sequence), cursor.step.example - rows.start
    part = VALIDATION if moment.has_validation else TRAIN
    few = memory.sample_sequences(moment, part, _CANDIDATES)
    liveliest = max(few, key=lambda one: np.count_nonzero(np.diff(one.inputs, axis=0)))
    return memory.read_sequence(moment, liveliest), None


class Strips(QWidget):
    """Rows that share the time axis: symbols, outputs, hidden units, and the steps' numbers."""

    def __init__(self) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self.now: int | None = None
        self.names: tuple[str, ...] = ()
        self._pointer: QPointF | None = None
        self.setMouseTracking(True)
        self.setAccessibleName("The response to a sequence")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (reading := self.reading) is None:
            return
        left, line, steps = theme.px(_MARGIN), theme.px(_LINE), reading.outputs.shape[1]
        width, top = (
            min(self.width() - left - 4, steps * theme.px(70)),
            line * bool(reading.text) + 4,
        )
        room = self.height() - top - line - 10
        outputs = QRectF(left, top, width, room * (0.46 if len(reading.outputs) > 1 else 0.36))
        hidden = QRectF(left, outputs.bottom() + 8, width, room - outputs.height())
        with QPainter(self) as painter:
            painter.setFont(theme.font(theme.SMALL + 1))
            if len(reading.hidden):
                self._cells(painter, hidden, reading.hidden / max(1, np.abs(reading.hidden).max()))
                self._name(painter, hidden, "Hidden\nunits")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            (self._classes if len(reading.outputs) > 1 else self._curve)(painter, outputs, reading)
            self._along(painter, QRectF(left, 0, width, hidden.bottom() + line + 2), reading)
            step = int((self._pointer.x() - left) / width * steps // 1) if self._pointer else -1
            if self._pointer and 0 <= step < steps:
                draw_callout(painter, self.about(step), self._pointer, QRectF(self.rect()))

    def about(self, step: int) -> list[str]:
        assert self.reading
        heading = f"Step {step + 1}" + (self.reading.text and f": {self.reading.text[step]}")
        values = zip(self.names, self.reading.outputs[:, step], strict=False)
        return [heading, *(f"{name} = {significant(value)}" for name, value in values)]

    def _name(self, painter: QPainter, box: QRectF, text: str) -> None:
        painter.setPen(QColor(theme.colours.muted))
        painter.drawText(
            QRectF(0, box.top(), box.left() - 6, box.height()),
            Align.AlignRight | Align.AlignVCenter | Qt.TextFlag.TextDontClip,
            text,
        )

    def _cells(self, painter: QPainter, box: QRectF, values: Floats) -> None:
        painter.drawImage(box, theme.image(theme.signed(values)))
        painter.setPen(QColor(theme.colours.border))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)

    def _classes(self, painter: QPainter, box: QRectF, reading: Reading) -> None:
        self._cells(painter, box, reading.outputs)
        rows, steps = reading.outputs.shape
        across, down = box.width() / steps, box.height() / rows
        for row, name in enumerate(self.names):
            self._name(painter, QRectF(box.left(), box.top() + row * down, 0, down), f"Next {name}")
        painter.setPen(QPen(QColor(theme.colours.text), 1.2))
        radius = min(across, down, theme.px(16)) / 4
        for row, step in np.argwhere(reading.wanted > 0.5).tolist():
            painter.drawEllipse(
                box.topLeft() + QPointF((step + 0.5) * across, (row + 0.5) * down), radius, radius
            )

    def _curve(self, painter: QPainter, box: QRectF, reading: Reading) -> None:
        out, wanted, inner = reading.outputs[0], reading.wanted[0], box.adjusted(0, 5, 0, -5)
        low, high = min(out.min(), wanted.min(), 0), max(out.max(), wanted.max(), 1)
        across = (inner.left() + (np.arange(len(out)) + 0.5) / len(out) * inner.width()).tolist()

        def points(values: Floats) -> list[QPointF]:
            heights = inner.bottom() - (values - low) / (high - low) * inner.height()
            return [QPointF(x, y) for x, y in zip(across, heights.tolist(), strict=True)]

        self._name(painter, box, "Output")
        for value, y in ((high, inner.top()), (low, inner.bottom())):
            self._name(painter, QRectF(box.left(), y - 8, 0, 16), significant(value, 2))
        painter.fillRect(box, QColor(theme.colours.field))
        painter.setPen(QPen(QColor(theme.colours.positive), 2 * theme.scale))
        painter.drawPolyline(QPolygonF(points(out)))
        painter.setPen(QPen(QColor(theme.colours.text), 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        radius = float(np.clip(box.width() / len(out) / 2.5, 1, theme.px(4)))
        for point in points(wanted):
            painter.drawEllipse(point, radius, radius)

    def _along(self, painter: QPainter, box: QRectF, reading: Reading) -> None:
        steps, line, colours = reading.outputs.shape[1], theme.px(_LINE), theme.colours
        across = box.width() / steps
        every = next(
            n for n in (1, 2, 5, 10, 20, 50, 100, steps) if n * across >= theme.px(26) or n == steps
        )
        self._name(painter, QRectF(box.left(), box.bottom() - line, 0, line), "Step")
        for step in range(every - 1, steps, every):
            painter.drawText(
                QRectF(box.left() + (step + 0.5) * across - 30, box.bottom() - line, 60, line),
                Align.AlignCenter,
                str(step + 1),
            )
        self._name(painter, QRectF(box.left(), 0, 0, line), "Input" * bool(reading.text))
        for step, symbol in enumerate(reading.text):
            is_wrong = reading.right is not None and not reading.right[step]
            cell = QRectF(box.left() + step * across, 0, across, line)
            if is_wrong:
                painter.fillRect(cell.adjusted(0, line - 3, 0, 0), QColor(colours.warning))
            painter.setPen(QColor(colours.warning if is_wrong else colours.text))
            painter.drawText(cell, Align.AlignCenter, symbol * (across >= theme.px(7)))
        if self.now is not None:
            painter.setPen(QPen(QColor(colours.accent), 2 * theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(
                QRectF(box.left() + self.now * across, 1, across, box.height() - line), 3, 3
            )


class SequenceView(View):
    key, title, slot = "sequence", "Sequence", Slot.PLOT
    leads, interval = True, 0.04

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.typed, self.strips, self.legend = (
            QLineEdit(maxLength=memory.MOST_STEPS),
            Strips(),
            Legend(),
        )
        self.problem = label("", "problem", theme.SMALL + 1, wrap=True)
        explain(self.typed, "Sequence to read", "Type a sequence and watch the response.")
        self.typed.textChanged.connect(lambda: self.refresh())
        self.typed.returnPressed.connect(self.typed.clearFocus)
        self.setLayout(column(self.typed, self.problem, self.legend, self.strips, gap=3))

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return snapshot.moment.structure.is_recurrent or snapshot.moment.settings.data in LANGUAGES

    def job(self, frame: Frame) -> Job:
        if self.frame and self.frame.moment.settings.data != frame.moment.settings.data:
            self.typed.clear()
        text = self.typed.text()
        return lambda: reading_of(frame, text)

    def refuse(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()

    def draw(self, frame: Frame, result: tuple[Reading, int | None]) -> None:
        strips, language, reading = (
            self.strips,
            LANGUAGES.get(frame.moment.settings.data),
            result[0],
        )
        strips.reading, strips.now = result
        strips.names = tuple(axis.name for axis in frame.moment.data.outputs)
        strips.update()
        self.problem.hide()
        self.typed.setVisible(language is not None)
        self.typed.setPlaceholderText(
            f"Type a sequence of {' '.join(language.symbols)}" if language else ""
        )
        keys = [Key("Right answer", theme.colours.text, "o", hollow=True)]
        if reading.right is not None:
            wrong = f"{(~reading.right).sum()} of {len(reading.right)} wrong"
            keys.append(Key(wrong, theme.colours.warning, line=Qt.PenStyle.SolidLine))
        signs = [Key("−", theme.colours.negative, "s"), Key("+", theme.colours.positive, "s")]
        self.legend.set(
            keys + signs if language else [*keys, *signs, Key("Values are standardised.")]
        )
