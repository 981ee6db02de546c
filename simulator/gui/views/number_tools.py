"""Controls for how numbers and symbols are written, which several views offer."""

from PySide6.QtWidgets import QWidget

from simulator.gui.focus import Focus
from simulator.gui.lab import Lab
from simulator.gui.symbols import NOTATIONS
from simulator.gui.widgets import Choice, chip


class NumberTools:
    def __init__(self, lab: Lab) -> None:
        self.asking = chip(
            "Ask the class",
            lambda on: lab.look(asking=on),
            "Hide each result until it is revealed (A).",
        )
        self.notation = Choice(
            "Notation",
            lambda notation: lab.look(notation=notation),
            "Whose textbook's symbols to use.",
        )
        self.notation.offer({notation: notation.name for notation in NOTATIONS})
        self.decimals = Choice(
            "Decimals", lambda count: lab.look(decimals=count), "How many decimal places to show."
        )
        self.decimals.offer({count: f"{count} decimals" for count in (2, 3, 4, 6, 9, 12)})
        self.widgets: list[QWidget] = [self.asking, self.notation, self.decimals]

    def draw(self, focus: Focus) -> None:
        self.asking.setChecked(focus.asking)
        self.notation.show_value(focus.notation)
        self.decimals.show_value(focus.decimals)
