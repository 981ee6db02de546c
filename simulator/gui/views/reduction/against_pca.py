"""An auto-associator's angle to PCA's subspace, or its error over PCA's, against the epoch."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats
from simulator.engine.kernels.epochs import EPOCH, TRAIN_ERROR
from simulator.experiment import past, reduction
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, error_name
from simulator.gui.views.curves import box_around, thinned
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.views.reduction.common import has_components
from simulator.gui.widgets import Choice
from simulator.notation import significant

_HEADROOM = 2


class Course(NamedTuple):
    errors: Floats  # [(epoch, error), time]
    angles: Floats  # the same; empty where the reconstructions lie in no subspace
    floor: float


def course_of(frame: Frame) -> Course:
    run, now = frame.snapshot.run, frame.moment
    rows = np.vstack([past.history_until(run), now.log_row])
    errors = np.array([np.append(rows[:-1, EPOCH], now.epochs), rows[:, TRAIN_ERROR]])
    angles, size = np.empty((2, 0)), min(now.structure.hidden)
    if reduction.decodes_linearly(now.structure):
        moments = past.moments_until(run, 64 if frame.status.running else 200)
        alike = (m for m in moments if m.data is now.data and m.structure.hidden)
        angles = np.array([(m.epochs, reduction.angle_to_principal(m)) for m in alike]).T
    return Course(errors, angles, reduction.principal(now.data).error(size))


class AgainstPcaView(Chart):
    key, title, slot, leads = "against-pca", "Against PCA", Slot.CURVE, True
    interval = 0.08
    shown: Course

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return has_components(snapshot) and not snapshot.moment.structure.cross_entropy

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("The error, or the angle to PCA's subspace", "Epoch")
        super().__init__(lab, plot)
        self.measure = Choice("Measure", lambda _: self.refresh()).narrow(5)
        self.measure.offer({0: "Angle", 1: "Error"})
        self._line = plot.curve(theme.colours.text, 2)
        self._floor = plot.curve(theme.colours.negative, 2, dashed=True)
        self.note.hide()

    def tools(self) -> list[QWidget]:
        return [self.measure]

    def job(self, frame: Frame) -> Job:
        return lambda: course_of(frame)

    @property
    def _shows_angle(self) -> bool:
        return self.shown.angles.size > 0 and self.measure.currentIndex() == 0

    def display(self, frame: Frame) -> None:
        (errors, angles, floor), colours = self.shown, theme.colours
        self.measure.setVisible(angles.size > 0)
        epochs, values = angles if self._shows_angle else errors
        floors = np.empty(0) if self._shows_angle else np.full(2, floor)
        # The first errors dwarf the gap to PCA, which is what there is to see.
        heights = np.minimum(values, _HEADROOM * max(floor, values[-1])) if len(floors) else values
        box = box_around(frame.snapshot.run.timeline.head.epochs, [heights, floors], False)
        self.plot.show_box(box)
        self.plot.up.name("Angle to PCA (°)" if self._shows_angle else error_name(frame.moment))
        self._line.setData(*thinned(epochs, values))
        self._floor.setData(np.array(box[: len(floors)]), floors)
        key = Key(self._reading(values[-1]), colours.text, line=Qt.PenStyle.SolidLine)
        pca = Key(f"PCA {significant(floor)}", colours.negative, line=Qt.PenStyle.DashLine)
        self.legend.set([key._replace(room="Training 0.00000"), *[pca] * bool(len(floors))])

    def _reading(self, value: float) -> str:
        return f"Angle {value:.2f}°" if self._shows_angle else f"Training {significant(value)}"

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        epochs, values = self.shown.angles if self._shows_angle else self.shown.errors
        time = int(np.abs(epochs - place.x()).argmin())
        return [f"Epoch {epochs[time]:,.2f}".removesuffix(".00"), self._reading(values[time])]
