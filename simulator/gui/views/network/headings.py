"""The controls over each column of the graph: its size, with − and +, and its kind of unit."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QLayout, QMenu, QToolButton, QWidget

from simulator.engine.stack import AVERAGE
from simulator.experiment import edits
from simulator.experiment.images.maps import Maps
from simulator.experiment.moment import Moment
from simulator.experiment.settings.network import HIDDEN_UNITS, OUTPUTS
from simulator.gui import theme
from simulator.gui.lab import Lab
from simulator.gui.views.network.layout import Layout
from simulator.gui.widgets import STRETCH, column, label, row, tool
from simulator.notation import counted

HEIGHT = 42
_SHORT = {"relu": "ReLU", "scaled-tanh": "1.7 tanh"}
_FULL, _LEAST = 74, 42  # the pixels between columns that a heading needs, with and without words


class Heading(QWidget):
    def __init__(self, parent: QWidget, lab: Lab, layer: int) -> None:
        super().__init__(parent)
        self._lab, self.layer = lab, layer
        where = f"hidden layer {layer}"
        self.fewer = tool(
            f"Remove a unit from {where}", "minus", partial(lab.edit, edits.shrink_layer, layer)
        )
        self.more = tool(f"Add a unit to {where}", "plus", partial(lab.edit, edits.add_unit, layer))
        for button in (self.fewer, self.more):
            button.setObjectName("chip")
            button.setFixedSize(theme.px(21), theme.px(21))
        self.count = label(bold=True)
        self.kind = tool(f"Units of layer {layer}", tip="Choose this layer's activation function.")
        self.kind.setFont(theme.font(theme.SMALL + 1))
        self.kind.setObjectName("title")
        self.kind.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.kind.setMenu(self.menu)
        sizes = row(STRETCH, self.fewer, self.count, self.more, STRETCH, gap=3)
        self.setLayout(column(sizes, row(STRETCH, self.kind, STRETCH), STRETCH, gap=0))
        self.count.setFixedHeight(theme.px(21))
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def draw(self, moment: Moment, roomy: bool, maps: Maps | None) -> None:
        """The size of a layer of maps follows from its field, so it has no buttons."""
        structure, layer = moment.structure, self.layer
        is_hidden, size = 0 < layer <= len(structure.hidden), structure.sizes[layer]
        for button in (self.fewer, self.more):
            button.setVisible(is_hidden and maps is None)
        self.count.setText(
            f"{size:,}" if is_hidden else counted(size, "output" if layer else "input")
        )
        if maps:
            picture = moment.data.picture
            self.count.setText(
                maps.size if layer or not picture else f"{picture.side}×{picture.side} image"
            )
        self.count.setVisible(roomy or maps is not None)
        self.kind.setVisible(layer > 0 and roomy)
        if layer > 0:
            kind = structure.activations[layer - 1]
            averages = maps and maps.stage and maps.stage.kind == AVERAGE
            self.kind.setText(AVERAGE if averages else _SHORT.get(kind, kind))
        for part in self.findChildren(QLayout):
            part.invalidate()  # their sizes are cached, and the texts have changed
        self.resize(self.sizeHint().width(), theme.px(HEIGHT))

    def _fill_menu(self) -> None:
        self.menu.clear()
        lab, layer = self._lab, self.layer
        assert lab.frame
        kinds = lab.frame.moment.structure.activations[:-1]
        if layer > len(kinds):
            for key, output in OUTPUTS.items():
                action = self.menu.addAction(output.label, partial(lab.change, output=key))
                action.setEnabled(lab.frame.moment.settings.method.kind.output is None)
            return
        for key, name in HIDDEN_UNITS.items():
            chosen = (*kinds[: layer - 1], key, *kinds[layer:])
            self.menu.addAction(name, partial(lab.change, activation=chosen))
        self.menu.addSeparator()
        self.menu.addAction("Add a layer after this", partial(lab.edit, edits.add_layer, layer))
        self.menu.addAction("Remove this layer", partial(lab.edit, edits.remove_layer, layer))


class Headings:
    def __init__(self, parent: QWidget, lab: Lab) -> None:
        self._parent, self._lab = parent, lab
        self.shown: list[Heading] = []
        self._all: list[Heading] = []

    def place(self, moment: Moment, layout: Layout, pan: QPointF) -> None:
        spacing = float(np.diff(layout.columns).mean())
        count = 0 if layout.is_ladder or spacing < theme.px(_LEAST) else len(layout.columns)
        self._all += [Heading(self._parent, self._lab, n) for n in range(len(self._all), count)]
        self.shown = self._all[:count]
        for heading in self._all[count:]:
            heading.hide()
        # Each is over its column, unless a neighbour or the edge pushes it aside.
        edge, placed = 0, []
        for heading, x in zip(self.shown, (layout.columns + pan.x()).tolist(), strict=False):
            maps = layout.geometry.maps.get(heading.layer) if layout.geometry else None
            heading.draw(moment, spacing >= theme.px(_FULL), maps)
            heading.setVisible(0 <= x <= self._parent.width())
            if not heading.isHidden():
                left = max(int(x - heading.width() / 2), edge)
                placed.append((heading, left))
                edge = left + heading.width()
        edge = self._parent.width()
        for heading, left in reversed(placed):
            edge = max(min(left, edge - heading.width()), 0)
            heading.move(edge, 0)
