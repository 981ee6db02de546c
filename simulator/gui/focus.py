"""What the user is looking at and how. All views share it, and none of it affects training."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from simulator.engine.network import LinkId
from simulator.engine.saliency import DAMAGE
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Plane
from simulator.experiment.settings.tuning import NONE
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.stepping import Cursor, Grain
from simulator.gui.symbols import ALPAYDIN, Notation
from simulator.gui.worker import Status

Part = LinkId | int  # a link, or a unit by its id


class Tool(StrEnum):
    POINTER = "pointer"
    BRUSH = "brush"
    ERASER = "eraser"


@dataclass(frozen=True)
class Focus:
    selected: Part | None = None
    hovered: Part | None = None
    lit: frozenset[Part] = frozenset()  # the places on the graph of one factor of a formula
    row: int | None = None  # the example under the pointer
    rows: tuple[int, ...] = ()  # examples picked out, such as those of a confusion matrix's cell
    drawing: tuple[float, ...] | None = None  # a point for the graph to respond to, not in the data
    grain: Grain = Grain.EXAMPLE
    notation: Notation = ALPAYDIN
    decimals: int = 6
    show_values: bool = False
    asking: bool = False  # "Ask the class"
    revealed: object = None  # the Frame.question whose answer is showing
    saliency: bool = False  # links are coloured by it, and pointing at one previews its loss
    pruner: str = ""  # by default the settings'
    tool: Tool = Tool.POINTER
    brush_class: int = 1
    axes: tuple[int, int] | None = (0, 1)  # of the data plot; None is two principal components


class Frame(NamedTuple):
    """All that a view draws from."""

    status: Status
    focus: Focus
    plane: Plane

    @property
    def snapshot(self) -> Snapshot:
        return self.status.snapshot

    @property
    def moment(self) -> Moment:
        return self.status.snapshot.moment

    @property
    def cursor(self) -> Cursor | None:
        return self.status.snapshot.cursor

    @property
    def hides_result(self) -> bool:
        """Whether the class is being asked for what the present step works out."""
        return self.focus.asking and self.focus.revealed is not self.question

    @property
    def pruner(self) -> str:
        automatic = self.moment.settings.prune
        return self.focus.pruner or (DAMAGE if automatic == NONE else automatic)

    @property
    def question(self) -> object:
        return self.cursor or self.moment
