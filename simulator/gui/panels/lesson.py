"""The present step of the lesson: its text, something to try, and the way on."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy

from simulator.experiment.lessons.library import lesson_after
from simulator.experiment.lessons.model import Lesson
from simulator.experiment.snapshot import Place
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job, Live
from simulator.gui.panels.prose import Prose, typeset
from simulator.gui.typeset import RichText
from simulator.gui.widgets import STRETCH, Choice, Readout, column, explain, label, row, tool

_SIZES, _SLIDE_SIZES = (theme.BODY + 1,), (19, 17, 15, 13)
_ARROW = 22  # pixels across


def turn_page(lab: Lab, direction: int) -> None:
    """The worker finds the step, so that two quick presses turn two pages."""
    lab.play(False)
    lab.send(lambda experiment: experiment.turn_page(direction), label="Setting the scene")


class LessonPanel(Live):
    interval = 0.1
    changed = Signal()
    finished = Signal()  # the user wants the next lesson

    def __init__(self, lab: Lab, is_slide: bool = False) -> None:
        """A slide is a column for an audience, in the largest type that fits."""
        super().__init__(lab)
        self._is_slide = is_slide
        self.heading = Readout("Step", "", theme.BODY + 1)
        self.heading.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.headline = label(size=theme.HUGE + 4, bold=True, wrap=True)
        self.lesson = label("", "muted", theme.SMALL + 1 + 2 * is_slide, wrap=is_slide)
        self.variant = Choice("Variant", self._choose, "Another version of this lesson's scene.")
        self.variant.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.back = tool(
            "Previous step", "left", partial(turn_page, lab, -1), "Previous step (Page Up)."
        )
        self.on = tool("Next step", "right", partial(turn_page, lab, 1), "Next step (Page Down).")
        self.next = tool("Next lesson", "onward", self.finished.emit)
        self.count = label("", "muted", theme.SMALL + 1 + 2 * is_slide)
        self.text = Prose("Lesson text")
        pages = self._pages = row(self.back, self.count, self.on, self.next, gap=2)
        if is_slide:
            title = column(self.lesson, self.headline, gap=0)
            foot = column(self.variant, row(STRETCH, pages), gap=4)
            self.setLayout(column(title, self.text, foot, gap=10))
        else:
            self._header = row(self.heading, self.lesson, self.variant, pages, gap=4)
            self._foot = row(STRETCH)
            self.setLayout(column(self._header, self.text, self._foot, gap=2))
        for words in (self.headline, self.lesson, self.variant):
            words.setMinimumWidth(1)  # or a long title would widen the window
        self.next.hide()
        self._place: Place | None = None

    def height_for(self, width: int) -> int:
        return self.on.sizeHint().height() + theme.px(4) + self.text.height_for(width)

    def fits(self, width: int, height: int) -> bool:
        """Whether the whole title shows, and the text needs no scrolling."""
        arrow = 0 if self.variant.isHidden() else theme.px(_ARROW)
        return self._spare(width) >= arrow and self.height_for(width) <= height

    def _spare(self, width: int) -> int:
        """What the title and the page buttons leave of the header."""
        title = self.heading.fontMetrics().horizontalAdvance(self.heading.text)
        return width - title - self._pages.sizeHint().width() - theme.px(16)

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _fit(self) -> None:
        """The step's title comes first. The variants go below the text, or shrink to an arrow."""
        if self._is_slide:
            return
        listed = 0 if self.variant.isHidden() else self.variant.sizeHint().width()
        spare = self._spare(self.width()) - listed
        needed = self.height_for(self.width() - theme.px(8)) + self.variant.sizeHint().height()
        is_below = spare < 0 and listed <= self.width() and needed <= self.height()
        if is_below != (self._foot.indexOf(self.variant) >= 0):
            (self._header if is_below else self._foot).removeWidget(self.variant)
            (self._foot if is_below else self._header).insertWidget(
                1 if is_below else 2, self.variant
            )
        self.variant.setFixedWidth(listed if spare >= 0 or is_below else theme.px(_ARROW))
        self.lesson.setVisible(spare > self.lesson.sizeHint().width())

    def _choose(self, variant: str) -> None:
        assert self._place
        self.lab.go_to(Place(self._place.lesson, variant, self._place.lesson.first_step(variant)))

    def job(self, frame: Frame) -> Job | None:
        place = frame.snapshot.place
        if place is None or place is self._place:
            return None
        step = None if place.step is None else place.lesson.steps[place.step]
        words = (step.text, step.attempt) if step else (place.lesson.summary, "")
        sizes, gap = (_SLIDE_SIZES, 0.8) if self._is_slide else (_SIZES, 0.36)
        return lambda: ([typeset(*words, size, gap) for size in sizes], lesson_after(place.lesson))

    def draw(self, frame: Frame, result: tuple[list[RichText], Lesson | None] | None) -> None:
        place = frame.snapshot.place
        if place is None or result is None:
            return
        self._place, lesson, (sizes, following) = place, place.lesson, result
        title = lesson.title if place.step is None else lesson.steps[place.step].title
        self.lesson.setText(lesson.title)
        self.heading.set(title)
        explain(self.heading, "Step", title)  # a narrow panel cuts it short
        self.headline.setText(title)
        self.text.show_text(sizes)
        self.count.setText("" if place.step is None else f"{place.step + 1} of {len(lesson.steps)}")
        self.back.setEnabled(place.neighbour(-1) is not None)
        self.on.setEnabled(place.neighbour(1) is not None)
        leads_on = following is not None and not self.on.isEnabled()
        self.on.setVisible(not leads_on)
        self.next.setVisible(leads_on)
        if following:
            explain(self.next, "Next lesson", f"Next lesson: {following.title} (Ctrl+Page Down).")
        self.variant.setVisible(len(lesson.variants) > 1)
        if variant := lesson.variant(place.variant):
            self.variant.offer({v.id: v.title for v in lesson.variants}).show_value(variant.id)
        self._fit()
        self.changed.emit()
