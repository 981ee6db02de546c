"""Presenter mode: the step and its views, filling a display in large type."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize
from PySide6.QtGui import QGuiApplication, QScreen

from simulator.gui import preferences
from simulator.gui.actions import ACTIONS
from simulator.gui.veil import Blank, Spotlight

if TYPE_CHECKING:
    from simulator.gui.window import Window

_SLIDE = QSize(900, 690)  # the least room that a step needs, at the usual size of type
_SIDEWAYS = frozenset({"Left", "Right"})


def scale_for(display: QSize) -> float:
    scale = min(display.width() / _SLIDE.width(), display.height() / _SLIDE.height())
    return max(int(20 * scale) / 20, 1.0)


class Presenter:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.scale = 1.0
        self.spotlight: Spotlight | None = None
        self.blank: Blank | None = None
        self.turns_sideways: bool = preferences.recall("sideways", False)
        self._before = (QByteArray(), window.arrangement.settings)

    @property
    def is_on(self) -> bool:
        return self._window.arrangement.presenting

    @property
    def display(self) -> QScreen:
        """The one last chosen, while it is plugged in, or else the window's."""
        name = preferences.recall("display", "")
        chosen = (screen for screen in QGuiApplication.screens() if name and screen.name() == name)
        return next(chosen, self._window.screen())

    def toggle(self) -> None:
        self.stop() if self.is_on else self.start(self.display)

    def start_on(self, display: QScreen) -> None:
        preferences.remember("display", display.name())
        self.stop()
        self.start(display)

    def start(self, display: QScreen) -> None:
        window = self._window
        self._before = window.saveGeometry(), window.arrangement.settings
        window.arrangement.settings = None
        window.files.begin_lecture()
        if display is not window.screen():
            window.showNormal()
            window.setScreen(display)
            window.move(display.availableGeometry().topLeft())
        self._dress(True, scale_for(display.size()))
        window.showFullScreen()

    def stop(self) -> None:
        if not self.is_on:
            return
        window = self._window
        self.lift_blank()
        self.lift_spotlight()
        geometry, window.arrangement.settings = self._before
        self._dress(False, 1.0)
        window.showNormal()
        window.restoreGeometry(geometry)

    def _dress(self, presenting: bool, scale: float) -> None:
        window = self._window
        window.arrangement.presenting, self.scale = presenting, scale
        window.menuBar().setVisible(not presenting)
        self._bind_keys()
        window.setMinimumSize(presenting, presenting)  # no panel may outgrow the display
        window.rebuild()
        window.layout().activate()  # type: ignore[union-attr]  # or the old least size holds

    def set_sideways(self, turns: bool) -> None:
        """Some clickers send Left and Right, which otherwise step through an update."""
        self.turns_sideways = turns
        preferences.remember("sideways", turns)
        self._bind_keys()

    def _bind_keys(self) -> None:
        keys = frozenset(key for action in ACTIONS.values() for key in action.clicker)
        keys -= frozenset() if self.turns_sideways else _SIDEWAYS
        self._window.menus.bind_keys(keys if self.is_on else frozenset())

    def toggle_spotlight(self) -> None:
        if not self.lift_spotlight():
            self.spotlight = Spotlight(self._window)

    def toggle_blank(self) -> None:
        if not self.lift_blank():
            self.blank = Blank(self._window, self.lift_blank)

    def lift_blank(self) -> bool:
        """Whether there was one to lift."""
        blank, self.blank = self.blank, None
        if blank:
            blank.lift()
        return blank is not None

    def lift_spotlight(self) -> bool:
        spotlight, self.spotlight = self.spotlight, None
        if spotlight:
            spotlight.lift()
        return spotlight is not None

    def raise_veils(self) -> None:
        for veil in filter(None, (self.spotlight, self.blank)):
            veil.raise_()
