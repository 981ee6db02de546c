"""How the cards share the window."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSplitter, QWidget

from simulator.gui import theme
from simulator.gui.lab import Lab
from simulator.gui.panels import sidebar
from simulator.gui.panels.arrangement import Arrangement
from simulator.gui.panels.card import Card
from simulator.gui.panels.lesson import LessonPanel
from simulator.gui.panels.offered import OfferedSettings
from simulator.gui.panels.view_choices import Named
from simulator.gui.views import VIEWS
from simulator.gui.views.base import Slot
from simulator.gui.views.comparing.view import CompareView
from simulator.gui.views.errors import ErrorsView
from simulator.gui.widgets import Margin, Panel, column

_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_ROOMY = 1240  # pixels across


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
        self._lab, self.arrangement = lab, arrangement
        self.cards = {slot: Card(lab, slot, arrangement.choices) for slot in Slot}
        self.sidebar = OfferedSettings(lab, arrangement.unfolded)
        self.lesson = LessonPanel(lab, is_slide=arrangement.presenting)
        self._settings = _on_panel(self.sidebar, (11, 6, 3, 6))
        self._settings.setFixedWidth(theme.px(sidebar.WIDTH))
        self._lesson = _on_panel(
            self.lesson, (16, 14, 14, 8) if arrangement.presenting else (14, 6, 8, 6)
        )
        self._plots = _split(_DOWN, self.cards[Slot.PLOT], self.cards[Slot.CURVE])
        self._top = _split(_ACROSS, self._settings, self.cards[Slot.NETWORK], self._plots)
        self._bottom = _split(_ACROSS, self.cards[Slot.DETAIL])
        self._whole = _split(_DOWN, self._top, self._bottom)
        self._slide = _split(_ACROSS, self._whole)
        self.setLayout(column(self._slide))
        self._splitters = (self._slide, self._whole, self._top, self._plots, self._bottom)
        for splitter in self._splitters:
            splitter.splitterMoved.connect(lambda *_, moved=splitter: self._note_drag(moved))
        self.lesson.changed.connect(self._share_out)
        for slot, card in self.cards.items():
            card.enlarged.connect(partial(self.toggle_enlarged, slot))
            card.switched.connect(self._share_out)
            card.closed.connect(self.shut_detail)
            card.chosen.connect(lambda key: self.bring_forward([key]))
        self.arrange()

    def view_keys(self) -> list[str]:
        return [card.view.key for card in self.cards.values() if card.view and card.isVisible()]

    def choices(self) -> dict[str, Named]:
        cards = (card for card in self.cards.values() if card.isVisible())
        return {card.view.key: made for card in cards if card.view and (made := card.choices())}

    def set_scene(self) -> None:
        """The arrangement has just taken a scene."""
        self.arrange()
        for card in self.cards.values():
            card.reset_choices()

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
        """By default the card under the pointer, or else the first."""
        pointed = (slot for slot, card in self.cards.items() if card.underMouse())
        slot = slot or next(pointed, self.arrangement.slots[0])
        self.arrangement.enlarged = None if self.arrangement.enlarged else slot
        self.arrange()

    def enlarge_next(self) -> None:
        """Each card in turn, and then all of them again."""
        turns = [None, *self.arrangement.slots, None]
        now = self.arrangement.enlarged
        self.arrangement.enlarged = turns[turns.index(now) + 1] if now in turns else None
        self.arrange()

    def arrange(self) -> None:
        wanted, alone = self.arrangement, self.arrangement.enlarged
        shown = {alone} if alone else set(wanted.slots)
        for slot, card in self.cards.items():
            card.show_view(VIEWS[wanted.views[slot]] if slot in wanted.views else None)
            card.set_enlarged(slot is alone)
            card.setVisible(slot in shown)
        self.sidebar.offer(wanted.offered)
        has_plots = bool(shown & {Slot.PLOT, Slot.CURVE})
        # With no plots, the text takes their place and leaves the detail card the whole width.
        home = self._slide if wanted.presenting else self._bottom if has_plots else self._plots
        if self._lesson.parent() is not home:
            home.insertWidget(0, self._lesson)
        self._lesson.setVisible(wanted.lesson and wanted.text and not alone)
        text_in = None if self._lesson.isHidden() else home
        self._plots.setVisible(has_plots or text_in is self._plots)
        self._bottom.setVisible(Slot.DETAIL in shown or text_in is self._bottom)
        self._share_out()

    def toggle_settings(self) -> None:
        wanted = not self.shows_settings
        if wanted and self.arrangement.offered == frozenset():
            self.arrangement.every_setting = True
        self.arrangement.settings = wanted
        self.arrange()

    @property
    def shows_settings(self) -> bool:
        """Unless the user has said, they make way for the detail card in a small window."""
        wanted = self.arrangement
        if wanted.offered == frozenset():
            return False
        crowded = Slot.DETAIL in wanted.views and self.width() < theme.px(_ROOMY)
        return not (crowded or wanted.presenting) if wanted.settings is None else wanted.settings

    def resizeEvent(self, event: object) -> None:
        self._share_out()

    def _share_out(self) -> None:
        """Proportions that suit the window's size, for the dividers that nobody has dragged."""
        has_settings = self.shows_settings and not self.arrangement.enlarged
        self._settings.setVisible(has_settings)
        has_cards = not (self.cards[Slot.NETWORK].isHidden() and self._plots.isHidden())
        self._top.setVisible(has_settings or has_cards)
        is_slide = self.arrangement.presenting and not self._lesson.isHidden()
        left = max(0.26 * self.width(), theme.px(240)) * is_slide
        width, height, below = self.width() - left, self.height(), self._height_below()
        side = theme.px(sidebar.WIDTH) * has_settings
        # Where two plots would be too flat one above the other, they go side by side.
        abreast = height - below < theme.px(540) and width - side > theme.px(960 - 300 * is_slide)
        abreast |= width - side > max(2.3 * (height - below), theme.px(1200))
        self._plots.setOrientation(_ACROSS if abreast else _DOWN)
        share = 0.62 if abreast and is_slide else 0.57 if abreast else 0.48 if is_slide else 0.43
        curve = self.cards[Slot.CURVE].view
        compares = isinstance(curve, CompareView)  # then it is the subject
        is_usual = isinstance(curve, ErrorsView)
        curve_share = 0.58 if compares else 0.5 if not is_usual else 0.46 if abreast else 0.41
        share += 0.07 * compares
        is_one_layer = self._lab.frame and len(self._lab.frame.moment.structure.sizes) == 2
        if is_one_layer and width - side > theme.px(1100):  # its links would only grow longer
            share = max(share, 0.66 if abreast else 0.55)
        text = self._text_width(width, below)
        has_text_above = self._lesson.parent() is self._plots
        plots = max(0.36 * (width - side), text) if has_text_above else share * (width - side)
        for splitter, sizes in {
            self._slide: (left, width),
            self._whole: (height - below, below),
            self._top: (side, width - side - plots, plots),
            self._plots: (1e4, 1e4 * (1 - curve_share), 1e4 * curve_share),
            self._bottom: (text, width - text),
        }.items():
            if (dragged := self.arrangement.dividers.get(self._shape_of(splitter))) is not None:
                room = sum(sizes[-2:])
                sizes = (*sizes[:-2], (1 - dragged) * room, dragged * room)
            splitter.setSizes([int(size) for size in sizes[-splitter.count() :]])
        self.arranged.emit()

    def _text_width(self, width: float, height: float) -> float:
        """Beside the detail card: the least that needs no scrolling, within reason."""
        least, most = int(max(0.25 * width, theme.px(270))), int(max(0.3 * width, theme.px(350)))
        if Slot.DETAIL not in self.arrangement.views or self.arrangement.presenting:
            return least
        for tried in range(least, most, theme.px(16)):
            # Less the margins, and a scroll bar, which once there would keep itself needed.
            if self.lesson.fits(tried - theme.px(30), int(height) - theme.px(18)):
                return tried
        return most

    def _height_below(self) -> float:
        if Slot.DETAIL in self.arrangement.views:
            share = 0.46 if self.arrangement.presenting else 0.36
            return min(max(share * self.height(), theme.px(262)), theme.px(340))
        if self._bottom.isHidden():
            return 0
        needed = self.lesson.height_for(self.width() - theme.px(22)) + theme.px(14)
        return min(max(needed, theme.px(104)), 0.3 * self.height())

    def _shape_of(self, splitter: QSplitter) -> str:
        """A divider is remembered for the cards that it divided."""
        wanted, number = self.arrangement, self._splitters.index(splitter)
        facts = (wanted.presenting, Slot.DETAIL in wanted.views, splitter.orientation() == _DOWN)
        return "".join(str(int(fact)) for fact in (number, *facts))

    def _note_drag(self, splitter: QSplitter) -> None:
        before, after = splitter.sizes()[-2:]
        if before and after:
            self.arrangement.dividers[self._shape_of(splitter)] = after / (before + after)
