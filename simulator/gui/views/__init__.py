"""The views. To add one, write its file and name it here."""

from simulator.errors import InputError
from simulator.gui.views import comparing, images, inside, recurrent, reduction, series
from simulator.gui.views.base import View
from simulator.gui.views.data.view import DataView
from simulator.gui.views.errors import ErrorsView
from simulator.gui.views.network.view import NetworkView
from simulator.gui.views.step.view import StepView
from simulator.gui.views.tables.examples import ExamplesView
from simulator.gui.views.tables.log import LogView
from simulator.gui.views.tables.weights import WeightsView
from simulator.gui.views.tuning.view import TuningView

# The first of each slot is the one it opens with.
_ALL: tuple[type[View], ...] = (
    NetworkView,
    DataView,
    ErrorsView,
    StepView,
    ExamplesView,
    WeightsView,
    LogView,
    TuningView,
    *comparing.VIEWS,
    *inside.VIEWS,
    *images.VIEWS,
    *reduction.VIEWS,
    *series.VIEWS,
    *recurrent.VIEWS,
)
VIEWS = {view.key: view for view in _ALL}


def find_view(key: str) -> type[View]:
    if key not in VIEWS:
        raise InputError(f"There is no view '{key}'. There are: window, {', '.join(VIEWS)}.")
    return VIEWS[key]
