"""Networks racing on the same images, with Le Cun's published figures beside ours."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from simulator.arrays import Floats
from simulator.data.dataset import TEST
from simulator.engine.kernels import epochs as log
from simulator.errors import InputError
from simulator.experiment import standings
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box
from simulator.experiment.settings.images import LE_CUN, PUBLISHED_ACCURACY
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import LEFT, RIGHT, Canvas, text_width, write
from simulator.gui.views.chart import Chart, nearest_line
from simulator.gui.views.curves import Line
from simulator.gui.views.images.thumbnails import classifies_images
from simulator.gui.views.legend import Key, _draw_sample
from simulator.gui.views.plot import Plot
from simulator.notation import percent

_MOST, _LINE = 8, 17
_HEADINGS = ("Links", "Weights", "Ours", "Paper's", "Unseen")
_PAPER_AT = 1.055, 1.09  # of the last epoch: the published figures, staggered as some are close


class Lane(NamedTuple):
    name: str
    entrants: list[int]
    epochs: Floats
    accuracy: Floats  # on the validation images, as the mean of its runs
    links: int
    weights: int
    paper: float
    unseen: float

    @property
    def cells(self) -> tuple[str, ...]:
        shares = self.accuracy[-1], self.paper, self.unseen
        return f"{self.links:,}", f"{self.weights:,}", *map(percent, shares)


@lru_cache(maxsize=4 * _MOST)
def _test_accuracy(moment: Moment) -> float:
    return moment.score(TEST).accuracy


def lanes_of(snapshot: Snapshot, with_test: bool) -> list[Lane]:
    if snapshot.comparison is None:
        raise InputError("Nothing is being compared.")
    lanes = []
    for name, runs in list(standings.standings_of(snapshot).items())[:_MOST]:
        epochs = standings.some_epochs(standings.shared_epochs(runs), 120)
        accuracy = standings.errors_at(runs, epochs, log.VALIDATION_ACCURACY).mean(axis=0)
        moments = [run.entrant.run.moment for run in runs]
        is_now = with_test and standings.rewound_to(snapshot) == np.inf
        unseen = float(np.mean([_test_accuracy(m) for m in moments])) if is_now else np.nan
        is_his = LE_CUN.get(name) == moments[0].settings.layers
        paper, structure = PUBLISHED_ACCURACY[name] if is_his else np.nan, moments[0].structure
        sizes = structure.link_count, structure.weight_count
        lanes.append(
            Lane(name, [run.number for run in runs], epochs, accuracy, *sizes, paper, unseen)
        )
    return lanes


class DigitRaceView(Chart):
    key, title, slot = "digit-race", "Race", Slot.PLOT
    interval = 0.1
    shown: list[Lane]

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        is_race = snapshot.comparison is not None and not snapshot.comparison.study.sweep
        return is_race and classifies_images(snapshot) and snapshot.moment.has_validation

    def __init__(self, lab: Lab) -> None:
        self.plot = Plot("Validation accuracy of each network", "Epoch", "% right")
        super().__init__(lab, self.plot)
        self.plot.across.whole_numbers = True
        self.table = Canvas("The networks' sizes and accuracies")
        self.table.pressed.connect(lambda at: self._open(int(at.y() // theme.px(_LINE)) - 1))
        self.body.insertWidget(0, self.table)
        self.legend.hide()
        looks = [(theme.series_colour(n), theme.marker(n)) for n in range(_MOST)]
        self._lines = [Line(self.plot, colour, shape) for colour, shape in looks]
        self._papers = [self.plot.marks(shape, 10, colour, colour) for colour, shape in looks]
        self._divider = self.plot.curve(theme.colours.faint, 1, dashed=True)

    def job(self, frame: Frame) -> Job:
        return lambda: lanes_of(frame.snapshot, not frame.status.running)

    def display(self, frame: Frame) -> None:
        lanes, comparison = self.shown, frame.snapshot.comparison
        assert comparison
        last, has_paper = comparison.study.epochs, any(lane.paper > 0 for lane in lanes)
        lowest = np.nanmin([1.0, *(lane.accuracy[-1] for lane in lanes)])
        bottom = min(max(20 * np.floor(5 * lowest - 0.25), 0), 60)
        self.plot.show_box(
            Box(0, last * (_PAPER_AT[1] + 0.03 if has_paper else 1.01), bottom, 101.5)
        )
        for number, (line, mark) in enumerate(zip(self._lines, self._papers, strict=True)):
            lane = lanes[number] if number < len(lanes) else None
            if lane:
                line.set(lane.epochs, 100 * lane.accuracy, last, (number + 0.5) / len(lanes))
            else:
                line.clear()
            published = [100 * lane.paper] if lane and lane.paper > 0 else []
            mark.setData([last * _PAPER_AT[number % 2]] * len(published), published)
        self._divider.setData(
            np.full(2 * has_paper, 1.025 * last), np.array([0, 102][: 2 * has_paper])
        )
        repeats = comparison.study.repeats
        self.say(
            "Solid marks: the paper's figures, on its own digits." * has_paper,
            "Ours: validation" + f", mean of {repeats} runs" * (repeats > 1) + ".",
            "Unseen: test." * bool(len(frame.moment.data.parts[TEST].rows)),
        )
        self.table.setFixedHeight(theme.px(_LINE) * (len(lanes) + 1) + 2)
        self.table.setAccessibleDescription("; ".join(f"{x.name} {x.cells[2]}" for x in lanes))
        self.table.paint_with(self._paint_table)

    def _paint_table(self, painter: QPainter) -> None:
        assert self.frame
        lanes, line, colours, width = self.shown, theme.px(_LINE), theme.colours, self.table.width()
        has_test = len(self.frame.moment.data.parts[TEST].rows) > 0
        wanted = (True, True, True, any(lane.paper > 0 for lane in lanes), has_test)
        columns = np.flatnonzero(wanted).tolist()
        left = theme.px(30) + text_width([lane.name for lane in lanes])
        while len(columns) > 2 and (width - left) / len(columns) < theme.px(46):
            columns.pop(0)
        pitch = min((width - left - 4) / len(columns), theme.px(90))
        for number, lane in enumerate([None, *lanes], start=-1):
            box = QRectF(0, (number + 1) * line, width, line)
            if lane and self.frame.snapshot.entrant in lane.entrants:
                painter.fillRect(box, colours.accent_wash)
            painter.setPen(QColor(colours.text if lane else colours.muted))
            for place, column in enumerate(columns):
                painter.setFont(theme.font(theme.SMALL, bold=lane is not None and column == 2))
                cell = QRectF(left + place * pitch, box.top(), pitch, line)
                write(painter, cell, (lane.cells if lane else _HEADINGS)[column], RIGHT)
            if lane:
                painter.setFont(theme.font(theme.SMALL))
                write(painter, box.adjusted(theme.px(28), 0, 0, 0), lane.name, LEFT)
                look = theme.series_colour(number), theme.marker(number), True
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                key = Key("", *look, Qt.PenStyle.SolidLine)
                _draw_sample(painter, key, QPointF(theme.px(13), box.center().y()))

    def _open(self, number: int | None) -> None:
        if self.frame and number is not None and 0 <= number < len(self.shown):
            entrant = self.shown[number].entrants[0]
            self.lab.send(lambda experiment: experiment.select_entrant(entrant))

    def press(self, frame: Frame, place: QPointF) -> None:
        curves = [(lane.epochs, 100 * lane.accuracy) for lane in self.shown]
        self._open(nearest_line(self.plot, curves, place))

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        comparison, lanes = frame.snapshot.comparison, self.shown
        if comparison and place.x() > 1.025 * comparison.study.epochs:
            figures = (f"{lane.name}: {percent(lane.paper)}" for lane in lanes if lane.paper > 0)
            return ["Le Cun (1989), on his digits", *figures]
        logged = max((lane.epochs for lane in lanes), key=len)
        epoch = logged[np.abs(logged - place.x()).argmin()]
        reached = ((lane, lane.accuracy[lane.epochs == epoch]) for lane in lanes)
        figures = (f"{lane.name}: {percent(found[0])}" for lane, found in reached if len(found))
        return [f"Epoch {epoch:,.0f}", *figures]
