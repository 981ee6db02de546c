"""The lesson editor. It floats beside the window, where the next scene is set up."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QListWidget, QStackedLayout, QWidget

from simulator.experiment.lessons import limits
from simulator.experiment.lessons.draft import Draft
from simulator.gui import theme
from simulator.gui.authoring.controls import ControlPicker
from simulator.gui.authoring.writing import Writing, caption, line_field, show_line
from simulator.gui.icons import icon
from simulator.gui.messages import Message
from simulator.gui.sheet import Sheet
from simulator.gui.widgets import STRETCH, Panel, column, holding, label, push, row, tool

if TYPE_CHECKING:
    from simulator.gui.authoring.author import Author
    from simulator.gui.window import Window

_INVITATION = (
    "Set up a scene in the main window, with any data, network, training and views.\n\n"
    "Then capture it as the first step, and write what students should see in it."
)


def _card(layout: QLayout) -> QWidget:
    card = Panel()
    card.setLayout(column(layout, margin=12))
    return card


class Editor(Sheet):
    def __init__(self, window: Window, author: Author) -> None:
        super().__init__(window, "Lesson editor[*]", 940, 620)
        self._author = author
        self.status = label("", "muted", wrap=True)
        self.save = push("Save to hand out…", author.save, "One file, with all the steps (Ctrl+S).")
        self.save.setObjectName("main")
        self.undo = tool("Undo", "undo", lambda: author.revise(Draft.undo))
        foot = row(
            self.undo, self.status, push("Close", self.hide, "The lesson is kept."), self.save
        )
        foot.setStretch(1, 1)
        left = _card(self._lesson_side())
        left.setFixedWidth(theme.px(250))
        self.setLayout(column(row(left, _card(self._step_side())), foot, margin=10))
        QShortcut(QKeySequence("Ctrl+S"), self, self.save.click)
        QShortcut(QKeySequence("Ctrl+K"), self, lambda: author.capture())
        author.changed.connect(self._follow)
        author.said.connect(self._tell)
        window.lab.said.connect(self._hear)
        self._follow()

    def _lesson_side(self) -> QLayout:
        author = self._author
        self.title = line_field("Lesson title", "", limits.LINE, self._rename)
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.currentRowChanged.connect(self._turn_to)
        self.earlier = tool("Move the step up", "up", lambda: self._move(-1))
        self.later = tool("Move the step down", "down", lambda: self._move(1))
        tip = "Add a step with the same scene, in which the students' run carries on."
        self.more = tool("Continue the step", "plus", self._continue, tip)
        self.delete = tool(
            "Delete the step", "bin", lambda: author.revise(lambda d: d.delete(author.step))
        )
        self.capture = push(
            "Capture a new step", author.capture, "From the scene in the main window (Ctrl+K)."
        )
        self.capture.setIcon(icon("camera"))
        self.controls = push("Controls students see", self._follow, "For the whole lesson.")
        self.controls.setIcon(icon("sliders"))
        self.controls.setCheckable(True)
        return column(
            column(caption("Lesson"), self.title, gap=2),
            row(caption("Steps"), STRETCH, self.earlier, self.later, self.more, self.delete, gap=0),
            self.steps,
            self.capture,
            self.controls,
            gap=6,
        )

    def _step_side(self) -> QLayout:
        author = self._author
        self.writing, self.picker = Writing(self._change_step), ControlPicker(self._offer)
        scene = row(
            push("Show in the window", author.try_step, "Open the step as a student would."),
            push(
                "Capture again",
                lambda: author.capture(again=True),
                "Give the step the window's scene, and keep its words.",
            ),
            STRETCH,
        )
        invitation = label(_INVITATION, "muted", theme.LARGE, wrap=True)
        invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout()
        for page in (invitation, holding(column(self.writing, scene)), self.picker):
            self._pages.addWidget(page)
        return self._pages

    def start_writing(self) -> None:
        self.controls.setChecked(False)
        self._follow()
        self.writing.title.setFocus()
        self.writing.title.selectAll()

    def _rename(self, title: str) -> None:
        self._author.revise(lambda draft: draft.change("title", title=title))

    def _change_step(self, **fields: Any) -> None:
        self._author.revise(lambda draft: draft.change_step(self._author.step, **fields))

    def _offer(self, controls: list[str] | None) -> None:
        self._author.revise(lambda draft: draft.offer(controls))

    def _turn_to(self, step: int) -> None:
        self.controls.setChecked(False)
        self._author.revise(lambda draft: None, step)

    def _move(self, by: int) -> None:
        step = self._author.step
        self._author.revise(lambda draft: draft.move(step, step + by), step + by)

    def _continue(self) -> None:
        steps, after = self._author.draft.lesson.steps, self._author.step + 1
        step = replace(steps[after - 1], title=f"Step {len(steps) + 1}", text="", attempt="")
        self._author.revise(lambda draft: draft.insert(after, step), after)
        self.start_writing()

    def _follow(self) -> None:
        lesson, step = self._author.draft.lesson, self._author.step
        show_line(self.title, lesson.title)
        self._list([f"{n}  {one.title}" for n, one in enumerate(lesson.steps, 1)], step)
        self.earlier.setEnabled(step > 0)
        self.later.setEnabled(step < len(lesson.steps) - 1)
        for button in (self.more, self.delete, self.save):
            button.setEnabled(step >= 0)
        self.undo.setEnabled(self._author.draft.can_undo)
        self._pages.setCurrentIndex(2 if self.controls.isChecked() else int(step >= 0))
        self.picker.show_controls(lesson.controls)
        if step >= 0:
            self.writing.show_step(lesson.steps[step])
        self.setWindowModified(self._author.is_unsaved)
        self.status.clear()

    def _list(self, titles: list[str], step: int) -> None:
        self.steps.blockSignals(True)
        while self.steps.count() > len(titles):
            self.steps.takeItem(0)
        self.steps.addItems(titles[self.steps.count() :])
        for number, title in enumerate(titles):
            self.steps.item(number).setText(title)
        self.steps.setCurrentRow(step)
        self.steps.blockSignals(False)

    def _tell(self, text: str, is_refusal: bool) -> None:
        self.status.setObjectName("problem" if is_refusal else "muted")
        self.style().polish(self.status)
        self.status.setText(text)

    def _hear(self, message: Message) -> None:
        if message.alert:  # the window's banner may be behind this
            self._tell(message.text, True)

    def dispose(self) -> None:
        self._author.changed.disconnect(self._follow)
        self.writing.dispose()
        self.hide()
        self.deleteLater()
