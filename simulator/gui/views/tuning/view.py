"""Growing or pruning, whichever is under way or was asked for."""

from functools import partial

from PySide6.QtWidgets import QWidget

from simulator.experiment.moment import Moment
from simulator.experiment.settings.tuning import NONE
from simulator.experiment.tuning.state import PRUNING
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.tuning.growing import GrowingPage
from simulator.gui.views.tuning.pruning import Pruning, PruningPage, pruning_of
from simulator.gui.widgets import chip, column


def _is_about_growing(moment: Moment) -> bool:
    return moment.settings.grow != NONE and not (moment.tuning and moment.tuning.stage == PRUNING)


class TuningView(View):
    key, title, slot = "tuning", "Grow and prune", Slot.DETAIL
    interval = 0.05

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.growing, self.pruning = GrowingPage(lab), PruningPage(lab)
        self.setLayout(column(self.growing, self.pruning))
        self.growing.hide()
        self.grow = chip(
            "Grow", partial(self._turn_to, True), "Add hidden units as they are needed."
        )
        self.prune = chip("Prune", partial(self._turn_to, False), "Remove what is not needed.")
        self.colours = chip(
            "Saliency on the graph",
            lambda on: lab.look(saliency=on),
            "Colour each link by what losing it would cost.",
        )
        self._grows: bool | None = None
        self._under_way: bool | None = None
        self._place: object = None

    def tools(self) -> list[QWidget]:
        return [self.colours, self.grow, self.prune]

    def _turn_to(self, grows: bool, _: bool = True) -> None:
        self._grows = grows
        self.lab.look(saliency=not grows)
        self.refresh()

    def hideEvent(self, event: object) -> None:
        self._under_way = None
        self.lab.look(saliency=False)

    def job(self, frame: Frame) -> Job | None:
        grows, place = _is_about_growing(frame.moment), frame.snapshot.place
        if self._under_way != grows or self._place is not place:  # a lesson's step resets the focus
            self._under_way, self._place = grows, place
            # Someone who has just switched growing off is still on its page.
            self._turn_to(
                grows or (self.growing.isVisible() and frame.moment.settings.prune == NONE)
            )
        return None if self._grows else lambda: pruning_of(frame)

    def draw(self, frame: Frame, pruning: Pruning | None) -> None:
        grows = pruning is None
        self.growing.setVisible(grows)
        self.pruning.setVisible(not grows)
        self.grow.setChecked(grows)
        self.prune.setChecked(not grows)
        self.colours.setVisible(not grows)
        self.colours.setChecked(frame.focus.saliency)
        self.growing.draw(frame) if pruning is None else self.pruning.draw(
            frame, pruning, self.gives_hints
        )
