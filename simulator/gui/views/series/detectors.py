"""One window of a signal, which can be dragged in time, over each shared map's response to it."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN
from simulator.engine import measures
from simulator.experiment.images import layers
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, round_range
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.views.shading import class_name
from simulator.gui.widgets import tool
from simulator.notation import significant

_MOST_MAPS = 8


class Responses(NamedTuple):
    signal: Floats  # oldest first
    lags: Floats  # the middle of each unit's field, counted back from t
    maps: Floats  # [map, unit]; none unless the first layer has fields
    note: str


def responses_of(frame: Frame, number: int, shift: int) -> Responses:
    moment, data, cursor = frame.moment, frame.moment.data, frame.cursor
    rows = data.parts[TRAIN].rows
    row = cursor.trace.rows[cursor.step.example] if cursor else rows[number % len(rows)]
    signal = np.roll(data.points[row], 0 if cursor else shift)
    inputs, every = data.inputs_for(signal[None]), np.arange(len(moment.structure.ids))
    net, out = (v[:, 0] for v in measures.respond(moment.network, inputs, every))
    sheet = layers.sheets_in(moment.structure, layers.grid_of(data), moment.settings.stack).get(1)
    lags, maps = np.empty(0), np.empty((0, 0))
    if sheet and sheet.stage:
        positions = layers.positions_of(sheet, moment.structure)[:_MOST_MAPS, 0]
        maps = np.where(positions < 0, np.nan, out[positions])
        middle = ((sheet.stage.field[1] or len(signal)) - 1) / 2
        lags = np.arange(maps.shape[1]) * sheet.stage.stride + middle - len(signal)
    outputs = moment.structure.layer(-1)
    return Responses(signal, lags, maps, _verdict(moment, row, net[outputs], out[outputs]))


def _verdict(moment: Moment, row: int, net: Floats, out: Floats) -> str:
    data = moment.data
    chosen = int(measures.classes_of(net[:, None])[0])
    truth, answer = (class_name(data.classes[label]) for label in (data.labels[row], chosen))
    output = significant(out[min(chosen, len(out) - 1)], 3)
    return f"{'Right' if answer == truth else 'Wrong'}: it says {answer} (y = {output})."


class DetectorsView(Chart):
    key, title, slot, leads = "detectors", "Signal", Slot.PLOT, True
    shown: Responses

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        settings, data = snapshot.moment.settings, snapshot.moment.data
        is_line = settings.data == "pattern" or (bool(settings.layers) and not data.picture)
        return is_line and bool(data.classes) and not data.derived

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("A signal. Drag it to move it in time.", "Steps from t", "Signal")
        super().__init__(lab, plot)
        self.below = Plot("Each map's response along the signal", "Steps from t", "Response")
        self.body.insertWidget(self.body.indexOf(plot) + 1, self.below, 1)
        colours = theme.colours
        self._signal = plot.curve(colours.text, 2)
        self._taps = plot.marks("o", 7, colours.card, colours.accent, 0.8)
        self._maps = [
            (self.below.curve(colour, 2), self.below.marks(theme.marker(n), 7, colour, colour))
            for n, colour in enumerate(colours.series[:_MOST_MAPS])
        ]
        self._number = self._shift = 0
        self._grip: float | None = None  # where the pointer would be with no shift
        plot.across.whole_numbers = self.below.across.whole_numbers = True
        plot.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        plot.pointed.connect(self._drag)
        plot.released.connect(lambda: setattr(self, "_grip", None))

    def tools(self) -> list[QWidget]:
        return [
            tool("Earlier", "left", lambda: self._show(self._number, self._shift - 1)),
            tool("Later", "right", lambda: self._show(self._number, self._shift + 1)),
            tool("Next", clicked=lambda: self._show(self._number + 1, 0), tip="The next example."),
        ]

    def job(self, frame: Frame) -> Job:
        number, shift = self._number, self._shift
        return lambda: responses_of(frame, number, shift)

    def display(self, frame: Frame) -> None:
        signal, lags, maps, note = self.shown
        times, across = np.arange(-len(signal), 0), (-len(signal) - 0.5, -0.5)
        low, high = round_range(frame.moment.data.points[:200], 0, 0.1)
        margin = 0.14 * (high - low)  # with no axis below, a tick at the very edge would be cut
        self.plot.show_box(Box(*across, low - margin, high + margin))
        self._signal.setData(times, signal)
        self._taps.setData(times, signal)
        self.below.setVisible(len(maps) > 0)
        self.plot.showAxis("bottom", not len(maps))
        self.below.show_box(Box(*across, *round_range(np.append(maps, (0, 1)), 0.08, 1)))
        for number, items in enumerate(self._maps):
            for item in items:
                item.setData(*((lags, maps[number]) if number < len(maps) else ([], [])))
        self.legend.set(
            [Key("Taps", theme.colours.accent, "o")]
            + [
                Key(f"Map {n + 1}", theme.series_colour(n), theme.marker(n))
                for n in range(len(maps))
            ]
        )
        self.say(note * (not (frame.cursor and frame.hides_result)), hint="Drag the signal.")
        self.lab.look(drawing=tuple(signal.tolist()))  # so that the graph responds to this signal

    def hideEvent(self, event: object) -> None:
        self.lab.look(drawing=None)

    def press(self, frame: Frame, place: QPointF) -> None:
        self._grip = place.x() - self._shift

    def _drag(self, place: QPointF | None) -> None:
        if place is not None and self._grip is not None:
            self._show(self._number, round(place.x() - self._grip))

    def _show(self, number: int, shift: int) -> None:
        self._number, self._shift = number, shift
        self.refresh()
