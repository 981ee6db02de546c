"""Views of series in time."""

from simulator.gui.views.base import View

VIEWS: tuple[type[View], ...] = ()
