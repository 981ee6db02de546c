"""Views of several runs at once: races, many seeds and sweeps."""

from simulator.gui.views.base import View
from simulator.gui.views.comparing.view import CompareView

VIEWS: tuple[type[View], ...] = (CompareView,)
