"""Views of recurrent networks."""

from simulator.gui.views.base import View
from simulator.gui.views.recurrent.lag import LagView
from simulator.gui.views.recurrent.sequence import SequenceView
from simulator.gui.views.recurrent.unfolding import UnfoldingView

VIEWS: tuple[type[View], ...] = (UnfoldingView, SequenceView, LagView)
