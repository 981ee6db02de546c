"""A view's own switches and lists, such as Log, by the names that a lesson gives them."""

from collections.abc import Callable

from PySide6.QtWidgets import QToolButton

from simulator.gui.capture.choices import choices_of, make_choices
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Live
from simulator.gui.views.base import View
from simulator.gui.widgets import Choice

Named = dict[str, bool | str]
_PATIENCE = 200  # frames to wait for a view that may never have anything to draw


def named_choices(view: View) -> Named:
    found = choices_of(view).items()
    return {name: state for (kind, name, _), state in found if kind in (QToolButton, Choice)}


def choose(view: View, wanted: Named) -> None:
    fitting = {
        control: wanted[control[1]]
        for control, state in choices_of(view).items()
        if control[0] in (QToolButton, Choice) and type(wanted.get(control[1])) is type(state)
    }
    make_choices(view, fitting)


class Chooser(Live):
    """It has nothing to show. It makes a view's choices once the view has filled its lists."""

    def __init__(self, lab: Lab, pending: dict[str, Named], view: Callable[[], View | None]):
        super().__init__(lab)
        self._pending, self._view, self._waited = pending, view, 0
        self.setFixedSize(0, 0)

    def draw(self, frame: Frame, result: None) -> None:
        view = self._view()
        if view is None or view.key not in self._pending:
            return
        is_drawn = view.frame and view.frame.snapshot.place is frame.snapshot.place
        if is_drawn or self._waited > _PATIENCE:
            self._waited = 0
            choose(view, self._pending.pop(view.key))
        else:
            self._waited += 1
            self.refresh()
