"""A form for one example, and the network's answer to it."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QComboBox, QFormLayout, QLabel, QLineEdit, QWidget

from simulator.data.encoding import Coding, Encoding
from simulator.errors import InputError
from simulator.experiment.moment import Moment
from simulator.experiment.prediction import Prediction, encoding_of
from simulator.gui import theme
from simulator.gui.importing.answers import answer_typed, typed_number
from simulator.gui.widgets import Choice, column, explain, holding, label, scrolling
from simulator.notation import counted, percent, significant

MOST_FIELDS = 100
_MOST_LINES, _LINE, _NAME_WIDTH = 4, 22, 140
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Verdict(QWidget):
    """The answer in large type, over the likeliest classes or the other outputs."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Answer")
        self.caption, self.text = "", ""
        self.lines: list[tuple[str, str, float, int]] = []  # name, value, bar and its colour
        self.set(None)

    def set(self, made: Prediction | None) -> None:
        if made is None:  # the lines stay, so that the form does not move while it is typed in
            self.text, self.lines = "–", [(name, "", 0.0, 0) for name, *_ in self.lines]
        elif made.choices is None:
            values = [significant(value, 5) for value in made.values[0]]
            self.caption, self.text = made.names[0], values[0]
            self.lines = [(n, v, 0.0, 0) for n, v in zip(made.names, values, strict=True)][1:]
        else:
            self.caption, self.text, self.lines = made.target, made.labels[0], _classes(made)
        if len(self.lines) > _MOST_LINES:
            rest = len(self.lines) - _MOST_LINES + 1
            self.lines[_MOST_LINES - 1 :] = [(f"and {rest:,} more", "", 0.0, 0)]
        self.setAccessibleDescription(f"{self.caption}: {self.text}")
        self.setFixedHeight(theme.px(54 + _LINE * len(self.lines)))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, px = theme.colours, theme.px
        with QPainter(self) as painter:

            def write(box: QRectF, text: str, ink: str, align: Qt.AlignmentFlag = _LEFT) -> None:
                painter.setPen(ink)
                metrics, width = painter.fontMetrics(), int(box.width())
                painter.drawText(
                    box, align, metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
                )

            painter.setFont(theme.font(theme.HUGE + 4, bold=True))
            write(QRectF(0, px(18), self.width(), px(34)), self.text, colours.accent)
            painter.setFont(theme.font())
            write(QRectF(0, 0, self.width(), px(18)), self.caption, colours.muted)
            for place, (name, value, share, series) in enumerate(self.lines):
                box = QRectF(0, px(54 + _LINE * place), self.width(), px(_LINE - 2))
                bar = box.adjusted(0, 0, (share - 1) * box.width(), 0)
                painter.fillRect(box, colours.field)
                painter.fillRect(bar, theme.washed(theme.series_colour(series), 0.35))
                write(box.adjusted(px(4), 0, -px(70), 0), name, colours.text)
                write(box.adjusted(0, 0, -px(4), 0), value, colours.text, _RIGHT)


def _classes(made: Prediction) -> list[tuple[str, str, float, int]]:
    values = made.values[0].tolist()
    order = np.argsort(-made.values[0], kind="stable").tolist()
    if made.names[0].startswith("p("):
        return [(made.classes[k], percent(values[k]), values[k], k) for k in order]
    return [(made.names[k], significant(values[k]), 0.0, k) for k in order]


class TypedExample(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._moment: Moment | None = None
        self._asked: tuple[tuple[Coding, ...], int] | None = None
        self._fields: list[list[tuple[QLineEdit | Choice, QLabel]]] = []
        self._form, self.verdict = scrolling(QWidget()), Verdict()
        heading = label("One example", size=theme.LARGE, bold=True)
        self.setLayout(column(heading, self.verdict, self._form))

    def follow(self, moment: Moment) -> None:
        """What has been typed stays while the network reads the same inputs."""
        self._moment, encoding = moment, encoding_of(moment.data)
        if (encoding.inputs, encoding.window) != self._asked:
            self._asked = encoding.inputs, encoding.window
            self._make_form(encoding)
        self._answer()

    def take_keyboard(self) -> None:
        if self._fields:
            self._fields[0][0][0].setFocus(Qt.FocusReason.TabFocusReason)

    def _make_form(self, encoding: Encoding) -> None:
        form = QFormLayout(horizontalSpacing=theme.px(10), verticalSpacing=theme.px(5))
        form.setContentsMargins(0, 0, theme.px(4), 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        count = len(encoding.inputs) * (encoding.window or 1)
        if count > MOST_FIELDS:
            text = f"{counted(count, 'input')} are too many to type. Paste a row as a table."
            form.addRow(label(text, "muted", wrap=True))
            self._fields = []
        else:
            lags = [f", {lag} back" for lag in range(encoding.window, 0, -1)] or [""]
            self._fields = [[self._add(form, c, lag) for lag in lags] for c in encoding.inputs]
        self.verdict.setVisible(bool(self._fields))
        self._form.setWidget(holding(form))

    def _add(
        self, form: QFormLayout, coding: Coding, lag: str
    ) -> tuple[QLineEdit | Choice, QLabel]:
        """It starts at the training rows' mean or commonest value."""
        field: QLineEdit | Choice
        if coding.labels:
            field = Choice(coding.name, lambda _: self._answer()).narrow()
            field.offer(dict(enumerate(coding.labels))).show_value(coding.commonest)
        else:
            field = QLineEdit(significant(coding.offset))
            explain(field, coding.name + lag)
            field.textEdited.connect(lambda _: self._answer())
        width = theme.px(_NAME_WIDTH) - self.fontMetrics().horizontalAdvance(lag)
        name = self.fontMetrics().elidedText(coding.name, Qt.TextElideMode.ElideRight, width)
        problem = label("", "problem", theme.SMALL + 1, wrap=True)
        problem.hide()
        form.addRow(label(name + lag), column(field, problem, gap=2))
        return field, problem

    def _answer(self) -> None:
        values = [[_value(*field) for field in fields] for fields in self._fields]
        moment = self._moment if values and not np.isnan(values).any() else None
        self.verdict.set(answer_typed(moment, values) if moment else None)


def _value(field: QLineEdit | QComboBox, problem: QLabel) -> float:
    """NaN, with the reason below the field, if it cannot be read."""
    try:
        value = field.currentIndex() if isinstance(field, QComboBox) else typed_number(field.text())
    except InputError as error:
        problem.setText(str(error))
        value = np.nan
    problem.setVisible(bool(np.isnan(value)))
    return value
