"""Views for networks that look at images."""

from simulator.gui.views.base import View
from simulator.gui.views.images.hints import HintsView
from simulator.gui.views.images.kernels import KernelsView
from simulator.gui.views.images.mistakes import MistakesView
from simulator.gui.views.images.pad import PadView
from simulator.gui.views.images.race import DigitRaceView
from simulator.gui.views.images.shares import SharesView

VIEWS: tuple[type[View], ...] = (
    MistakesView,
    KernelsView,
    PadView,
    HintsView,
    DigitRaceView,
    SharesView,
)
