"""The page for pruning: by hand, by a slider or automatically, with error against weights left."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QSlider, QWidget

from simulator.engine.saliency import PRUNERS, require_pruner
from simulator.errors import InputError
from simulator.experiment.edits import Edit
from simulator.experiment.experiment import Experiment
from simulator.experiment.plane import Box
from simulator.experiment.settings.tuning import NONE
from simulator.experiment.tuning import cuts, procedures, readings
from simulator.gui import theme
from simulator.gui.focus import Frame, Part
from simulator.gui.lab import Lab
from simulator.gui.views.chart import error_name
from simulator.gui.views.curves import box_around
from simulator.gui.views.legend import Key, Legend
from simulator.gui.views.plot import Plot
from simulator.gui.views.tuning.growing import CONTROLS
from simulator.gui.widgets import (
    STRETCH,
    Choice,
    Readout,
    column,
    explain,
    holding,
    label,
    push,
    row,
)
from simulator.notation import counted, percent, significant

_SOLID = Qt.PenStyle.SolidLine


class Pruning(NamedTuple):
    curve: readings.Curve
    most: int
    status: str


def pruning_of(frame: Frame) -> Pruning:
    moment, status = frame.moment, readings.status(frame.moment)
    try:
        require_pruner(frame.pruner, moment.network)
    except InputError as error:
        status = str(error)
    points = cuts.cuts_of(moment).points
    return Pruning(readings.Curve(*points.T), readings.most_weights(moment), status)


def prune(lab: Lab, edit: Callable[..., Edit], *part: Part) -> None:
    if lab.frame:
        lab.edit(edit, lab.frame.pruner, *part)


def prune_and_retrain(lab: Lab) -> None:
    """Start the automatic procedure, afresh if it has run before."""
    assert lab.frame
    pruner, gesture = lab.frame.pruner, object()

    def start(experiment: Experiment) -> None:
        experiment.edit(lambda run: run.change(prune=NONE), gesture)
        experiment.edit(lambda run: run.change(prune=pruner), gesture)

    lab.send(start, then=lambda: lab.play(True))
    lab.edited.emit()


class PruningPage(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._gesture, colours = lab, object(), theme.colours
        self.method = Choice(
            "Saliency", self._choose, "How the cost of losing a weight is judged."
        ).offer(PRUNERS)
        self.weight = push(
            "A weight", lambda: prune(lab, cuts.prune_link), "Prune the least salient weight (X)."
        )
        self.unit = push(
            "A unit", lambda: prune(lab, cuts.prune_unit), "Prune the least salient unit (Shift+X)."
        )
        self.restore = push(
            "Restore", lambda: lab.edit(cuts.restore_all), "Bring back every pruned weight."
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setInvertedAppearance(True)
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        explain(
            self.slider, "Weights left", "Drag to prune without retraining, and back to restore."
        )
        self.slider.actionTriggered.connect(lambda _: self._prune_to(self.slider.sliderPosition()))
        self.count = Readout("Weights left", "0,000 left", theme.SMALL + 1)
        self.automatic = push(
            "Prune and retrain",
            lambda: prune_and_retrain(lab),
            "Go on until accuracy would suffer.",
        )
        self.next = push("Next decision", lab.run_to_decision, "Run until the next cut (G).")
        self.status = label("", "muted", theme.SMALL + 1, wrap=True)
        by_hand = row(self.weight, self.unit, self.restore, gap=4)
        controls = holding(
            column(
                self.method,
                by_hand,
                row(self.slider, self.count),
                self.automatic,
                self.next,
                self.status,
                STRETCH,
                gap=6,
            )
        )
        controls.setFixedWidth(theme.px(CONTROLS))
        self.plot, self.legend = Plot("Error against weights left", "Weights left"), Legend()
        self.plot.across.whole_numbers = True
        self.plot.area.invertX(True)
        looks = ((colours.training, colours.training), (colours.validation, colours.card))
        self._curves = [
            (self.plot.curve(edge), self.plot.marks("o", 6, edge, fill)) for edge, fill in looks
        ]
        self._now = self.plot.curve(colours.accent, 1.5, dashed=True)
        self.setLayout(row(controls, column(self.legend, self.plot, gap=0), gap=12))
        self.curve: readings.Curve | None = None
        self.plot.pointed.connect(self._point)

    def _choose(self, pruner: str) -> None:
        self._lab.look(pruner=pruner)
        if (
            (frame := self._lab.frame)
            and procedures.is_active(frame.moment)
            and frame.moment.settings.prune != NONE
        ):
            self._lab.change(prune=pruner)

    def _prune_to(self, count: int) -> None:
        assert self._lab.frame
        pruner, gesture = self._lab.frame.pruner, self._gesture

        def cut(experiment: Experiment) -> None:
            experiment.edit(lambda run: run.apply(cuts.prune_to, pruner, count), gesture)

        self._lab.play(False)
        self._lab.send(cut, label="Pruning", supersedes=True)
        self._lab.edited.emit()

    def draw(self, frame: Frame, pruning: Pruning, hints: bool) -> None:
        moment, (curve, most, status) = frame.moment, pruning
        self.curve, left, is_active = (
            curve,
            moment.structure.weight_count,
            procedures.is_active(moment),
        )
        self.method.show_value(frame.pruner)
        self.unit.setEnabled(bool(moment.structure.hidden))
        self.restore.setEnabled(most > left)
        self.automatic.setVisible(not is_active)
        self.next.setVisible(is_active)
        if not self.slider.isSliderDown() and not self._lab.is_busy:
            self._gesture = object()
            self.slider.setMaximum(most)
            self.slider.setValue(left)
        self.count.set(f"{left:,} left")
        self.status.setText(
            status or "Point at a link or a unit to see the network without it." * hints
        )
        errors = [curve.train_error, curve.validation_error]
        box = box_around(1, errors, logarithmic=False)
        self.plot.show_box(Box(-0.02 * most, 1.02 * most, box.bottom, box.top))
        self.plot.up.name(error_name(moment))
        for (line, marks), values in zip(self._curves, errors, strict=True):
            line.setData(curve.weights, values)
            marks.setData(curve.weights[~np.isnan(values)], values[~np.isnan(values)])
        self._now.setData(np.full(2, left), np.array(box[2:]))
        keys = [Key("Training", theme.colours.training, "o", line=_SOLID)]
        keys += [
            Key("Validation", theme.colours.validation, "o", True, _SOLID)
        ] * moment.has_validation
        self.legend.set([*keys, Key("Now", theme.colours.accent, line=Qt.PenStyle.DashLine)])
        self._point(self.plot.pointer)

    def _point(self, place: QPointF | None) -> None:
        if place is None or self.curve is None:
            self.plot.tell([])
            return
        weights, *scores = (
            float(series[np.abs(self.curve.weights - place.x()).argmin()]) for series in self.curve
        )
        lines = [counted(int(weights), "weight")]
        for name, error, accuracy in zip(
            ("Training", "Validation"), scores[::2], scores[1::2], strict=True
        ):
            if not np.isnan(error):
                lines.append(
                    f"{name} {significant(error, 6)}"
                    + f" · {percent(accuracy)}" * (not np.isnan(accuracy))
                )
        self.plot.tell(lines)
