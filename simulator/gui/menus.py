"""Qt's actions and menus, made from the records in `actions` and kept up to date."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMenu,
    QWidget,
)

from simulator.gui.actions import ACTIONS, MENUS
from simulator.gui.actions.record import Action, Submenu
from simulator.gui.icons import icon

if TYPE_CHECKING:
    from simulator.gui.window import Window

Key = Qt.Key
_ALONG = {Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End}
_TYPING = {*range(Key.Key_0, Key.Key_9 + 1), Key.Key_Minus, Key.Key_Period}
# Reached by Tab, these controls need keys that are otherwise shortcuts.
_CLAIMS: dict[type, set[int]] = {
    QAbstractButton: {Key.Key_Space},
    QComboBox: {Key.Key_Space},
    QAbstractSlider: {*_ALONG, Key.Key_PageUp, Key.Key_PageDown},
    QAbstractItemView: _TYPING,
}


class Menus(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self.actions = {name: self._made(record) for name, record in ACTIONS.items()}
        self._states: dict[str, object] = {}
        for title, entries in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for entry in entries:
                if isinstance(entry, Submenu):
                    submenu = menu.addMenu(entry.name)
                    submenu.aboutToShow.connect(partial(self._fill, entry, submenu))
                else:
                    menu.addAction(self.actions[entry.id]) if entry else menu.addSeparator()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _made(self, record: Action) -> QAction:
        action = QAction(record.name, self, checkable=record.checked is not None)
        action.setShortcuts([QKeySequence(keys) for keys in record.keys])
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip((record.tip or record.name) + (keys and f" ({keys})"))
        action.setProperty("on_graph", record.on_graph)
        action.triggered.connect(lambda: self._perform(record))
        self._window.addAction(action)  # so that it works while the menu bar is hidden
        return action

    def _perform(self, record: Action) -> None:
        self._states.pop(record.id, None)  # Qt has already ticked it, rightly or not
        record.do(self._window)
        self.update()

    def _fill(self, record: Submenu, menu: QMenu) -> None:
        menu.clear()
        record.fill(self._window, menu)

    def bind_keys(self, clicker_keys: frozenset[str]) -> None:
        """Those keys leave their usual actions for the ones that a clicker means by them."""
        for name, record in ACTIONS.items():
            keys = [key for key in record.keys if key not in clicker_keys]
            keys += [key for key in record.clicker if key in clicker_keys]
            self.actions[name].setShortcuts([QKeySequence(key) for key in keys])

    def restyle(self) -> None:
        for name, record in ACTIONS.items():
            if record.glyph:
                self.actions[name].setIcon(icon(record.glyph))

    def update(self) -> None:
        frame = self._window.lab.frame
        if frame is None:
            return
        for name, record in ACTIONS.items():
            checked = bool(record.checked and record.checked(self._window))
            state = (
                record.enabled(frame),
                checked,
                record.renamed(frame) if record.renamed else record.name,
            )
            if state != self._states.get(name):
                self._states[name], action = state, self.actions[name]
                action.setEnabled(bool(state[0]))
                action.setChecked(checked)
                action.setText(state[2].replace("&", "&&"))

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and isinstance(new, tuple(_CLAIMS)):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            claims = (keys for kind, keys in _CLAIMS.items() if isinstance(watched, kind))
            if any(event.key() in keys for keys in claims):
                event.accept()
        return False
