"""A step's words, with a preview that follows the typing."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from simulator.experiment.lessons import limits
from simulator.experiment.lessons.model import Step
from simulator.gui import theme
from simulator.gui.panels.prose import Prose, typeset
from simulator.gui.typeset import RichText
from simulator.gui.widgets import column, explain, holding, label

_MARKUP = "**bold**, *italics*, $\\eta^2$ for mathematics, and an empty line between paragraphs"


def line_field(name: str, hint: str, longest: int, edited: Callable[[str], None]) -> QLineEdit:
    field = QLineEdit(placeholderText=hint, maxLength=longest)
    explain(field, name)
    field.textEdited.connect(edited)
    return field


def show_line(field: QLineEdit, text: str) -> None:
    if field.text() != text:  # or the cursor would jump at every key
        field.setText(text)
        field.setCursorPosition(0)


def caption(text: str) -> QWidget:
    return label(text, "muted", theme.SMALL + 1)


class Writing(QWidget):
    _typeset = Signal(object)  # from the thread that sets formulas

    def __init__(self, change: Callable[..., None]) -> None:
        """`change` is given the step's fields by name."""
        super().__init__()
        self._change = change
        self.title = line_field("Step title", "", limits.LINE, lambda text: change(title=text))
        self.text = QPlainTextEdit(placeholderText="What is this, and what should they watch?")
        self.text.setTabChangesFocus(True)
        explain(self.text, "Step text", _MARKUP)
        self.text.textChanged.connect(self._note_text)
        self.attempt = line_field(
            "Something to try", "Optional", limits.PARAGRAPH, lambda text: change(attempt=text)
        )
        self.running = QCheckBox("Start running when the step opens")
        explain(self.running, self.running.text(), "It runs until a “Pause when” setting holds.")
        self.running.clicked.connect(lambda: change(running=self.running.isChecked()))
        self.preview = Prose("Preview")
        whole = column(
            column(caption("Title"), self.title, gap=2),
            column(caption(f"Text: {_MARKUP}"), self.text, gap=2),
            column(caption("Something to try"), self.attempt, gap=2),
            column(caption("Preview"), holding(column(self.preview, margin=8), "framed"), gap=2),
            self.running,
        )
        for place in (1, 3):
            whole.setStretch(place, 1)
        self.setLayout(whole)
        self._lane = ThreadPoolExecutor(1, "views")
        self._pending: Future[RichText] | None = None
        self._step: Step | None = None
        self._typeset.connect(self._show_preview)

    def _note_text(self) -> None:
        if self._step and self.text.toPlainText() != self._step.text:
            self._change(text=self.text.toPlainText())

    def show_step(self, step: Step) -> None:
        last, self._step = self._step, step
        show_line(self.title, step.title)
        show_line(self.attempt, step.attempt)
        if self.text.toPlainText() != step.text and step is not last:
            self.text.blockSignals(True)
            self.text.setPlainText(step.text)
            self.text.blockSignals(False)
        self.running.setChecked(bool(step.running))
        if self._pending:
            self._pending.cancel()
        self._pending = self._lane.submit(typeset, step.text, step.attempt, theme.BODY + 1)
        self._pending.add_done_callback(self._typeset.emit)

    def _show_preview(self, done: Future[RichText]) -> None:
        if not done.cancelled():
            self.preview.show_text([done.result()])

    def dispose(self) -> None:
        self._lane.shutdown(cancel_futures=True)
