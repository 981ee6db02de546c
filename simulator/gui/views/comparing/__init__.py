"""Views of several runs at once: races, many seeds and sweeps."""

from simulator.gui.views.base import View

VIEWS: tuple[type[View], ...] = ()
