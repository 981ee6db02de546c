"""What a picture is of, noted at one instant so that the run can go on while it is drawn."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from simulator.experiment.snapshot import Snapshot
from simulator.experiment.stepping import Grain
from simulator.gui.capture.choices import Choices, choices_of
from simulator.gui.focus import Focus, Tool
from simulator.gui.panels.stage import Arrangement
from simulator.gui.views import VIEWS
from simulator.gui.views.base import View
from simulator.gui.worker import FLAT_OUT

if TYPE_CHECKING:
    from simulator.gui.window import Window


@dataclass(frozen=True)
class Subject:
    snapshot: Snapshot
    focus: Focus
    arrangement: Arrangement
    pace: float
    choices: dict[type[View], Choices] = field(default_factory=dict)

    @classmethod
    def opened(cls, snapshot: Snapshot) -> Subject:
        """As the window would first show it."""
        if snapshot.place is None:
            return cls(snapshot, Focus(), Arrangement(lesson=False), FLAT_OUT)
        scene = snapshot.place.scene
        grain = Grain[(scene.grain or "example").upper()]
        views = {VIEWS[key].slot: key for key in scene.views or () if key in VIEWS}
        focus = Focus(grain=grain, show_values=bool(scene.show_values))
        return cls(snapshot, focus, Arrangement(views), scene.pace or FLAT_OUT)

    def with_a_weight_selected(self) -> Subject:
        structure = self.snapshot.moment.structure
        link = structure.first_links[(structure.trainable & ~structure.is_bias).argmax()]
        return replace(self, focus=replace(self.focus, selected=structure.link_id(link)))

    @classmethod
    def shown_in(cls, window: Window) -> Subject:
        """Without whatever follows the pointer."""
        frame = window.lab.frame
        assert frame
        focus = replace(frame.focus, hovered=None, lit=frozenset(), row=None, tool=Tool.POINTER)
        choices = {type(view): choices_of(view) for view in window.stage.findChildren(View)}
        return cls(frame.snapshot, focus, deepcopy(window.arrangement), frame.status.pace, choices)
