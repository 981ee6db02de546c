"""The present step of the lesson: its text, something to try, and the way on."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from simulator.experiment.snapshot import Place
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job, Live
from simulator.gui.typeset import RichText, rich_text
from simulator.gui.widgets import Choice, Readout, column, label, row, tool


def neighbour(place: Place | None, direction: int) -> Place | None:
    """The next or the previous step, if there is one."""
    if (
        place is None
        or place.step is None
        or not 0 <= place.step + direction < len(place.lesson.steps)
    ):
        return None
    step = place.step + direction
    return Place(place.lesson, place.lesson.steps[step].variant or place.variant, step)


def turn_page(lab: Lab, direction: int) -> None:
    if place := neighbour(lab.frame and lab.frame.snapshot.place, direction):
        lab.go_to(place)


class LessonPanel(Live):
    interval = 0.1

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.heading = Readout("Step", "", theme.BODY + 1)
        self.heading.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.lesson = label("", "muted", theme.SMALL + 1)
        self.variant = Choice("Variant", self._choose, "Another version of this lesson's scene.")
        self.back = tool(
            "Previous step", "left", partial(turn_page, lab, -1), "Previous step (Page Up)."
        )
        self.on = tool("Next step", "right", partial(turn_page, lab, 1), "Next step (Page Down).")
        self.count = label("", "muted", theme.SMALL + 1)
        self.text = QTextBrowser(openLinks=False)
        self.text.setAccessibleName("Lesson text")
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.text.setFont(theme.font(theme.BODY + 1))
        self.text.document().setDocumentMargin(0)
        self.text.setMinimumHeight(theme.px(40))
        header = row(
            self.heading, self.lesson, self.variant, row(self.back, self.count, self.on, gap=2)
        )
        self.setLayout(column(header, self.text, gap=2))
        self._place: Place | None = None

    def resizeEvent(self, event: object) -> None:
        self.lesson.setVisible(self.width() > theme.px(620))
        self.variant.setMaximumWidth(self.width() // 3)

    def _choose(self, variant: str) -> None:
        assert self._place
        self.lab.go_to(Place(self._place.lesson, variant, self._place.lesson.first_step(variant)))

    def job(self, frame: Frame) -> Job | None:
        place = frame.snapshot.place
        if place is None or place is self._place:
            return None
        step = None if place.step is None else place.lesson.steps[place.step]
        paragraphs = [
            (text, "") for text in (step.text if step else place.lesson.summary).split("\n\n")
        ]
        if step and step.attempt:
            paragraphs.append((f"**Try:** {step.attempt}", f"color: {theme.colours.accent}"))
        return lambda: rich_text(paragraphs, theme.px(theme.BODY + 1))

    def draw(self, frame: Frame, text: RichText | None) -> None:
        place = frame.snapshot.place
        if place is None or text is None:
            return
        self._place, lesson = place, place.lesson
        text.fill(self.text.document(), self.devicePixelRatioF())
        self.lesson.setText(lesson.title)
        self.heading.set(lesson.title if place.step is None else lesson.steps[place.step].title)
        self.count.setText("" if place.step is None else f"{place.step + 1} of {len(lesson.steps)}")
        self.back.setEnabled(neighbour(place, -1) is not None)
        self.on.setEnabled(neighbour(place, 1) is not None)
        self.variant.setVisible(len(lesson.variants) > 1)
        if variant := lesson.variant(place.variant):
            self.variant.offer({v.id: v.title for v in lesson.variants}).show_value(variant.id)
