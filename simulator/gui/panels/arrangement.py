"""What the window shows. It outlasts the widgets, which are made anew when the theme changes."""

from dataclasses import dataclass, field
from typing import Annotated

import msgspec

from simulator.experiment.lessons.model import Scene
from simulator.gui import preferences
from simulator.gui.panels.view_choices import Named
from simulator.gui.views import VIEWS
from simulator.gui.views.base import Slot


class _Layout(msgspec.Struct):
    """The part that is kept between launches."""

    settings: bool | None = None
    dividers: dict[str, Annotated[float, msgspec.Meta(gt=0, lt=1)]] = {}
    unfolded: dict[str, bool] = {}


@dataclass
class Arrangement:
    views: dict[Slot, str] = field(default_factory=dict)  # the detail card is shut if it has none
    enlarged: Slot | None = None
    settings: bool | None = None  # None leaves it to the room there is
    lesson: bool = True  # whether there is one
    text: bool = True  # … and whether its text is wanted
    presenting: bool = False
    named: frozenset[Slot] = frozenset()  # the cards that the step asks for
    controls: frozenset[str] | None = None  # the only settings that it offers
    every_setting: bool = False  # the user has asked for the others too
    choices: dict[str, Named] = field(default_factory=dict)  # that views have still to make
    dividers: dict[str, float] = field(default_factory=dict)  # those that were dragged
    unfolded: dict[str, bool] = field(default_factory=dict)  # sections of the settings

    @property
    def slots(self) -> list[Slot]:
        """The cards to show. An audience sees only those that the step asks for."""
        usual = self.named if self.presenting and self.named else {*Slot}
        if self.named == {Slot.NETWORK, Slot.DETAIL} == {*self.views}:
            usual = self.named  # an exercise worked by hand, for which plots say nothing
        shown = {*usual} - {Slot.DETAIL} | {*self.views}
        return [slot for slot in Slot if slot in shown] or [Slot.NETWORK]

    @property
    def offered(self) -> frozenset[str] | None:
        return None if self.every_setting else self.controls

    def take(self, scene: Scene) -> None:
        self.views = {VIEWS[key].slot: key for key in scene.views or () if key in VIEWS}
        self.named, self.enlarged = frozenset(self.views), None
        self.controls = None if scene.controls is None else frozenset(scene.controls)
        self.choices.clear()
        self.choices.update(scene.choices or {})

    def remember(self) -> None:
        layout = _Layout(self.settings, self.dividers, self.unfolded)
        preferences.remember("layout", msgspec.json.encode(layout).decode())

    def recall(self) -> None:
        try:
            layout = msgspec.json.decode(preferences.recall("layout", ""), type=_Layout)
        except msgspec.DecodeError:  # there is none yet
            layout = _Layout()
        self.settings, self.dividers, self.unfolded = msgspec.structs.astuple(layout)
