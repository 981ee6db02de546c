"""What a picture is of, noted at one instant so that the run can go on while it is drawn."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from simulator.experiment.lessons.model import Scene
from simulator.experiment.snapshot import Snapshot
from simulator.gui.capture.choices import Choices, choices_of
from simulator.gui.focus import Focus, Tool
from simulator.gui.panels.arrangement import Arrangement
from simulator.gui.scenes import focus_for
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
        scene = snapshot.place.scene if snapshot.place else Scene()
        arrangement = Arrangement(lesson=snapshot.place is not None)
        arrangement.take(scene)
        return cls(snapshot, focus_for(scene), arrangement, scene.pace or FLAT_OUT)

    def with_a_weight_selected(self) -> Subject:
        if self.snapshot.cursor or self.focus.selected is not None:
            return self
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
