"""The settings, in sections. Only those that apply are shown, and rare ones fold away."""

import re
from dataclasses import replace
from functools import partial
from textwrap import shorten
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from simulator.data.derived import DERIVED
from simulator.experiment.settings import SPECS
from simulator.experiment.settings.data import DATA_SETS, TABLE
from simulator.experiment.settings.images import HINTS
from simulator.experiment.snapshot import Place
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.icons import icon
from simulator.gui.lab import Lab
from simulator.gui.live import Live
from simulator.gui.messages import Message
from simulator.gui.panels.data_picker import DataPicker
from simulator.gui.panels.editors import Editor, editor_for
from simulator.gui.panels.stack import StackEditor
from simulator.gui.widgets import (
    STRETCH,
    Choice,
    column,
    explain,
    holding,
    label,
    row,
    scrolling,
    tool,
)

WIDTH = 254
_NOTICE_LENGTH = 140  # characters; more would push the settings off a small screen
SECTIONS = ("Data", "Network", HINTS, "Training", "Pause when", "Tuning")
_OPEN = ("Data", "Network", HINTS, "Training")
_FIELD, _LIST_FIELD = 88, 124  # the width of a control beside its label
_SYMBOL = re.compile(r" (\S|\(.*\))$")
_SPECS = SPECS | {
    # The penalty belongs to the learning rule, but is shown with the other hints.
    "hint": replace(SPECS["hint"], group=HINTS),
    # The graph offers it too, but only where its layers are far enough apart.
    "activation": replace(
        SPECS["activation"],
        group="Network",
        rare=True,
        shown=lambda moment: bool(moment.settings.hidden) and SPECS["hidden"].shown(moment),
    ),
}


def _named_at(place: Place | None) -> list[str]:
    """The settings whose titles, with or without their symbols, are bold in the step's exercise."""
    if place is None or place.step is None:
        return []
    bold = " ".join(place.lesson.steps[place.step].attempt.casefold().split()).split("**")[1::2]
    return [
        key
        for key, spec in _SPECS.items()
        if spec.group and {spec.title.casefold(), _SYMBOL.sub("", spec.title.casefold())} & {*bold}
    ]


class Field(NamedTuple):
    row: QWidget
    title: QWidget
    editor: Editor
    problem: QLabel


class Section(QWidget):
    def __init__(self, title: str, is_open: bool) -> None:
        super().__init__()
        self.heading = tool(title, clicked=self._fold, tip=f"Show or hide the settings: {title}.")
        self.heading.setObjectName("section")
        self.heading.setFont(theme.font(theme.BODY + 1, bold=True))
        self.heading.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more = tool(f"More {title.lower()} settings", clicked=self.open)
        self.more.setObjectName("section")
        self.more.setFont(theme.font(theme.SMALL + 1))
        for button in (self.heading, self.more):
            button.setCheckable(True)
        self.heading.setChecked(is_open)
        self.usual, self.rare = column(gap=4), column(gap=4)
        self._rare = holding(self.rare)
        self._body = holding(column(self.usual, self._rare, gap=4, margin=(0, 0, 0, 4)))
        self.setLayout(column(row(self.heading, STRETCH, self.more), self._body, gap=2))
        self._fold()

    def open(self, rare_too: bool = False) -> None:
        self.heading.setChecked(True)
        self.more.setChecked(rare_too or self.more.isChecked())
        self._fold()

    def _fold(self) -> None:
        self.heading.setIcon(
            icon("down" if self.heading.isChecked() else "right", theme.colours.muted)
        )
        self._body.setVisible(self.heading.isChecked())
        self._rare.setVisible(self.more.isChecked())
        self.more.setText("fewer" if self.more.isChecked() else "more")


class Sidebar(Live):
    interval = 0.1

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.sections = {title: Section(title, title in _OPEN) for title in SECTIONS}
        for section in self.sections.values():
            for button in (section.heading, section.more):
                button.pressed.connect(lambda: self._sought.clear())
        self.picker = DataPicker(lab)
        self.sections["Data"].usual.addWidget(self.picker)
        self.fields = {key: self._field(key) for key, spec in _SPECS.items() if spec.group}
        self.stack = StackEditor(lab)
        self.sections["Network"].usual.insertWidget(0, self.stack)
        self.notices = label("", "muted", theme.SMALL + 1, wrap=True)
        self.sections["Data"].usual.addWidget(self.notices)
        content = column(*self.sections.values(), STRETCH, gap=4, margin=(0, 0, 4, 0))
        self.scroller = scrolling(holding(content))
        self.setLayout(column(self.scroller))
        self._drawn: object = None
        self._place: Place | None = None
        self._unfolded: list[QToolButton] = []  # for this step only
        self._sought: list[QWidget] = []  # kept in sight as the panel settles, until the user acts
        bar = self.scroller.verticalScrollBar()
        bar.rangeChanged.connect(self._seek, Qt.ConnectionType.QueuedConnection)
        bar.actionTriggered.connect(lambda: self._sought.clear())
        lab.said.connect(self._hear)
        lab.acted.connect(self._forget)

    def _field(self, key: str) -> Field:
        spec = _SPECS[key]
        editor = editor_for(key, partial(self._change, key))
        problem = label("", "problem", theme.SMALL + 1, wrap=True)
        title = label(spec.title, "muted", theme.SMALL + 1)
        explain(title, spec.title, spec.help)
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        if editor.has_title or key == "data":
            content = row(editor.widget)
        elif editor.is_wide:
            content = column(title, editor.widget, gap=1)
        else:
            editor.widget.setFixedWidth(theme.px(_FIELD))
            content = row(title, editor.widget, gap=2)
        titled = editor.widget if editor.has_title else title
        field = Field(holding(column(content, problem, gap=2)), titled, editor, problem)
        section = self.sections[_SPECS[key].group]
        (section.rare if spec.rare else section.usual).addWidget(field.row)
        problem.hide()
        field.row.hide()
        return field

    def _change(self, key: str, value: Any) -> None:
        self.lab.change(**{key: value})

    def _hear(self, message: Message) -> None:
        if field := self.fields.get(message.about):
            field.problem.setText(message.text)
            field.problem.show()
            self.sections[_SPECS[message.about].group].open(_SPECS[message.about].rare)
            self.scroller.ensureWidgetVisible(field.row)

    def _forget(self) -> None:
        self._sought.clear()
        for field in self.fields.values():
            field.problem.hide()

    def _point_out(self, place: Place | None) -> None:
        """The settings that a step asks the student to try are marked and brought into sight."""
        self._place, named = place, _named_at(place)
        for key, field in self.fields.items():
            if (
                style := f"color: {theme.colours.accent}" * (key in named)
            ) != field.title.styleSheet():
                field.title.setStyleSheet(style)
        for more in self._unfolded:
            if more.isChecked():
                more.click()
        rare = {self.sections[_SPECS[key].group].more for key in named if _SPECS[key].rare}
        self._unfolded = [more for more in rare if not more.isChecked()]
        for key in named:
            self.sections[_SPECS[key].group].open(_SPECS[key].rare)
        self.scroller.verticalScrollBar().setValue(0)
        self._sought = [self.fields[key].row for key in named]
        self._seek()

    def _seek(self) -> None:
        for sought in self._sought:
            if not sought.isHidden():
                self.scroller.ensureWidgetVisible(sought, 0, theme.px(60))

    def draw(self, frame: Frame, result: None) -> None:
        if frame.snapshot.place is not self._place:
            self._point_out(frame.snapshot.place)
        run, moment = frame.snapshot.run, frame.moment
        state = (moment.settings, run.stops, moment.data, frame.status.served)
        if state == self._drawn:
            return
        self._drawn, values = state, run.values
        chooser = self.fields["data"].editor.widget
        assert isinstance(chooser, Choice)
        own = {TABLE: moment.data.name} if values["data"] == TABLE else {}
        chooser.offer({key: name for key, name in DATA_SETS.items() if key != TABLE} | own)
        shown = {key for key in self.fields if _SPECS[key].shown(moment)}
        for key, field in self.fields.items():
            field.row.setVisible(key in shown)
            field.editor.show(values[key])
        width = _LIST_FIELD if len(values["hidden"]) > 2 else _FIELD
        self.fields["hidden"].editor.widget.setFixedWidth(theme.px(width))
        chips = self.fields["derived"].editor.widget.findChildren(QToolButton)
        for chip, derived in zip(chips, DERIVED.values(), strict=True):
            chip.setVisible(derived.axes_needed <= len(moment.data.axes))
        for title, section in self.sections.items():
            section.more.setVisible(
                any(_SPECS[key].rare and _SPECS[key].group == title for key in shown)
            )
        self.sections[HINTS].setVisible(moment.data.picture is not None)
        for thumbnail in self.picker.buttons.values():  # they make way for the layers and hints
            thumbnail.setVisible(moment.data.picture is None)
        self.stack.draw(moment)
        self.picker.show_value(values["data"])
        notices = "\n".join(moment.data.notices)
        self.notices.setText(shorten(notices, _NOTICE_LENGTH, placeholder=" … (point to read all)"))
        explain(self.notices, "Notices", notices)
        self.notices.setVisible(bool(moment.data.notices))
