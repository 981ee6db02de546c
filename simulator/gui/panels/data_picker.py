"""The generated data sets as thumbnails to click, over the buttons for a table of one's own."""

from functools import cache, partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from simulator.data.generators import GENERATORS
from simulator.experiment.datasets import make_dataset
from simulator.experiment.plane import plane_of, plotted
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import TABLE
from simulator.gui import theme
from simulator.gui.lab import Lab
from simulator.gui.widgets import row, tool

if TYPE_CHECKING:
    from simulator.gui.window import Window

PICTURED = (
    "blobs",
    "circles",
    "moons",
    "checkerboard",
    "spirals",
    "xor",
    "and",
    "parity",
    "sine",
    "surface",
)
_COLUMNS, _SIDE, _PIXELS = 5, 33, 96


@cache
def _thumbnail(key: str, palette: theme.Palette) -> QIcon:
    data = make_dataset(Settings(data=key, points=240, noise=0.03))
    plane = plane_of(data)
    places, box = plotted(plane, data), plane.box
    if key == "parity":  # a cube, seen from a corner
        places = 0.95 * places + 0.4 * data.points[:, 2:] * (1, 0.8)
    across = (places[:, 0] - box.left) / (box.right - box.left) * _PIXELS
    down = (box.top - places[:, 1]) / (box.top - box.bottom) * _PIXELS
    radius = 11 if len(places) <= 8 else 4.5 if key in ("checkerboard", "surface") else 3.2
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for x, y, target in zip(across, down, data.targets[:, 0], strict=True):
            if data.classes or plane.is_line:
                painter.setBrush(QColor(palette.series[plane.is_line or int(target)]))
            else:
                painter.setBrush(theme.signed_colour(1.5 * target))
            painter.drawEllipse(QPointF(x, y), radius, radius)
    return QIcon(pixmap)


class DataPicker(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(theme.px(3))
        self.buttons = {}
        for number, key in enumerate(PICTURED):
            button = self.buttons[key] = tool(
                GENERATORS[key].label, clicked=partial(lab.change, data=key)
            )
            button.setObjectName("chip")
            button.setCheckable(True)
            button.setIcon(_thumbnail(key, theme.colours))
            button.setIconSize(QSize(theme.px(_SIDE), theme.px(_SIDE)))
            button.setFixedSize(theme.px(_SIDE + 7), theme.px(_SIDE + 7))
            grid.addWidget(button, *divmod(number, _COLUMNS))
        self._open = self._shortcut("open-table", "Open a table…", "Or drop or paste one.")
        self._for_table = (
            self._shortcut("columns", "Columns…", "Choose the inputs and the target again."),
            self._shortcut("predict", "Predict…", "The network's answers for new rows."),
        )
        grid.addLayout(row(self._open, *self._for_table, gap=3), grid.rowCount(), 0, 1, _COLUMNS)

    def _shortcut(self, action: str, name: str, tip: str) -> QToolButton:
        def trigger() -> None:
            cast("Window", self.window()).menus.actions[action].trigger()

        button = tool(name, clicked=trigger, tip=tip)
        button.setObjectName("chip")
        button.setFont(theme.font(theme.SMALL + 1))
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return button

    def show_value(self, chosen: str) -> None:
        self._open.setText("Open…" if chosen == TABLE else self._open.accessibleName())
        for button in self._for_table:
            button.setVisible(chosen == TABLE)
        for key, button in self.buttons.items():
            button.setChecked(key == chosen)
