"""Views of series in time."""

from simulator.gui.views.base import View
from simulator.gui.views.series.detectors import DetectorsView
from simulator.gui.views.series.forecast import ForecastView

VIEWS: tuple[type[View], ...] = (ForecastView, DetectorsView)
