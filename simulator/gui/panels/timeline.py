"""The bar along the bottom: the run's past to drag through, why it paused, and long work."""

import time

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QProgressBar, QSlider

from simulator.experiment.timeline import Timeline
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Live
from simulator.gui.messages import Message
from simulator.gui.widgets import Readout, explain, holding, label, push, row
from simulator.notation import percent

_MOST_NOTCHES = 2**30  # a slider counts in 32 bits, and a run need not
_PATIENCE = 0.15  # seconds before work is worth a progress bar
_MOST_MARKS = 200


class Scrubber(QSlider):
    def __init__(self, lab: Lab) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._lab, self._first, self._span = lab, 0, 0
        self._marks: list[float] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        explain(
            self, "Timeline", "Drag back to any update. A change made there starts a new future."
        )
        self.actionTriggered.connect(lambda _: self._seek())

    def _seek(self) -> None:
        self._lab.seek(self._first + self.sliderPosition() * self._span // max(self.maximum(), 1))

    def draw(self, timeline: Timeline, update: int, is_seeking: bool) -> None:
        if self.isSliderDown():
            return
        self._first, self._span = timeline.horizon, timeline.head.update - timeline.horizon
        self.setEnabled(self._span > 0)
        self.setMaximum(min(self._span, _MOST_NOTCHES))
        self.setPageStep(max(self.maximum() // 20, 1))
        if not is_seeking:
            self.setValue((update - self._first) * self.maximum() // max(self._span, 1))
        self._marks = [
            (m.update - self._first) / max(self._span, 1) for m in timeline.marks[-_MOST_MARKS:]
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lab.play(False)
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            inset = theme.px(7)
            share = (event.position().x() - inset) / max(self.width() - 2 * inset, 1)
            self.setSliderPosition(round(min(max(share, 0), 1) * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        inset = theme.px(7)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours.muted))
            for share in self._marks:
                painter.drawEllipse(QPointF(inset + share * (self.width() - 2 * inset), 2.5), 2, 2)


class TimelineBar(Live):
    interval = 0.1

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.scrubber = Scrubber(lab)
        self.status = Readout("Status", "", theme.SMALL + 1, muted=True)
        self.status.align = Qt.AlignmentFlag.AlignRight
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(theme.px(120))
        self.cancel = push("Cancel", self._cancel)
        self.cancel.setStyleSheet("padding-top: 0; padding-bottom: 0")
        self.work = holding(row(self.progress, self.cancel))
        bar = row(
            label("Timeline", "muted", theme.SMALL + 1), self.scrubber, self.status, self.work
        )
        bar.setContentsMargins(theme.px(14), 0, theme.px(14), theme.px(4))
        bar.setStretch(1, 1)
        self.setLayout(bar)
        self.setFixedHeight(theme.px(28))
        self.work.hide()
        self._said, self._busy_since = "", 0.0
        lab.said.connect(self._hear)
        lab.acted.connect(self._forget)

    def resizeEvent(self, event: object) -> None:
        self.status.setFixedWidth(min(theme.px(430), self.width() * 2 // 5))

    def _hear(self, message: Message) -> None:
        if message.reason and not message.alert:
            self._said = message.text
            self.refresh()

    def _forget(self) -> None:
        self._said = ""

    def _cancel(self) -> None:
        self.lab.worker.cancel()
        self.lab.play(False)

    def draw(self, frame: Frame, result: None) -> None:
        status, snapshot = frame.status, frame.snapshot
        self.scrubber.draw(snapshot.run.timeline, frame.moment.update, self.lab.is_busy)
        self._busy_since = (self._busy_since or time.perf_counter()) if status.task else 0.0
        task = status.task if time.perf_counter() - self._busy_since > _PATIENCE else None
        if snapshot.is_comparing and status.running and snapshot.comparison:
            task = (
                f"Comparing {len(snapshot.comparison.entrants)} runs",
                snapshot.comparison.progress,
            )
        self.work.setVisible(task is not None)
        if task:
            self.progress.setValue(int(1000 * task[1]))
        self.status.set(
            f"{task[0]}: {percent(task[1])}" if task else self._said or _position(frame)
        )


def _position(frame: Frame) -> str:
    run, moment = frame.snapshot.run, frame.moment
    if run.is_rewound:
        return f"Rewound to update {moment.update:,} of {run.timeline.head.update:,}"
    return f"{moment.clock.examples:,} examples seen, {moment.training_size:,} to an epoch"
