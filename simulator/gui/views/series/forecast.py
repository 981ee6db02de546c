"""A series with its one-step and free-running forecasts, over the delay line that reads it."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtWidgets import QWidget

from simulator.data.dataset import PART_NAMES, TRAIN
from simulator.data.origin import Origin
from simulator.data.series import is_series, series_of, stamp
from simulator.experiment.plane import Box
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import Canvas, text_width
from simulator.gui.views.chart import Chart
from simulator.gui.views.curves import thinned
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot, round_up
from simulator.gui.views.series import taps
from simulator.gui.views.series.outlook import Asked, Outlook, outlook_of
from simulator.gui.widgets import Choice, chip
from simulator.notation import significant

_SOLID, _DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine
_STEP_WIDTH, _COLUMNS = 4, 400
_FIELD, _MAPS = 4, 3


class ForecastView(Chart):
    key, title, slot, leads = "forecast", "Forecast", Slot.PLOT, True
    shown: Outlook

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return is_series(snapshot.moment.data)

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("The series and its forecasts. Click to run free from there.")
        self.target = Choice("Column", lambda _: self.refresh()).narrow()
        super().__init__(lab, plot, self.target)
        self.whole = chip("Whole series", lambda _: self.refresh(), "Show all of it at once.")
        self.share = chip("Share", self._share, "Use the same few weights all along the window.")
        self.taps = Canvas("The delay line")
        self.taps.setFixedHeight(theme.px(taps.HEIGHT))
        self.body.insertWidget(self.body.indexOf(plot) + 1, self.taps)
        colours = theme.colours
        self._band, self._splits = plot.picture(), plot.curve(colours.muted, 1, dashed=True)
        self._names = {part: self._name(name) for part, name in PART_NAMES.items()}
        self._truth = plot.curve(colours.muted, 1.3)
        self._one_step = plot.curve(colours.positive, 2)
        self._free = plot.curve(colours.negative, 2, dashed=True)
        self._taps = plot.marks("o", 6, colours.card, colours.accent, 0.6)
        self._answer = plot.marks("d", 12, colours.card, colours.positive)
        self._unshared: tuple[int, ...] = (8,)  # the hidden layers to go back to
        self._start: int | None = None
        self._pointed: int | None = None
        self._series: object = None
        self._ticks: object = None
        plot.pointed.connect(self._follow)

    def _name(self, text: str) -> pg.TextItem:
        item = pg.TextItem(text, theme.colours.muted, anchor=(0, 0))
        item.setFont(theme.font(theme.SMALL))
        self.plot.area.addItem(item, ignoreBounds=True)
        return item

    def tools(self) -> list[QWidget]:
        return [self.share, self.whole]

    def _share(self, is_wanted: bool) -> None:
        assert self.frame
        settings = self.frame.moment.settings
        if is_wanted:
            self._unshared, field = settings.hidden, min(_FIELD, settings.window - 1)
            self.lab.change(layers=(f"shared 1x{field} maps {_MAPS} tied",))
        else:
            self.lab.change(layers=(), hidden=self._unshared)

    def job(self, frame: Frame) -> Job:
        data = frame.moment.data
        if (series := (data.name, len(data.points))) != self._series:
            self._series, self._start = series, None
        self.target.offer({number: axis.name for number, axis in enumerate(data.outputs)})
        self.choosers.setVisible(len(data.outputs) > 1)
        room = int(self.plot.area.width() / theme.px(_STEP_WIDTH)) + 1
        length = None if self.whole.isChecked() else room
        asked = Asked(length, self.target.currentIndex(), self._start, self._pointed)
        return lambda: outlook_of(frame, asked)

    def display(self, frame: Frame) -> None:
        shown, box, colours = self.shown, self.shown.box, theme.colours
        settings, encoding = frame.moment.settings, _origin(frame).encoding
        is_one_line = len(encoding.inputs) == 1 and encoding.window > 2 and not settings.loops
        self.share.setVisible(is_one_line)
        self.share.setChecked(bool(settings.layers))
        self._label_axes(_origin(frame))
        self.plot.show_box(box)
        for curve, values in ((self._truth, shown.truth), (self._one_step, shown.one_step)):
            curve.setData(*thinned(shown.steps, values, _COLUMNS))
        self._free.setData(shown.start + np.arange(len(shown.free)), shown.free)
        self._mark_splits()
        first, is_hidden = shown.now - len(shown.taps), bool(frame.cursor and frame.hides_result)
        wash = theme.image(
            np.full((1, 1), int(colours.accent_wash[1:], 16) | 0xFF000000, np.uint32)
        )
        self._band.set(wash, Box(first - 0.5, shown.now - 0.5, box.bottom, box.top))
        self._taps.setData(np.arange(first, shown.now), shown.taps)
        self._answer.setData([shown.now], [shown.answer])
        self._answer.setVisible(not is_hidden)
        self.taps.paint_with(
            lambda p: taps.paint_taps(p, QSizeF(self.taps.size()), shown, is_hidden)
        )
        self.legend.set(
            [
                Key("Truth", colours.muted, line=_SOLID),
                Key("One step", colours.positive, line=_SOLID),
                Key("Free run", colours.negative, line=_DASHED),
                Key("Taps", colours.accent, "o"),
            ]
        )
        self.say(shown.note)

    def _mark_splits(self) -> None:
        box, splits = self.shown.box, self.shown.splits
        edges = np.array([step - 0.5 for part, step in splits.items() if part != TRAIN])
        self._splits.setData(edges.repeat(3), np.tile((box.bottom, box.top, np.nan), len(edges)))
        lefts = np.clip([box.left, *edges, box.right], box.left, box.right)
        widths = np.diff(lefts) / (box.right - box.left) * self.plot.area.width()
        for item in self._names.values():
            item.hide()
        for part, left, width in zip(splits, lefts, widths, strict=False):
            name = PART_NAMES[part]
            short = name if width > text_width([name]) else f"{name[:3]}."
            self._names[part].setText(short)
            self._names[part].setPos(left, box.top)
            self._names[part].setVisible(bool(width > text_width([short]) - theme.px(4)))

    def _label_axes(self, origin: Origin) -> None:
        """Ticks are named as the table names its rows. Whole numbers get round ticks."""
        self.plot.up.name(self.shown.axis.name)
        self.plot.across.name(origin.encoding.caption or "Row")
        low, high = int(self.shown.box.left + 0.5), int(self.shown.box.right + 0.5)
        first = stamp(origin, 0)
        room = max(self.plot.area.width() / (text_width([first, "0000"]) + theme.px(14)), 2)
        spacing = max(int(round_up((high - low) / room)), 1)
        start = low - (low + (int(first) if first.isdecimal() else 0)) % -spacing
        ticks = [(step, stamp(origin, step)) for step in range(start, high, spacing)]
        if ticks != self._ticks:
            self._ticks = ticks
            self.plot.across.setTicks([ticks])

    def _follow(self, place: QPointF | None) -> None:
        if (step := None if place is None else round(place.x())) != self._pointed:
            self._pointed = step
            steps = series_of(_origin(self.frame)).steps if self.frame else np.empty(0)
            self.lab.look(row=next(iter(np.flatnonzero(steps == step).tolist()), None))
            self.refresh()

    def press(self, frame: Frame, place: QPointF) -> None:
        self._start = round(place.x())
        self.refresh()

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        shown, step = self.shown, round(place.x())
        readings = (
            ("Truth", shown.truth, step - int(shown.steps[0])),
            ("One step", shown.one_step, step - int(shown.steps[0])),
            ("Free run", shown.free, step - shown.start),
        )
        known = [(n, v[i]) for n, v, i in readings if 0 <= i < len(v) and np.isfinite(v[i])]
        heading = stamp(_origin(frame), step) or "After the last row"
        return [heading, *(f"{name} {significant(value)}" for name, value in known)]


def _origin(frame: Frame) -> Origin:
    assert frame.moment.data.origin
    return frame.moment.data.origin
