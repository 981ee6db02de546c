"""Views of the inside of a network: its error surface, hidden space, weights and gradients."""

from simulator.gui.views.base import View

VIEWS: tuple[type[View], ...] = ()
