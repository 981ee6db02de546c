"""The algorithm beside the working for its present line, or for the selected unit or weight."""

from PySide6.QtWidgets import QSizePolicy, QWidget

from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.number_tools import NumberTools
from simulator.gui.views.step.board import Board, Rows, rows_of
from simulator.gui.views.step.operating_point import OperatingPoint
from simulator.gui.views.step.pseudocode import Pseudocode, statements_of
from simulator.gui.views.step.subject import working_of
from simulator.gui.views.step.working import Working
from simulator.gui.widgets import Readout, chip, column, push, row, scrolling, tool


class StepView(View):
    key, title, slot = "step", "Step by step", Slot.DETAIL
    interval = 0.2

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.pseudocode, self.board, self.curve = Pseudocode(), Board(), OperatingPoint()
        self.numbers = NumberTools(lab)
        self.heading = Readout("Subject", "", theme.BODY + 1)
        self.heading.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.heading.setFixedHeight(theme.px(24))
        self.check = chip(
            "Check", lambda _: self.refresh(), "Compare the gradient with a finite difference."
        )
        self.follow = tool("Follow the steps again", "close", lambda: lab.look(selected=None))
        self.reveal = push("Reveal", lab.reveal, "Show the result (→).")
        self.reveal.setObjectName("primary")
        self.scroller = scrolling(self.board)
        middle = column(row(self.heading, self.check, self.follow, gap=4), self.scroller, gap=2)
        self.setLayout(row(self.pseudocode, middle, self.curve, gap=12))
        self.board.pointed.connect(
            lambda factor: lab.look(lit=factor.lit if factor else frozenset())
        )
        for widget in (self.curve, self.check, self.follow, self.reveal):
            widget.hide()
        self.numbers.draw(lab.focus)  # the first working may be slow to come

    def resizeEvent(self, event: object) -> None:
        self.curve.setFixedWidth(max(theme.px(104), min(self.width() // 7, theme.px(200))))

    def tools(self) -> list[QWidget]:
        return [self.reveal, *self.numbers.widgets]

    def job(self, frame: Frame) -> Job:
        check = self.check.isChecked()

        def written() -> tuple[Working, Rows]:
            working = working_of(frame, check)
            return working, rows_of(working, frame.hides_result)

        return written

    def draw(self, frame: Frame, result: tuple[Working, Rows]) -> None:
        working, rows = result
        if working.title != self.heading.text and not frame.status.running:
            self.scroller.verticalScrollBar().setValue(0)
        self.heading.set(working.title)
        self.pseudocode.set(statements_of(frame))
        self.board.set(rows)
        self.curve.set(None if frame.hides_result else working.operating)
        self.numbers.draw(frame.focus)
        self.check.setVisible(working.has_gradient)
        self.follow.setVisible(frame.focus.selected is not None)
        self.reveal.setVisible(
            frame.hides_result and any(not line.is_given for line in working.lines)
        )
