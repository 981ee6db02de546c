"""The algorithm, with the present line lit."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from simulator.experiment.stepping import Phase
from simulator.gui import theme
from simulator.gui.focus import Frame

WIDTH = 196


class Statement(NamedTuple):
    text: str
    depth: int
    is_lit: bool = False


def statements_of(frame: Frame) -> list[Statement]:
    cursor, notation, moment = frame.cursor, frame.focus.notation, frame.moment
    step, count = (
        cursor.step if cursor else None,
        len(cursor.trace.rows) if cursor else moment.batch_size,
    )
    depth = 1 + (count > 1)

    def line(phase: Phase, text: str, depth: int = depth, by_layer: bool = False) -> Statement:
        is_lit = step is not None and step.phase is phase
        layer = f", layer {step.layer}" if step and is_lit else ", by layer"
        return Statement(text + layer * (by_layer and bool(moment.structure.hidden)), depth, is_lit)

    batch = (
        f"for example {step.example + 1:,} of {count:,}"
        if step
        else f"for each of {count:,} examples"
    )
    if moment.structure.is_recurrent:
        time = cursor.trace.example(cursor.step.example).time + 1 if cursor else 0
        going = {
            "on": step and step.phase <= Phase.ERROR,
            "back": step and Phase.ERROR < step.phase < Phase.CHANGES,
        }
        return [
            Statement(f"for t = {time} of 1 … T" if going["on"] else "for t = 1 … T", 0),
            line(Phase.PICK, f"read (x, {notation.target})", 1),
            line(Phase.FORWARD, "forward", 1, by_layer=True),
            line(Phase.ERROR, "error E", 1),
            Statement(f"for t = {time} of T … 1" if going["back"] else "for t = T … 1", 0),
            line(Phase.OUTPUT_DELTAS, f"output deltas {notation.delta}", 1),
            line(Phase.HIDDEN_DELTAS, "hidden deltas", 1, by_layer=True),
            line(Phase.CHANGES, "each Δw, summed over t", 0),
            line(Phase.APPLY, "apply: w ← w + Δw", 0),
        ]
    return [
        Statement("repeat", 0),
        *[Statement(batch, 1)] * (count > 1),
        line(Phase.PICK, f"pick an example (x, {notation.target})"),
        line(Phase.FORWARD, "forward", by_layer=True),
        line(Phase.ERROR, "error E"),
        line(Phase.OUTPUT_DELTAS, f"output deltas {notation.delta}"),
        *[line(Phase.HIDDEN_DELTAS, "hidden deltas", by_layer=True)]
        * bool(moment.structure.hidden),
        line(Phase.CHANGES, "each Δw", 1, by_layer=True),
        line(Phase.APPLY, "apply: w ← w + Δw", 1),
    ]


class Pseudocode(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.statements: list[Statement] = []
        self.setFixedWidth(theme.px(WIDTH))
        self.setAccessibleName("The algorithm")

    def set(self, statements: list[Statement]) -> None:
        if statements != self.statements:
            self.statements = statements
            self.setAccessibleDescription(next((s.text for s in statements if s.is_lit), ""))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, pad = theme.colours, theme.px(4)
        step = min(theme.px(28), (self.height() - 2 * pad) / max(len(self.statements), 1))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.field))
            painter.drawRoundedRect(
                QRectF(0, 0, self.width(), 2 * pad + step * len(self.statements)), 2 * pad, 2 * pad
            )
            for number, (text, depth, is_lit) in enumerate(self.statements):
                box = QRectF(pad, pad + number * step, self.width() - 2 * pad, step)
                if is_lit:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(colours.accent))
                    painter.drawRoundedRect(box, 1.5 * pad, 1.5 * pad)
                painter.setFont(theme.font(bold=is_lit))
                painter.setPen(
                    QColor(
                        colours.on_accent if is_lit else colours.text if depth else colours.muted
                    )
                )
                painter.drawText(
                    box.adjusted(theme.px(6 + 10 * depth), 0, 0, 0),
                    Qt.AlignmentFlag.AlignVCenter,
                    text,
                )
