"""Views for networks that look at images."""

from simulator.gui.views.base import View

VIEWS: tuple[type[View], ...] = ()
