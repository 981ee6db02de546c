"""What every view has in common."""

from enum import StrEnum
from typing import ClassVar

from PySide6.QtWidgets import QWidget

from simulator.experiment.snapshot import Snapshot
from simulator.gui.live import Live


class Slot(StrEnum):
    """The window shows one view of each of these at a time."""

    NETWORK = "network"
    PLOT = "plot"
    CURVE = "curve"
    DETAIL = "detail"


class View(Live):
    key: ClassVar[str]  # its name in lessons and for `export --view`
    title: ClassVar[str]
    slot: ClassVar[Slot]
    leads: ClassVar[bool] = False  # where it applies, its card opens with it
    gives_hints = True  # on how to work it, which a picture of it should not

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        """Whether it has anything to show for this experiment."""
        return True

    def tools(self) -> list[QWidget]:
        """Controls for the header of its card."""
        return []
