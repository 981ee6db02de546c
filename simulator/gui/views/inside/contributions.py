"""A fitted curve as the sum of what each hidden unit adds to it."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TRAIN
from simulator.experiment.hidden import Contributions, contributions_of
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Box, plotted
from simulator.experiment.sampling import some_of
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, joined, nearest_line, round_range
from simulator.gui.views.curves import Line
from simulator.gui.views.inside.selection import names_in, selected_unit
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.widgets import chip
from simulator.notation import significant

_POINTS = 81
_MOST_COLOURED, _MOST_DRAWN, _MOST_EXAMPLES = 8, 30, 300
_SOLID = Qt.PenStyle.SolidLine


class Sum(NamedTuple):
    across: Floats
    parts: Contributions  # in the target's own units, if the sum is the output
    drawn: Ints  # which of the terms
    examples: Floats
    box: Box


def _is_output(moment: Moment) -> bool:
    """Whether the sum is the fitted curve itself, and is not squashed first."""
    return moment.structure.activations[-1] == "linear" and not moment.data.classes


def sum_of(frame: Frame, centred: bool) -> Sum:
    moment, plane, data = frame.moment, frame.plane, frame.moment.data
    across, examples = np.linspace(plane.box.left, plane.box.right, _POINTS), np.empty((0, 2))
    parts = contributions_of(moment, plane.points(across[:, None]))
    parts = parts.centred() if centred else parts
    if _is_output(moment):
        axis, rows = data.outputs[0], data.parts[TRAIN].rows
        parts = Contributions(parts.sources, axis.scale * parts.terms, axis.to_own(parts.bias))
        examples = plotted(plane, data, rows[some_of(len(rows), _MOST_EXAMPLES)])
    sizes = np.ptp(parts.terms, axis=1)
    sizes[parts.sources == selected_unit(frame, "source")] = np.inf
    drawn = np.sort(np.argsort(-sizes)[:_MOST_DRAWN])
    heights = np.r_[parts.terms[drawn].ravel(), parts.total, parts.bias, examples[:, 1]]
    return Sum(
        across, parts, drawn, examples, Box(*plane.box[:2], *round_range(heights, 0.03, 1e-6))
    )


class ContributionsView(Chart):
    key, title, slot = "contributions", "Contributions", Slot.PLOT
    shown: Sum

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        structure, axes = snapshot.moment.structure, snapshot.moment.data.axes
        return len(axes) == 1 and bool(structure.hidden) and not structure.is_recurrent

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("What each hidden unit adds to the output")
        super().__init__(lab, plot)
        tip = "Move each unit's mean into the bias, which leaves the sum as it is."
        self.centre = chip("Centre", lambda _: self.refresh(), tip)
        colours = theme.colours
        self._examples = plot.marks("o", 5, colours.card, colours.faint, 0.5)
        self._bias = plot.curve(colours.muted, 1, dashed=True)
        self._units = [
            Line(plot, theme.series_colour(i), theme.marker(i), 1.5) for i in range(_MOST_COLOURED)
        ]
        self._crowd = plot.curve(theme.washed(colours.positive, 0.6), 1)
        self._lit = plot.curve(theme.washed(colours.accent, 0.35), 8)
        self._lit.setZValue(-1)
        self._sum = plot.curve(colours.text, 3)

    def tools(self) -> list[QWidget]:
        return [self.centre]

    def job(self, frame: Frame) -> Job:
        centred = self.centre.isChecked()
        return lambda: sum_of(frame, centred)

    def display(self, frame: Frame) -> None:
        (across, parts, drawn, examples, box), names = self.shown, names_in(frame)
        moment, colours = frame.moment, theme.colours
        net = f"Net input of {names.out(moment.structure.layer(-1)[0]).text}"
        self.plot.across.name(frame.plane.axes[0].name)
        self.plot.up.name(moment.data.outputs[0].name if _is_output(moment) else net)
        self.plot.show_box(box)
        self._examples.setData(pos=examples)
        self._bias.setData(across[[0, -1]], np.full(2, parts.bias))
        coloured = drawn if len(drawn) <= _MOST_COLOURED else drawn[:0]
        for number, line in enumerate(self._units):
            if number < len(coloured):
                phase = (number + 0.5) / len(coloured)
                line.set(across, parts.terms[coloured[number]], box.right, phase, box.left)
            else:
                line.clear()
        self._crowd.setData(*joined(across, parts.terms[drawn[len(coloured) :]]))
        lit = parts.sources == selected_unit(frame, "source")
        self._lit.setData(*joined(across, parts.terms[lit]))
        self._sum.setData(across, parts.total)
        units = [
            Key(
                names.out(parts.sources[i]).text,
                theme.series_colour(i),
                theme.marker(i),
                True,
                _SOLID,
            )
            for i in coloured
        ] or [Key("Each unit", theme.washed(colours.positive, 0.6), line=_SOLID)]
        bias = Key("Bias", colours.muted, line=Qt.PenStyle.DashLine)
        self.legend.set([Key("Sum", colours.text, line=_SOLID), bias, *units])
        count = len(parts.sources)
        self.say(
            "Each curve is a unit's output times its weight.",
            f"The {len(drawn)} largest of {count:,} are drawn." * (len(drawn) < count),
        )

    def _term_at(self, place: QPointF) -> int | None:
        across, parts, drawn, *_ = self.shown
        found = nearest_line(self.plot, [(across, term) for term in parts.terms[drawn]], place)
        return None if found is None else int(drawn[found])

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        across, parts, term = self.shown.across, self.shown.parts, self._term_at(place)
        at = np.abs(across - place.x()).argmin()
        lines = [f"{frame.plane.axes[0].name} = {significant(across[at])}"]
        if term is not None:
            name = names_in(frame).out(parts.sources[term]).text
            lines.append(f"{name} adds {significant(parts.terms[term, at], 6)}")
        return [*lines, f"Sum {significant(parts.total[at], 6)}"]

    def press(self, frame: Frame, place: QPointF) -> None:
        term, ids = self._term_at(place), frame.moment.structure.ids
        self.lab.look(selected=None if term is None else int(ids[self.shown.parts.sources[term]]))
