"""The dialog that asks the present network for answers."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QSizePolicy

from simulator.data.phrases import listed
from simulator.experiment.moment import Moment
from simulator.experiment.prediction import encoding_of
from simulator.gui import theme
from simulator.gui.importing.answers import Answers, answer
from simulator.gui.importing.dialog import (
    NOTHING_TO_PASTE,
    Supply,
    TableDialog,
    card,
    cells_of,
    copied,
    rows_sheet,
    supply_in,
)
from simulator.gui.importing.errand import Errand
from simulator.gui.importing.profiles import Profiled
from simulator.gui.importing.typed import TypedExample
from simulator.gui.views.tables.sheet import Column
from simulator.gui.widgets import STRETCH, column, label, push, row
from simulator.notation import counted, fixed, significant

if TYPE_CHECKING:
    from simulator.gui.window import Window

_FOLLOW_MILLISECONDS = 150


class Predictor(TableDialog):
    """The typed example follows the network as it trains. The table catches up at each pause."""

    def __init__(self, window: Window) -> None:
        super().__init__(window, "Predict", 1040, 620)
        self.answers: Answers | None = None
        self._read: Profiled | None = None
        self._asked: Moment | None = None
        self.writing = Errand(self)
        self.writing.progressed.connect(self.show_progress)
        self.writing.failed.connect(self.refuse)
        self.working.failed.connect(partial(self._show_answers, None))
        self.example, self.rows = TypedExample(), rows_sheet(window, "Predictions")
        self.copy = push("Copy", self._copy, "The rows and their answers, for a spreadsheet.")
        self.save = push("Save as CSV…", self._ask_where, "The rows and their answers.")
        self._lay_out()
        QShortcut(QKeySequence.StandardKey.Paste, self, self._paste)
        self._timer = QTimer(self, singleShot=True, interval=_FOLLOW_MILLISECONDS)
        self._timer.timeout.connect(self._follow)
        window.lab.advanced.connect(self._follow_soon)
        self._follow()
        self._show_answers(None)
        self.example.take_keyboard()

    def _lay_out(self) -> None:
        self._heading = label("A table", size=theme.LARGE, bold=True)
        self._invitation, self.status = label("", "muted", wrap=True), label("", "muted")
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._invitation.setMargin(theme.px(32))
        for text in (self._heading, self.status):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._invitation.setSizePolicy(self.rows.sizePolicy())
        opening = push("Open…", partial(self.ask_for_table, "Predict for a table", self._take))
        top = row(self._heading, self.alphabet, opening, push("Paste", self._paste))
        top.setStretch(0, 1)
        parts = self.bar, self.problem, self._invitation, self.rows, self.notices
        left = card(self.example, margin=12)
        left.setFixedWidth(theme.px(300))
        halves = row(left, card(top, *parts, row(STRETCH, self.copy, self.save), margin=12))
        footer = row(self.status, push("Close", self.reject))
        footer.setStretch(0, 1)
        self.setLayout(column(halves, footer, gap=10, margin=16))

    @property
    def is_busy(self) -> bool:
        return super().is_busy or self.writing.is_busy or self._timer.isActive()

    def _follow_soon(self, _: object) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _follow(self) -> None:
        frame = self._window.lab.frame
        if frame is None:
            return
        moment = frame.moment
        self.example.follow(moment)
        names = [coding.name for coding in encoding_of(moment.data).inputs]
        wanted = f"{counted(len(names), 'column')}:\n{listed(names, 12)}"
        self._invitation.setText(f"Open, paste or drop a table with {wanted}.")
        self.status.setText(
            f"{moment.data.name}: the network at epoch {moment.clock.epoch:,}."
            if moment.update
            else f"{moment.data.name}: the network has not been trained yet."
        )
        if self._read and moment is not self._asked and not (frame.status.running and self._asked):
            self._asked = moment
            self.working.start(partial(answer, moment, self._read.table), self._show_answers)

    # The table

    def _paste(self) -> None:
        self._take(supply) if (supply := copied()) else self.refuse(NOTHING_TO_PASTE)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(supply_in(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if supply := supply_in(event.mimeData()):
            self._take(supply)

    def _take(self, supply: Supply) -> None:
        self.read(supply, self._was_taken)

    def _was_taken(self, read: Profiled) -> None:
        self._read, self._asked = read, None
        self._follow()

    def _show_answers(self, answers: Answers | None, _problem: str = "") -> None:
        self.answers = answers
        for widget in (self.rows, self.copy, self.save):
            widget.setVisible(answers is not None)
        self._invitation.setVisible(answers is None)
        self.notices.set(answers.prediction.notices if answers else ())
        self._heading.setText("A table")
        if answers and self._read:
            self.refuse("")
            table, epoch = answers.table, answers.moment.clock.epoch
            self._heading.setText(f"{table.name}: {counted(table.rows, 'row')}, at epoch {epoch:,}")
            numbers, *cells = cells_of(self._read)
            self.rows.set([numbers, *_answer_columns(answers), *cells], table.rows)

    def _copy(self) -> None:
        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._report("The rows and their answers are on the clipboard.")

        assert self.answers
        self.writing.start(self.answers.for_clipboard, copied)

    def _ask_where(self) -> None:
        answers = self.answers
        assert answers

        def save(path: Path) -> None:
            self.activateWindow()
            self.writing.start(
                partial(answers.save, path), lambda _: self._report(f"Saved {path}.")
            )

        self._window.files.ask("Save the predictions", "CSV (*.csv)", save, "predictions.csv")

    def _report(self, text: str) -> None:
        self.refuse("")
        self.status.setText(text)

    def done(self, result: int) -> None:
        self._window.lab.advanced.disconnect(self._follow_soon)
        self._timer.stop()
        super().done(result)


def _answer_columns(answers: Answers) -> list[Column]:
    made = answers.prediction
    choices = made.choices
    write = partial(significant, digits=5) if choices is None else partial(fixed, decimals=3)

    def number(place: int, title: str) -> Column:
        return Column(
            title,
            lambda row: write(made.values[row, place]),
            "−00.000",
            colour=lambda _: theme.colours.accent,
        )

    titles = answers.titles
    numbers = list(map(number, range(len(made.names)), titles[choices is not None :]))
    if choices is None:
        return numbers
    widest = max(made.classes, key=len)
    chosen = Column(
        titles[0],
        lambda row: made.classes[choices[row]],
        widest,
        None,
        lambda _: theme.colours.accent,
    )
    return [chosen, *numbers]
