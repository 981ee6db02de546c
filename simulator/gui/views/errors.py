"""Training and validation error, or accuracy, against the epoch."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats
from simulator.engine.kernels import epochs as log
from simulator.experiment.experiment import MAX_GHOSTS
from simulator.experiment.plane import Box
from simulator.experiment.tuning import readings
from simulator.experiment.tuning.phases import phase_of, tuning_of
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.chart import error_name, set_log
from simulator.gui.views.curves import Line, box_around, logarithm, thinned
from simulator.gui.views.legend import Key, Legend
from simulator.gui.views.plot import Plot
from simulator.gui.widgets import chip, column
from simulator.notation import percent, significant

Curve = tuple[Floats, Floats]
_REACH = 9  # pixels within which the pointer is on a marker
_MAX_MARKS = 60
_BLOWN_UP = 1000  # times the first and the present error: a divergence, which may leave the plot
_SOLID = Qt.PenStyle.SolidLine


class Curves(NamedTuple):
    rows: Floats  # the history so far, ending with the present moment
    present: list[Curve]  # training, validation
    future: list[Curve]  # beyond a rewound moment
    ghosts: list[Curve]
    best: Curve  # the validation minimum, if it is worth marking
    trigger: Curve  # dynamic node creation's window, and the slope the error must beat across it
    box: Box


def curves_of(frame: Frame, logarithmic: bool, accuracy: bool) -> Curves:
    moment, timeline, ghosts = frame.moment, frame.snapshot.run.timeline, frame.snapshot.ghosts
    now = moment.log_row.copy()
    now[log.EPOCH] = moment.epochs
    cut = np.searchsorted(timeline.history[:, log.UPDATE], moment.update, side="right")
    rows = np.vstack([timeline.history[:cut], now])
    columns = [log.TRAIN_ERROR + accuracy, log.VALIDATION_ERROR + accuracy]
    usual = np.nan_to_num(rows[[0, -1]][:, columns]).max() or np.inf

    def heights(values: Floats) -> Floats:
        if accuracy:
            return 100 * values
        return logarithm(values) if logarithmic else np.minimum(values, _BLOWN_UP * usual)

    def curves(table: Floats) -> list[Curve]:
        pairs = (thinned(table[:, log.EPOCH], table[:, column]) for column in columns)
        return [(x[np.isfinite(y)], heights(y[np.isfinite(y)])) for x, y in pairs]

    present = curves(rows)
    future = curves(np.vstack([now, timeline.history[cut:]])) if cut < len(timeline.history) else []
    stops = frame.snapshot.run.stops
    may_end_sooner = stops.stop_error or stops.stop_solved or stops.early_stopping
    planned = stops.stop_epoch if moment.update and not may_end_sooner else 0
    end = max(timeline.head.epochs, planned, 1)
    end = min(
        max([end, *(ghost.history[-1, log.EPOCH] for ghost in ghosts)]),
        max(8 * timeline.head.epochs, 1),
    )
    old = [
        curve
        for ghost in ghosts
        for curve in curves(ghost.history[ghost.history[:, log.EPOCH] <= 1.3 * end])
    ]
    box = box_around(end, [y for _, y in present + future], logarithmic and not accuracy)
    if not (logarithmic or accuracy) and _BLOWN_UP * usual <= box.top:
        box = box_around(end, [np.array([2 * usual])], logarithmic=False)
    record = moment.record
    marked = moment.has_validation and not accuracy and record.epoch < moment.clock.epoch
    best = np.array([[record.epoch], heights(np.array([record.error]))])[:, : int(marked)]
    window = slope = np.empty(0)
    if (trigger := readings.trigger(moment)) and not (accuracy or np.isnan(trigger.value)):
        window = np.array([moment.clock.epoch - trigger.window, moment.clock.epoch])
        slope = np.array([phase_of(tuning_of(moment)).recent[0], trigger.error_needed])
    box = box._replace(bottom=-4, top=104) if accuracy else box
    return Curves(rows, present, future, old, (best[0], best[1]), (window, heights(slope)), box)


class ErrorsView(View):
    key, title, slot = "errors", "Error", Slot.CURVE
    interval = 0.06  # its tip moves a pixel or two in that time

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        colours = theme.colours
        self.plot, self.legend = Plot("Error against the epoch", "Epoch"), Legend()
        self.setLayout(column(self.legend, self.plot, gap=0))
        self.log_scale = chip("Log", lambda _: self.refresh(), "Show the error on a log scale.")
        self.accuracy = chip("Accuracy", lambda _: self.refresh(), "Plot accuracy, not error.")
        self.curves: Curves | None = None
        self._edits = self.plot.curve(colours.border, 1)
        self._flags = self.plot.marks("t", 8, colours.card, colours.accent)
        pair = ((colours.training, ""), (colours.validation, "o"))
        self._ghosts = [
            Line(self.plot, theme.washed(colour, 0.3), width=1.5)
            for _ in range(MAX_GHOSTS)
            for colour, _ in pair
        ]
        self._future = [Line(self.plot, theme.washed(colour, 0.3)) for colour, _ in pair]
        self._present = [Line(self.plot, colour, shape) for colour, shape in pair]
        self._trigger = Line(self.plot, colours.warning, width=3)
        self._best = self.plot.marks("d", 14, colours.card, colours.validation)
        self._best_name = self.plot.caption("lowest", colours.text)
        self._now = self.plot.marks("o", 7, colours.card, colours.accent)
        self._flagged: object = None
        self.plot.pointed.connect(self._point)
        self.plot.pressed.connect(self._press)

    def tools(self) -> list[QWidget]:
        return [self.accuracy, self.log_scale]

    def job(self, frame: Frame) -> Job:
        accuracy = self.accuracy.isChecked() and bool(frame.moment.data.classes)
        logarithmic = self.log_scale.isChecked()
        return lambda: (
            curves_of(frame, logarithmic, accuracy),
            logarithmic and not accuracy,
            accuracy,
        )

    def draw(self, frame: Frame, result: tuple[Curves, bool, bool]) -> None:
        curves, logarithmic, accuracy = result
        self.frame, self.curves, moment = frame, curves, frame.moment
        self.accuracy.setVisible(bool(moment.data.classes))
        self.log_scale.setEnabled(not accuracy)
        self.plot.up.name("Accuracy, %" if accuracy else error_name(moment))
        set_log(self.plot.up, logarithmic)
        self.plot.show_box(curves.box)
        groups = (
            (self._present, curves.present),
            (self._future, curves.future),
            (self._ghosts, curves.ghosts),
        )
        for lines, series in groups:
            for number, line in enumerate(lines):
                line.set(*series[number], curves.box.right) if number < len(
                    series
                ) else line.clear()
        self._trigger.set(*curves.trigger)
        self._best.setData(*curves.best)
        self._best_name.setVisible(bool(len(curves.best[0])) and not frame.status.running)
        for place in zip(*curves.best, strict=True):
            self._best_name.setPos(*place)
            self._best_name.setAnchor((place[0] / curves.box.right, 1.3))  # to stay in the plot
        ends = [(x[-1], y[-1]) for x, y in curves.present if len(x)]
        self._now.setData(pos=np.array(ends).reshape(-1, 2))
        self._flag_edits(frame, curves.box)
        self.legend.set(self._keys(frame, curves))
        self._point(self.plot.pointer)

    def _flag_edits(self, frame: Frame, box: Box) -> None:
        marks = frame.snapshot.run.timeline.marks[-_MAX_MARKS:]
        if (marks, box) != self._flagged:
            self._flagged, at = (marks, box), np.array([mark.epochs for mark in marks])
            self._edits.setData(at.repeat(3), np.tile([box.bottom, box.top, np.nan], len(at)))
            self._flags.setData(at, np.full(len(at), _flag_height(box)))

    def _keys(self, frame: Frame, curves: Curves) -> list[Key]:
        colours, lines = theme.colours, _readings(frame, curves.rows[-1], 3)
        room = " 0.000000" + " · 00.0%" * bool(frame.moment.data.classes)
        keys = [Key(lines[0], colours.training, line=_SOLID, room="Training" + room)]
        keys += [
            Key(text, colours.validation, "o", True, _SOLID, "Validation" + room)
            for text in lines[1:]
        ]
        if readings.trigger(frame.moment):
            keys.append(Key("Trigger slope", colours.warning, line=_SOLID))
        if frame.snapshot.ghosts:
            keys.append(Key("Earlier", theme.washed(colours.training, 0.3), line=_SOLID))
        return keys

    def _on_best(self, place: QPointF) -> bool:
        assert self.curves
        return bool((self.plot.distances(np.column_stack(self.curves.best), place) < _REACH).any())

    def _row_at(self, place: QPointF) -> Floats:
        assert self.frame and self.curves
        rows = np.vstack([self.curves.rows[-1], self.frame.snapshot.run.timeline.history])
        return rows[np.abs(rows[:, log.EPOCH] - place.x()).argmin()]

    def _point(self, place: QPointF | None) -> None:
        if place is None or self.frame is None or self.curves is None:
            self.plot.tell([])
            return
        if self._on_best(place):
            record = self.frame.moment.record
            heading = f"Lowest validation error: {significant(record.error, 9)}"
            self.plot.tell([heading, f"Click to return to epoch {record.epoch:,}"])
            return
        row, marks = self._row_at(place), self.frame.snapshot.run.timeline.marks
        flags = np.array([(mark.epochs, place.y()) for mark in marks]).reshape(-1, 2)
        near = np.flatnonzero(self.plot.distances(flags, place) < _REACH / 2)[-4:]
        heading = f"Epoch {row[log.EPOCH]:,.2f}".removesuffix(".00")
        self.plot.tell(
            [heading, *_readings(self.frame, row, 9), *(f"▾ {marks[i].label}" for i in near)]
        )

    def _press(self, place: QPointF) -> None:
        if self.frame and self.curves:
            on_best = self._on_best(place)
            self.lab.seek(
                self.frame.moment.record.update if on_best else int(self._row_at(place)[log.UPDATE])
            )


def _flag_height(box: Box) -> float:
    return box.top - 0.03 * (box.top - box.bottom)


def _readings(frame: Frame, row: Floats, digits: int) -> list[str]:
    lines = []
    for name, column_ in (("Training", log.TRAIN_ERROR), ("Validation", log.VALIDATION_ERROR)):
        if not np.isnan(row[column_]):
            accuracy = f" · {percent(row[column_ + 1])}" if frame.moment.data.classes else ""
            lines.append(f"{name} {significant(row[column_], digits)}{accuracy}")
    return lines or ["Training"]
