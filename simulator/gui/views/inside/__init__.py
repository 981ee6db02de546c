"""Views of the inside of a network: its error surface, hidden space, weights and gradients."""

from simulator.gui.views.base import View
from simulator.gui.views.inside.confusion import ConfusionView
from simulator.gui.views.inside.contributions import ContributionsView
from simulator.gui.views.inside.hidden_space import HiddenSpaceView
from simulator.gui.views.inside.hinton import HintonView
from simulator.gui.views.inside.over_time import GradientsView, RateView, WeightsOverTimeView
from simulator.gui.views.inside.significance import SignificanceView
from simulator.gui.views.inside.surface import SurfaceView

VIEWS: tuple[type[View], ...] = (
    SurfaceView,
    HiddenSpaceView,
    ContributionsView,
    HintonView,
    ConfusionView,
    SignificanceView,
    WeightsOverTimeView,
    GradientsView,
    RateView,
)
