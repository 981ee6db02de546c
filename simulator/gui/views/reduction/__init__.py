"""Views of auto-associators."""

from simulator.gui.views.base import View

VIEWS: tuple[type[View], ...] = ()
