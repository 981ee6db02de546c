"""How the cards share the window."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from simulator.gui import theme
from simulator.gui.lab import Lab
from simulator.gui.panels import sidebar
from simulator.gui.panels.card import Card
from simulator.gui.panels.lesson import LessonPanel
from simulator.gui.views import VIEWS
from simulator.gui.views.base import Slot
from simulator.gui.widgets import Margin, Panel, column

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_ROOMY = 1240  # pixels across


@dataclass
class Arrangement:
    """What is shown. It outlasts the widgets, which are made anew when the theme changes."""

    views: dict[Slot, str] = field(default_factory=dict)  # the detail card is shut if it has none
    enlarged: Slot | None = None
    settings: bool | None = None  # None leaves it to the room there is
    lesson: bool = True


def _split(orientation: Qt.Orientation, *parts: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, childrenCollapsible=False, handleWidth=theme.px(theme.GAP))
    for part in parts:
        splitter.addWidget(part)
    return splitter


def _on_panel(content: QWidget, margin: Margin) -> Panel:
    panel = Panel()
    panel.setLayout(column(content, margin=margin))
    return panel


class Stage(QWidget):
    arranged = Signal()

    def __init__(self, lab: Lab, arrangement: Arrangement) -> None:
        super().__init__()
        self.arrangement = arrangement
        self.cards = {slot: Card(lab, slot) for slot in Slot}
        self.sidebar, self.lesson = sidebar.Sidebar(lab), LessonPanel(lab)
        self._settings = _on_panel(self.sidebar, (11, 6, 3, 6))
        self._settings.setFixedWidth(theme.px(sidebar.WIDTH))
        self._lesson = _on_panel(self.lesson, (14, 6, 8, 6))
        self._plots = _split(_DOWN, self.cards[Slot.PLOT], self.cards[Slot.CURVE])
        self._top = _split(_ACROSS, self._settings, self.cards[Slot.NETWORK], self._plots)
        self._bottom = _split(_ACROSS, self._lesson, self.cards[Slot.DETAIL])
        self._whole = _split(_DOWN, self._top, self._bottom)
        self.setLayout(column(self._whole))
        self._by_hand: set[QSplitter] = set()
        for splitter in (self._plots, self._top, self._bottom, self._whole):
            splitter.splitterMoved.connect(lambda *_, moved=splitter: self._by_hand.add(moved))
        for slot, card in self.cards.items():
            card.enlarged.connect(partial(self.toggle_enlarged, slot))
            card.closed.connect(self.shut_detail)
            card.chosen.connect(lambda key: self.bring_forward([key]))
        self.arrange()

    def bring_forward(self, keys: Iterable[str]) -> None:
        shown = {VIEWS[key].slot: key for key in keys if key in VIEWS}
        self.arrangement.views.update(shown)
        if self.arrangement.enlarged not in shown:
            self.arrangement.enlarged = None
        self.arrange()

    def shut_detail(self) -> None:
        self.arrangement.views.pop(Slot.DETAIL, None)
        self.bring_forward([])

    def toggle_enlarged(self, slot: Slot | None = None) -> None:
        """By default the card under the pointer, or else the network."""
        pointed = next(
            (slot for slot, card in self.cards.items() if card.underMouse()), Slot.NETWORK
        )
        self.arrangement.enlarged = None if self.arrangement.enlarged else slot or pointed
        self.arrange()

    def arrange(self) -> None:
        wanted, alone = self.arrangement, self.arrangement.enlarged
        shown = {alone} if alone else {*Slot} - {Slot.DETAIL} | set(wanted.views)
        for slot, card in self.cards.items():
            card.show_view(VIEWS[wanted.views[slot]] if slot in wanted.views else None)
            card.set_enlarged(slot is alone)
            card.setVisible(slot in shown)
        self._lesson.setVisible(wanted.lesson and not alone)
        self._plots.setVisible(bool(shown & {Slot.PLOT, Slot.CURVE}))
        self._top.setVisible(bool(shown - {Slot.DETAIL}))
        self._bottom.setVisible(Slot.DETAIL in shown or not self._lesson.isHidden())
        self._by_hand -= {self._whole}
        self._share_out()

    def toggle_settings(self) -> None:
        self.arrangement.settings = not self.shows_settings
        self.arrange()

    @property
    def shows_settings(self) -> bool:
        """Unless the user has said, they make way for the detail card in a small window."""
        crowded = Slot.DETAIL in self.arrangement.views and self.width() < theme.px(_ROOMY)
        return not crowded if self.arrangement.settings is None else self.arrangement.settings

    def resizeEvent(self, event: object) -> None:
        self._share_out()

    def _share_out(self) -> None:
        """Proportions that suit the window's size, for the dividers that nobody has dragged."""
        self._settings.setVisible(self.shows_settings and not self.arrangement.enlarged)
        width, height = self.width(), self.height()
        side = 0 if self._settings.isHidden() else theme.px(sidebar.WIDTH)
        if Slot.DETAIL in self.arrangement.views:
            below = min(max(0.36 * height, theme.px(262)), theme.px(340))
        else:
            below = theme.px(104 if width > theme.px(1400) else 124) * self.arrangement.lesson
        # Where two plots would be too flat one above the other, they go side by side.
        abreast = height - below < theme.px(540) and width - side > theme.px(960)
        self._plots.setOrientation(_ACROSS if abreast else _DOWN)
        plots, text = (0.57 if abreast else 0.43) * (width - side), max(0.25 * width, theme.px(270))
        for splitter, sizes in {
            self._whole: (height - below, below),
            self._top: (side, width - side - plots, plots),
            self._plots: (5400, 4600) if abreast else (5900, 4100),
            self._bottom: (text, width - text),
        }.items():
            if splitter not in self._by_hand:
                splitter.setSizes([int(size) for size in sizes])
        self.arranged.emit()
