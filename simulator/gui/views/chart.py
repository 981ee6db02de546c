"""A view made of choosers, a legend, one plot and a note, which answers the pointer."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QSizePolicy, QWidget

from simulator.arrays import Floats
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.views.base import View
from simulator.gui.views.canvas import Canvas
from simulator.gui.views.legend import Legend
from simulator.gui.views.plot import Axis, Plot, round_up
from simulator.gui.widgets import column, holding, label, row

REACH = 10  # pixels within which the pointer is on a point or a curve


class Chart(View):
    interval = 0.05
    shown: Any = None  # the result of the last job

    def __init__(self, lab: Lab, plot: Plot | Canvas, *choosers: QWidget) -> None:
        super().__init__(lab)
        self._plot, self.legend = plot, Legend()
        self.note = label("", "muted", theme.SMALL, wrap=True)
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.choosers, self.foot = holding(row(*choosers, gap=4)), row(gap=4)
        self.foot.addWidget(self.note, 1)
        self.body = column(self.choosers, self.legend, plot, self.foot, gap=2)
        self.body.setStretchFactor(plot, 1)
        self.setLayout(self.body)
        self.choosers.setVisible(bool(choosers))
        self.note.hide()
        plot.pointed.connect(self._point)
        plot.pressed.connect(self._press)
        plot.reshaped.connect(self.refresh)

    def display(self, frame: Frame) -> None:
        """Put `shown` on screen."""

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        """What to say beside the pointer."""
        return []

    def press(self, frame: Frame, place: QPointF) -> None:
        """What a click does."""

    def draw(self, frame: Frame, result: Any) -> None:
        self.frame, self.shown = frame, result
        self.display(frame)
        self._point(self._plot.pointer)

    def refuse(self, text: str) -> None:
        self.say(text)

    def say(self, *sentences: str, hint: str = "") -> None:
        sentences += (hint * self.gives_hints,)
        self.note.setText(" ".join(filter(None, sentences)))
        self.note.setVisible(any(sentences))

    def _point(self, place: QPointF | None) -> None:
        self._plot.tell(self.about(self.frame, place) if self.frame and place is not None else [])

    def _press(self, place: QPointF) -> None:
        if self.frame:
            self.press(self.frame, place)


def error_name(moment: Moment) -> str:
    return "Cross-entropy" if moment.structure.cross_entropy else "½ squared error"


def set_log(axis: Axis, logarithmic: bool) -> None:
    if axis.logMode != logarithmic:
        axis.setLogMode(logarithmic)
        if axis.orientation == "left":  # room for 0.0001
            axis.setWidth(theme.px(62 if logarithmic else 54))


def joined(x: Floats, lines: Floats) -> tuple[Floats, Floats]:
    """Lines [line, point] as one curve with breaks, which is far cheaper than a curve for each."""
    breaks = np.full((len(lines), 1), np.nan)
    return np.tile(np.append(x, np.nan), len(lines)), np.hstack([lines, breaks]).ravel()


def round_range(values: Floats, margin: float, least: float) -> tuple[float, float]:
    """Around some values, and at least so wide. It grows in steps, so it mostly stands still."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = max(margin * (high - low), (least - (high - low)) / 2)
    step = round_up((high - low + 2 * margin) / 16)
    return np.floor((low - margin) / step) * step, np.ceil((high + margin) / step) * step


def round_box(places: Floats, margin: float, least: float) -> Box:
    return Box(*round_range(places[:, 0], margin, least), *round_range(places[:, 1], margin, least))


def nearest(plot: Plot, places: Floats, place: QPointF) -> int | None:
    """Of the places within reach of the pointer."""
    distances = np.nan_to_num(plot.distances(places, place), nan=np.inf)
    return int(distances.argmin()) if distances.min(initial=np.inf) <= theme.px(REACH) else None


def nearest_line(plot: Plot, lines: list[tuple[Floats, Floats]], place: QPointF) -> int | None:
    """Each is taken at the pointer and a little to either side, so that steep ones are found."""
    at = place.x() + plot.area.viewPixelSize()[0] * np.arange(-REACH, REACH + 1)
    places = [np.empty((0, 2))]
    for x, y in lines:
        within = np.clip(at, x[0], x[-1])
        places.append(np.column_stack([within, np.interp(within, x, y)]))
    found = nearest(plot, np.vstack(places), place)
    return None if found is None else found // len(at)
