"""What the dialogs that start a comparison have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QLineEdit, QSpinBox, QWidget

from simulator.errors import InputError
from simulator.experiment import studies
from simulator.experiment.comparison import MAX_RUNS, Study
from simulator.gui import theme
from simulator.gui.messages import Message
from simulator.gui.panels.banner import IN_DIALOG
from simulator.gui.panels.transport import notch_of, pace_at
from simulator.gui.widgets import STRETCH, column, explain, label, push, row

if TYPE_CHECKING:
    from simulator.gui.window import Window

_WIDTH = 400
_LONGEST = 15  # seconds that the pace may make a comparison last


def text_field(name: str, tip: str, text: str = "") -> QLineEdit:
    field = QLineEdit(text)
    explain(field, name, tip)
    return field


def _count_field(name: str, tip: str, value: int, most: int) -> QSpinBox:
    field = QSpinBox(minimum=1, maximum=most)
    field.setValue(min(value, most))
    explain(field, name, tip)
    return field


class StudyDialog(QDialog):
    """It does not block the window. It stays open, with the reason, if the study is refused."""

    heading: ClassVar[str]
    purpose: ClassVar[str]
    usual_repeats: ClassVar[int]
    repeats_name: ClassVar[str] = "Runs of each"

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        assert window.lab.frame
        self._window, self.run = window, window.lab.frame.snapshot.run
        self.setWindowTitle(self.heading)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.form = QFormLayout(horizontalSpacing=theme.px(12), verticalSpacing=theme.px(theme.GAP))
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.repeats = _count_field(
            self.repeats_name, "Each has other first weights.", self.usual_repeats, MAX_RUNS
        )
        self.epochs = _count_field(
            "Epochs", "The most that a run takes.", studies.usual_epochs(self.run), 10**9
        )
        self.problem = label("", "problem", wrap=True)
        self.start = push("Start", self._start)
        purpose = label(self.purpose, "muted", wrap=True)
        purpose.setFixedWidth(theme.px(_WIDTH))
        buttons = row(STRETCH, push("Cancel", self.reject), self.start)
        heading = label(self.heading, size=theme.LARGE, bold=True)
        layout = column(heading, purpose, self.form, self.problem, buttons, gap=10, margin=16)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.setLayout(layout)
        self.start.setDefault(True)
        self.problem.hide()
        window.lab.said.connect(self._hear)

    def add(self, *fields: QWidget) -> None:
        for field in fields:
            self.form.addRow(label(field.accessibleName()), field)

    def study(self) -> Study:
        """Raises InputError if what is typed cannot be read."""
        raise NotImplementedError

    def _start(self) -> None:
        try:
            study = self.study()
        except InputError as error:
            self._refuse(str(error))
            return
        window = self._window
        self.start.setEnabled(False)
        window.lab.send(
            lambda experiment: experiment.compare(study),
            label="Setting up the runs",
            about=IN_DIALOG,
            then=lambda: _set_going(window, study),
        )

    def _hear(self, message: Message) -> None:
        if message.about == IN_DIALOG or message.is_fault:
            self._refuse(message.text)

    def _refuse(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()
        self.start.setEnabled(True)


def close_dialogs(window: Window) -> None:
    for dialog in window.findChildren(StudyDialog):
        dialog.close()


def _set_going(window: Window, study: Study) -> None:
    close_dialogs(window)
    lab, status = window.lab, window.lab.worker.status
    assert status
    needed = status.snapshot.moment.updates_until(study.epochs) / _LONGEST
    if status.pace < needed:
        lab.worker.set_pace(pace_at(notch_of(needed)))
    window.stage.bring_forward(["compare"])
    window.activateWindow()
    lab.edited.emit()
    lab.play(True)
