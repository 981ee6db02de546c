"""The weights, the gradient in each layer and the learning rate, against the epoch."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats, Ints
from simulator.experiment import past
from simulator.experiment.plane import Box
from simulator.experiment.sampling import sample_of, some_of, spread
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, joined, nearest_line, set_log
from simulator.gui.views.curves import Line, box_around, logarithm, thinned
from simulator.gui.views.inside.selection import (
    layer_name,
    names_in,
    selected_links,
    selected_unit,
)
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.widgets import chip
from simulator.notation import significant

_MOST_WEIGHTS, _MOST_LIT, _MOST_LAYERS = 64, 16, 8
_SOLID = Qt.PenStyle.SolidLine


class Traces(NamedTuple):
    series: past.Series
    lines: Ints  # the link or layer of each line
    heights: Floats  # [line, time], as plotted
    is_log: bool
    box: Box


def _traces(frame: Frame, series: past.Series, lines: Ints, is_log: bool) -> Traces:
    heights = (logarithm(series.values) if is_log else series.values).T
    box = box_around(frame.snapshot.run.timeline.head.epochs, [heights.ravel()], is_log)
    return Traces(series, lines, heights, is_log, box)


class OverTime(Chart):
    slot = Slot.CURVE
    interval = 0.08
    shown: Traces

    def __init__(self, lab: Lab, name: str) -> None:
        self.plot = Plot(f"{name} against the epoch", "Epoch", name)
        super().__init__(lab, self.plot)
        self._now = self.plot.marks("o", 6, theme.colours.card, theme.colours.accent, 0.8)
        self._now.setZValue(5)

    def display(self, frame: Frame) -> None:
        shown = self.shown
        set_log(self.plot.up, shown.is_log)
        self.plot.show_box(shown.box)
        self._now.setData(np.full(len(shown.lines), shown.series.epochs[-1]), shown.heights[:, -1])

    def readings(self, frame: Frame, time: int, place: QPointF) -> list[str]:
        raise NotImplementedError

    def _time_at(self, place: QPointF) -> int:
        return int(np.abs(self.shown.series.epochs - place.x()).argmin())

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        time = self._time_at(place)
        heading = f"Epoch {self.shown.series.epochs[time]:,.2f}".removesuffix(".00")
        return [heading, *self.readings(frame, time, place)]

    def press(self, frame: Frame, place: QPointF) -> None:
        self.lab.seek(int(self.shown.series.updates[self._time_at(place)]))


def weights_of(frame: Frame) -> Traces:
    structure = frame.moment.structure
    links = structure.first_links[some_of(len(structure.first_links), _MOST_WEIGHTS)]
    links = np.union1d(links, spread(selected_links(frame), _MOST_LIT))
    moments = past.moments_until(frame.snapshot.run, 64 if frame.status.running else 256)
    series = past.weights_along(moments, [structure.link_id(link) for link in links])
    return _traces(frame, series, links, is_log=False)


class WeightsOverTimeView(OverTime):
    key, title = "weights-over-time", "Weights over time"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Weight")
        colours = theme.colours
        self._signs = [
            self.plot.curve(colour, 1) for colour in (colours.negative, colours.positive)
        ]
        self._lit = self.plot.curve(colours.text, 2.5)

    def job(self, frame: Frame) -> Job:
        return lambda: weights_of(frame)

    def display(self, frame: Frame) -> None:
        super().display(frame)
        (series, links, heights, *_), colours = self.shown, theme.colours
        for is_positive, curve in enumerate(self._signs):
            curve.setData(*joined(series.epochs, heights[(heights[:, -1] >= 0) == is_positive]))
        lit = np.isin(links, selected_links(frame))
        self._lit.setData(*joined(series.epochs, heights[lit]))
        keys = [
            Key("Now positive", colours.positive, line=_SOLID),
            Key("Negative", colours.negative, line=_SOLID),
        ]
        self.legend.set(keys + [Key("Selected", colours.text, line=_SOLID)] * bool(lit.any()))
        total = len(frame.moment.network.weights)
        self.say(f"{len(links)} of {total:,} weights." * (len(links) < total))

    def _line_at(self, place: QPointF) -> int | None:
        epochs = self.shown.series.epochs
        return nearest_line(self.plot, [(epochs, line) for line in self.shown.heights], place)

    def readings(self, frame: Frame, time: int, place: QPointF) -> list[str]:
        if (line := self._line_at(place)) is None:
            return []
        name = names_in(frame).weight(self.shown.lines[line]).text
        return [f"{name} = {significant(self.shown.series.values[time, line], 6)}"]

    def press(self, frame: Frame, place: QPointF) -> None:
        line, structure = self._line_at(place), frame.moment.structure
        self.lab.look(selected=None if line is None else structure.link_id(self.shown.lines[line]))


def _selected_layer(frame: Frame) -> int:
    return int(frame.moment.structure.layer_of[selected_unit(frame, "target") or 0])


def gradients_of(frame: Frame) -> Traces:
    series = past.gradients_along(past.moments_until(frame.snapshot.run, 96))
    every = np.arange(1, len(frame.moment.structure.sizes))
    layers = np.union1d(spread(every, _MOST_LAYERS), every[every == _selected_layer(frame)])
    return _traces(frame, series._replace(values=series.values[:, layers - 1]), layers, is_log=True)


class GradientsView(OverTime):
    key, title = "gradients", "Gradient sizes"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "RMS of ∂E/∂w")
        self._lit = self.plot.curve(theme.washed(theme.colours.accent, 0.35), 8)
        self._lines = [
            Line(self.plot, theme.series_colour(i), theme.marker(i), 1.6)
            for i in range(_MOST_LAYERS + 1)
        ]

    def job(self, frame: Frame) -> Job:
        return lambda: (gradients_of(frame), sample_of(frame.moment, past.GRADIENT_EFFORT).note)

    def draw(self, frame: Frame, result: tuple[Traces, str]) -> None:
        super().draw(frame, result[0])
        count, total = len(result[0].lines), len(frame.moment.structure.activations)
        self.say(f"{count} of {total} layers." * (count < total), result[1])

    def display(self, frame: Frame) -> None:
        super().display(frame)
        (series, layers, heights, _, box), keys = self.shown, []
        for i, layer in enumerate(layers):
            self._lines[i].set(series.epochs, heights[i], box.right, (i + 0.5) / len(layers))
            name = layer_name(frame.moment.structure, layer)
            keys.append(Key(name, theme.series_colour(i), theme.marker(i), hollow=True))
        for line in self._lines[len(layers) :]:
            line.clear()
        self._lit.setData(*joined(series.epochs, heights[layers == _selected_layer(frame)]))
        self.legend.set(keys)

    def readings(self, frame: Frame, time: int, place: QPointF) -> list[str]:
        sizes = zip(self.shown.lines, self.shown.series.values[time], strict=True)
        return [f"{layer_name(frame.moment.structure, n)}: {significant(v)}" for n, v in sizes]


def rates_of(frame: Frame, is_log: bool) -> Traces:
    run, is_damped = frame.snapshot.run, past.is_damped(frame.moment)
    series = (
        past.dampings_along(past.moments_until(run, 256)) if is_damped else past.rates_along(run)
    )
    return _traces(frame, series, np.zeros(1, dtype=np.int64), is_log or is_damped)


class RateView(OverTime):
    key, title = "rate", "Learning rate"

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Learning rate η")
        self.log_scale = chip("Log", lambda _: self.refresh(), "Show the rate on a log scale.")
        self._line = self.plot.curve(theme.colours.accent, 1.6)

    def tools(self) -> list[QWidget]:
        return [self.log_scale]

    def job(self, frame: Frame) -> Job:
        is_log = self.log_scale.isChecked()
        return lambda: rates_of(frame, is_log)

    def display(self, frame: Frame) -> None:
        super().display(frame)
        shown, is_damped = self.shown, past.is_damped(frame.moment)
        self.plot.up.name("Damping μ" if is_damped else "Learning rate η")
        self.log_scale.setVisible(not is_damped)
        self._line.setData(*thinned(shown.series.epochs, shown.heights[0], 100))
        rule, (now,) = frame.moment.settings.method.kind.label, self.readings(frame, -1, QPointF())
        self.legend.set([Key(f"{rule}: {now}", theme.colours.accent, line=_SOLID)])
        self.say()

    def readings(self, frame: Frame, time: int, place: QPointF) -> list[str]:
        symbol = "μ" if past.is_damped(frame.moment) else "η"
        return [f"{symbol} = {significant(self.shown.series.values[time, 0], 6)}"]
