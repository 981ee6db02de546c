"""The dialog that shows how a table was read, and asks what to learn from it."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QSpinBox, QSplitter

from simulator.data.limits import MAX_WINDOW
from simulator.data.remedies import Remedy
from simulator.data.table import Column, Table, Tables
from simulator.experiment.moment import Moment
from simulator.experiment.settings import SPECS
from simulator.experiment.settings.data import ENCODE, FORECAST
from simulator.gui import theme
from simulator.gui.importing import adoption
from simulator.gui.importing.choices import Choices, Role, choices_of, suggested
from simulator.gui.importing.column_list import KEYS_HINT, ColumnList, role_colour
from simulator.gui.importing.dialog import Supply, TableDialog, card, cells_of, rows_sheet
from simulator.gui.importing.entries import entries_for
from simulator.gui.importing.plan import Plan, make_plan
from simulator.gui.importing.profiles import Profiled
from simulator.gui.widgets import STRETCH, Choice, column, explain, holding, label, push, row, tool
from simulator.notation import counted

if TYPE_CHECKING:
    from simulator.gui.window import Window


class Preview(TableDialog):
    def __init__(self, window: Window, supply: Supply, present: Moment | None = None) -> None:
        """`present` is the run whose columns are being looked at again."""
        super().__init__(window, "Columns", 1080, 780)
        origin = present.data.origin if present else None
        self._present, self._test = present, origin.test if origin else None
        self._read: Profiled | None = None
        self._left_out: dict[str, str] | None = None
        self._accepts_when_ready = False
        self.choices = Choices()
        self.plan: Plan | None = None
        self._make_controls()
        self._lay_out(supply.name)
        self.read(supply, self._show_table)

    def _make_controls(self) -> None:
        self.task = Choice("Task", self._set_task, SPECS["task"].help).offer(
            dict(SPECS["task"].choices or {})
        )
        self.target = Choice("Predict", self._set_target, "The target column.").narrow(14)
        self.steps = QSpinBox(minimum=1, maximum=MAX_WINDOW)
        self.steps.setKeyboardTracking(False)
        explain(self.steps, "Window", SPECS["window"].help)
        self.steps.valueChanged.connect(lambda n: self._choose(self.choices._replace(window=n)))
        self._steps_field = holding(row(label("Window", "muted"), self.steps))
        self.pixels = QCheckBox("Pixels")
        explain(self.pixels, "Pixels", "The inputs are the pixels of a square image, row by row.")
        self.pixels.clicked.connect(lambda on: self._choose(self.choices._replace(pixels=on)))
        self.pixels.hide()
        self.add_test = push(
            "Test table",
            partial(self.ask_for_table, "Open a test table", self._read_test),
            "Rows with the same columns, which are scored but never trained on.",
        )
        self.drop_test = tool("Remove the test table", "close", partial(self._set_test, None))
        self.columns, self.rows = ColumnList(), rows_sheet(self._window, "Rows")
        self.columns.chosen.connect(self._switch)
        self._remedies: list[Remedy] = []
        self._remedy_buttons = [push("", partial(self._remedy, number)) for number in range(2)]
        for button in self._remedy_buttons:
            button.hide()
        self.use = push("Apply" if self._present else "Use this table", self.accept)

    def _lay_out(self, name: str) -> None:
        heading, self._size = label(name, size=theme.HUGE, bold=True), label("Reading…", "muted")
        self.summary, self._detail = label(size=theme.LARGE, bold=True), label("", "muted")
        self.summary.setAccessibleName("Summary")
        for text in (heading, self.summary, self._detail):  # a long name must not widen the dialog
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        task = label("Task", "muted"), self.task, label("Predict", "muted"), self.target
        tests = self.add_test, self.drop_test
        controls = row(*task, self._steps_field, self.pixels, STRETCH, *tests)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        hint = row(STRETCH, label(KEYS_HINT, "muted", theme.SMALL))
        halves.addWidget(card(self.columns, hint, gap=4))
        halves.addWidget(card(self.rows))
        halves.setHandleWidth(theme.px(theme.GAP))
        halves.setSizes([2100, 900])
        self._body = holding(column(controls, halves, self.notices))
        self._body.hide()
        outcome = column(self.problem, self.summary, self._detail, gap=2)
        footer = row(outcome, *self._remedy_buttons, push("Cancel", self.reject), self.use)
        footer.setStretch(0, 1)
        header = row(heading, self._size, self.alphabet)
        header.setStretch(0, 1)
        whole = column(header, self.bar, self._body, footer, gap=10, margin=16)
        whole.setStretch(2, 1)
        self.setLayout(whole)
        self.use.setDefault(True)
        self._full_size = self.size()
        self.resize(theme.px(560), 0)

    def _show_table(self, read: Profiled) -> None:
        table, is_first = read.table, self._read is None
        if self._read and self._read.table.names == table.names:
            choices = self.choices
        else:
            choices = choices_of(self._present) if self._present else suggested(table)
        self._read, self._left_out = read, None
        self._size.setText(f"{counted(table.rows, 'row')} × {counted(len(table.names), 'column')}")
        self.target.offer({name: name for name in table.names})
        self._choose(choices)
        if is_first:
            self._open_out()

    def _open_out(self) -> None:
        frame = self.geometry()
        frame.setSize(self._full_size)
        frame.moveCenter(self._window.geometry().center())
        self.setGeometry(frame)
        self._body.show()
        self.columns.setFocus()

    # Choices

    def _set_task(self, task: str) -> None:
        assert self._read
        self._choose(self.choices.with_task(task, self._read.table))

    def _set_target(self, name: str) -> None:
        assert self._read
        table = self._read.table
        self._switch([table.columns[table.position(name)]], Role.TARGET)

    def _switch(self, columns: list[Column], value: Role | bool) -> None:
        if isinstance(value, Role):
            self._choose(self.choices.with_role(columns, value))
        else:
            self._choose(self.choices.with_categories(columns, value))

    def _remedy(self, number: int) -> None:
        assert self._read
        table = self._remedies[number].applied_to(self._read.table)
        self.read(Supply(table.name, table), self._show_table)

    def _read_test(self, supply: Supply) -> None:
        self.read(supply, lambda read: self._set_test(read.table))

    def _set_test(self, test: Table | None) -> None:
        self._test = test
        self._choose(self.choices)

    def _choose(self, choices: Choices) -> None:
        assert self._read
        self.choices, self.plan = choices, None
        kept = adoption.carried_over(self._present, choices)
        work = partial(make_plan, Tables(self._read.table, self._test), choices, kept)
        self.working.start(work, self._show_plan)
        self.use.setEnabled(True)
        self._show_choices()

    # Showing them

    def _show_plan(self, plan: Plan) -> None:
        self.plan, self._left_out = plan, plan.left_out
        self.refuse("")
        self.summary.setText(plan.summary)
        self._detail.setText(plan.detail)
        self.notices.set(plan.notices)
        if self._accepts_when_ready:
            self.accept()

    def refuse(self, text: str) -> None:
        super().refuse(text)
        for widget in (self.summary, self._detail):
            widget.setVisible(not text)
        self.use.setEnabled(not text or self.plan is not None)
        self._accepts_when_ready &= not text
        if self._read:
            self.notices.set(self.plan.notices if self.plan else self._read.table.notices)
            self._show_choices()
        elif text:
            self._size.clear()

    def _show_choices(self) -> None:
        assert self._read
        choices, test = self.choices, self._test
        self.task.show_value(choices.task)
        self.target.setPlaceholderText(counted(len(choices.target), "column"))
        self.target.show_value(choices.target[0] if len(choices.target) == 1 else None)
        self.target.setEnabled(choices.task != ENCODE)
        self._steps_field.setVisible(choices.task == FORECAST)
        self.steps.blockSignals(True)
        self.steps.setValue(choices.window)
        self.steps.blockSignals(False)
        self.pixels.setChecked(choices.pixels)
        if self.plan:
            is_square = self.plan.snapshot.moment.data.could_be_square and choices.task != FORECAST
            self.pixels.setVisible(choices.pixels or is_square)
        name = test and self.fontMetrics().elidedText(test.name, Qt.TextElideMode.ElideMiddle, 160)
        self.add_test.setText(f"Test: {name}".replace("&", "&&") if test else "Add a test table…")
        self.drop_test.setVisible(test is not None)
        entries = entries_for(self._read, choices, self._left_out, self.problem.text())
        self.columns.set(entries)
        self._offer([r for entry in entries if entry.is_at_fault for r in entry.profile.remedies])
        colours = [role_colour(entry.role) for entry in entries]
        self.rows.set(cells_of(self._read, colours), self._read.table.rows)

    def _offer(self, remedies: list[Remedy]) -> None:
        self._remedies = remedies
        for button, remedy in zip_longest(self._remedy_buttons, remedies):
            button.setVisible(remedy is not None)
            if remedy:
                button.setText(remedy.title)
                explain(button, remedy.title, remedy.notice)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """The preview hides most of the window, so it takes what is dropped in its stead."""
        self._window.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._window.dropEvent(event)

    def accept(self) -> None:
        """Enter may be pressed before the table is read."""
        self._accepts_when_ready = self.is_busy
        if self.plan and not self.is_busy:
            adoption.adopt(
                self._window,
                self.plan,
                self.choices,
                self._present,
                partial(close_previews, self._window),
            )


def close_previews(window: Window) -> None:
    for preview in window.findChildren(Preview):
        preview.close()
    window.activateWindow()
