"""Choosing the settings that students see."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from simulator.experiment.settings import SPECS
from simulator.gui import theme
from simulator.gui.panels.sidebar import SECTIONS
from simulator.gui.widgets import STRETCH, column, explain, holding, label, push, row, scrolling

_COLUMNS = 3


class ControlPicker(QWidget):
    def __init__(self, chosen: Callable[[list[str] | None], None]) -> None:
        super().__init__()
        self._chosen = chosen
        self.boxes: dict[str, QCheckBox] = {}
        sections = column(*map(self._section, SECTIONS), STRETCH, gap=12)
        advice = "Students see only the ticked settings, and each only where it applies."
        header = row(
            label(advice, "muted", wrap=True),
            push("All", partial(chosen, None), "Offer every setting."),
            push("None", partial(chosen, []), "Hide the settings."),
        )
        header.setStretch(0, 1)
        self.setLayout(column(header, scrolling(holding(sections))))

    def _section(self, title: str) -> QWidget:
        grid = QGridLayout()
        grid.setSpacing(theme.px(4))
        for number, key in enumerate(key for key, spec in SPECS.items() if spec.group == title):
            box = self.boxes[key] = QCheckBox(SPECS[key].title)
            box.setMinimumWidth(1)
            explain(box, SPECS[key].title, SPECS[key].help)
            box.clicked.connect(self._gather)
            grid.addWidget(box, *divmod(number, _COLUMNS))
        for place in range(_COLUMNS):
            grid.setColumnStretch(place, 1)
        return holding(column(label(title, bold=True), grid, gap=4))

    def _gather(self) -> None:
        ticked = [key for key, box in self.boxes.items() if box.isChecked()]
        self._chosen(None if len(ticked) == len(self.boxes) else ticked)

    def show_controls(self, controls: list[str] | None) -> None:
        for key, box in self.boxes.items():
            box.setChecked(controls is None or key in controls)
