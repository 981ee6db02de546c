"""How large an error's gradient still is, so many steps back in time."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from simulator.arrays import Floats
from simulator.experiment.memory import gradient_by_lag
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.curves import box_around, logarithm
from simulator.gui.views.legend import Key, Legend
from simulator.gui.views.plot import Plot
from simulator.gui.widgets import column
from simulator.notation import counted, significant


class LagView(View):
    key, title, slot = "lag", "Gradient against lag", Slot.CURVE
    interval = 0.1

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        colours = theme.colours
        self.plot, self.legend = (
            Plot(self.title, "Steps before the error", "Size of deltas"),
            Legend(),
        )
        self.plot.across.whole_numbers = True
        self.plot.up.setLogMode(True)
        self.setLayout(column(self.legend, self.plot, gap=0))
        self._cut = self.plot.curve(colours.warning, 1.5, dashed=True)
        self._line = self.plot.curve(colours.accent)
        self._marks = self.plot.marks("o", 6, colours.card, colours.accent)
        self.sizes: Floats = np.empty(0)
        self.plot.pointed.connect(self._point)

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return snapshot.moment.structure.is_recurrent

    def job(self, frame: Frame) -> Job:
        return lambda: gradient_by_lag(frame.moment)

    def draw(self, frame: Frame, sizes: Floats) -> None:
        self.sizes, lags, heights = sizes, np.arange(len(sizes)), logarithm(sizes)
        box, depth = (
            box_around(len(sizes) - 1, [heights], logarithmic=True),
            frame.moment.settings.unfold,
        )
        self.plot.show_box(box)
        self._line.setData(lags, heights)
        self._marks.setData(lags[:60], heights[:60])
        self._cut.setData(
            np.full(2 * bool(depth), depth - 0.5), np.array(box[2:])[: 2 * bool(depth)]
        )
        keys = [
            Key(
                "Hidden deltas of the last step's error",
                theme.colours.accent,
                "o",
                line=Qt.PenStyle.SolidLine,
            )
        ]
        self.legend.set(
            keys
            + [Key("Training is cut here", theme.colours.warning, line=Qt.PenStyle.DashLine)]
            * bool(depth)
        )
        self._point(self.plot.pointer)

    def _point(self, place: QPointF | None) -> None:
        lag = round(place.x()) if place is not None else -1
        inside = 0 <= lag < len(self.sizes)
        self.plot.tell(
            [f"{counted(lag, 'step')} back", significant(self.sizes[lag], 6)] if inside else []
        )
