"""Someone who does anything at all in the window, and does not wait for it to catch up."""

import time
from itertools import count
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QWidget,
)
from shiboken6 import isValid

from simulator.gui.views import VIEWS
from simulator.locations import RESOURCES

Key, Button, PLAIN = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier.NoModifier
FIELDS = (QLineEdit, QPlainTextEdit)
CONTROLS = (QAbstractButton, QComboBox, QAbstractSlider, QAbstractItemView, *FIELDS)
TYPED = ("0", "1", "2", "3", "7", "0.5", "-1", "1e9", "nan", "3,2", "all", "", "<b>$x^$")
KEYS = (Key.Key_Tab, Key.Key_Up, Key.Key_Down, Key.Key_Return, Key.Key_Delete, Key.Key_Escape)
SIZES = ((1024, 768), (1280, 720), (1600, 1000))
OFTEN = ("undo", "undo", "redo", "step", "step-back", "next-page", "next-page", "previous-page")


class Wanderer:
    def __init__(self, user, random, folder):
        self.user, self.window, self.random, self.folder = user, user.window, random, folder
        self.trail = []
        self._names = count()
        (folder / "iris.csv").write_bytes((RESOURCES / "datasets" / "iris.csv").read_bytes())
        (folder / "damaged.plab").write_bytes(b"PK not an experiment")
        # A button's menu and a file dialog's question block, so only a timer can answer them.
        self._timer = QTimer(self.window, interval=5)
        self._timer.timeout.connect(self._answer_menu)
        self._timer.timeout.connect(self._answer_question)
        self._timer.start()

    def act(self):
        dialogs = self._dialogs()
        if modal := QApplication.activeModalWidget():
            self._answer(modal)
        elif dialogs and self.random.random() < 0.7:
            self._answer(self.random.choice(dialogs))
        else:
            moves = {
                self._take_action: 20,
                self._take_usual_action: 10,
                self._open_submenu: 2,
                self._change_setting: 14,
                self._use_window_control: 10,
                self._switch_view: 10,
                self._use_mouse_in_view: 28,
                self._seek: 4,
                self._press_key: 3,
                self._resize: 1,
            }
            self.random.choices(list(moves), list(moves.values()))[0]()
        self._linger(self.random.choice((0, 0.005, 0.02, 0.04)))

    def keep_training(self):
        if not self.user.lab.is_playing and self.random.random() < 0.4:
            self.window.menus.actions["run"].trigger()

    def come_to_rest(self):
        """It fails if the worker or a view never answers."""
        while dialogs := self._dialogs():
            dialogs[-1].reject()
            self._linger(0)
        self.user.lab.play(False)

        def is_cancelled():
            self.user.lab.worker.cancel()
            return not self.user.lab.is_busy

        self.user.until(is_cancelled)
        self.user.lab.play(False)
        self.user.settle()

    def _note(self, *words):
        self.trail.append(" ".join(map(str, words)))

    def _linger(self, seconds):
        end = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if time.monotonic() >= end and not QApplication.activePopupWidget():
                return
            time.sleep(0.001)

    def _dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

    def _answer(self, dialog):
        if isinstance(dialog, QFileDialog):
            self._name_file(dialog)
        elif self.random.random() < 0.2:
            self._note("close", dialog.windowTitle())
            QTest.keyClick(dialog, Key.Key_Escape)
        else:
            self._use_control(dialog)

    def _name_file(self, dialog):
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            ending = Path(dialog.selectedFiles()[0]).suffix
            path = self.folder / f"{next(self._names)}{ending}"
        else:
            path = self.random.choice(sorted(self.folder.glob("[!.]*")))
        self._note(dialog.windowTitle(), path.name)
        for listing in dialog.findChildren(QAbstractItemView):
            listing.clearSelection()  # a selected file would win over the typed name
        field = dialog.findChild(QLineEdit)
        field.setText(str(path))
        QTest.keyClick(field, Key.Key_Return)

    def _answer_question(self):
        box = QApplication.activeModalWidget()
        if isinstance(box, QMessageBox) and isinstance(box.parent(), QFileDialog):
            print("The file dialog asked:", box.text(), "after", self.trail[-1])
            box.reject()

    def _answer_menu(self):
        popup = QApplication.activePopupWidget()
        if isinstance(popup, QMenu):
            self._choose_from(popup)
        if popup and isValid(popup):
            popup.close()

    def _choose_from(self, menu):
        if entries := [a for a in menu.actions() if a.isEnabled() and not a.isSeparator()]:
            entry = self.random.choice(entries)
            self._note("menu", entry.text())
            menu.setActiveAction(entry)
            QTest.keyClick(menu, Key.Key_Return)

    def _take_action(self, names=None):
        actions = self.window.menus.actions
        enabled = [name for name in names or actions if actions[name].isEnabled()]
        name = self.random.choice([name for name in enabled if name != "quit"])
        self._note("action", name)
        actions[name].trigger()

    def _take_usual_action(self):
        self._take_action(OFTEN)

    def _open_submenu(self):
        menus = self.window.menuBar().findChildren(QMenu)
        menu = self.random.choice([menu for menu in menus if isinstance(menu.parent(), QMenu)])
        self._note("submenu", menu.title())
        menu.popup(self.window.pos())

    def _change_setting(self):
        stage = self.window.stage
        if not stage.shows_settings:
            stage.toggle_settings()
        self.random.choice(list(stage.sidebar.sections.values())).open(rare_too=True)
        self._use_control(stage.sidebar)

    def _use_window_control(self):
        self._use_control(self.random.choice((self.window.transport, *[self.window.stage] * 3)))

    def _use_control(self, within):
        controls = [
            widget
            for widget in within.findChildren(QWidget)
            if isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled()
        ]
        if not controls:
            return
        control = self.random.choice(controls)
        self._note("use", type(control).__name__, control.accessibleName())
        if isinstance(control, QComboBox):
            self._choose_in(control)
        elif isinstance(control, FIELDS):
            self._type_in(control)
        elif isinstance(control, QAbstractButton):
            QTest.mouseClick(control, Button.LeftButton, pos=QPoint(8, control.height() // 2))
        else:
            self._use_mouse(control)

    def _choose_in(self, box):
        if box.count():
            number = self.random.randrange(box.count())
            self._note("  choose", box.itemText(number))
            box.showPopup()
            box.view().setCurrentIndex(box.model().index(number, 0))
            QTest.keyClick(box.view(), Key.Key_Return)

    def _type_in(self, field):
        text = self.random.choice(TYPED)
        self._note("  type", repr(text), "in", field.parentWidget().accessibleName())
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Key.Key_Backspace)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Key.Key_Return)

    def _switch_view(self):
        snapshot = self.user.snapshot
        key = self.random.choice([key for key, kind in VIEWS.items() if kind.applies(snapshot)])
        self._note("view", key)
        self.window.stage.bring_forward([key])

    def _use_mouse_in_view(self):
        cards = self.window.stage.cards.values()
        if views := [card.view for card in cards if card.view and card.isVisible()]:
            view = self.random.choice(views)
            self._note("in", view.key)
            self._use_mouse(view)

    def _seek(self):
        self._note("in the timeline")
        self._use_mouse(self.window.timeline)

    def _use_mouse(self, widget):
        """Through the window, so that Qt finds what is under the pointer as it would for a hand."""
        top, random = widget.window(), self.random
        handle, corner = top.windowHandle(), widget.mapTo(top, QPoint())
        width, height = widget.width(), widget.height()
        path = [
            corner + QPoint(round(random.uniform(0, width)), round(random.uniform(0, height)))
            for _ in range(3)
        ]
        if (part := self._on_part(widget)) and random.random() < 0.6:
            path[0] = corner + part
        way = random.choice(("hover", "hover", "click", "click", "drag", "drag", "twice", "wheel"))
        self._note("  ", way, *(point.toTuple() for point in path))
        QTest.mouseMove(handle, path[0])
        self._linger(0.004)
        if way == "click":
            button = random.choice((Button.LeftButton, Button.LeftButton, Button.RightButton))
            QTest.mouseClick(handle, button, PLAIN, path[0])
        elif way == "twice":
            QTest.mouseDClick(handle, Button.LeftButton, PLAIN, path[0])
        elif way == "wheel":
            QTest.wheelEvent(handle, path[0], QPoint(0, random.choice((-360, 120, 360))))
        else:
            if way == "drag":
                QTest.mousePress(handle, Button.LeftButton, PLAIN, path[0])
            for point in path[1:]:
                self._linger(0.004)
                if isValid(handle):
                    QTest.mouseMove(handle, point)
            if way == "drag" and isValid(handle):
                QTest.mouseRelease(handle, Button.LeftButton, PLAIN, path[-1])

    def _on_part(self, widget):
        """A unit of the graph, which a blind click would seldom hit."""
        if getattr(widget, "key", "") == "network" and widget.picture:
            centres = widget.picture.layout.centres
            x, y = centres[self.random.randrange(len(centres))]
            return QPoint(round(x), round(y)) + widget.pan.toPoint()
        return None

    def _press_key(self):
        focused = QApplication.focusWidget() or self.window
        if isinstance(focused, (*FIELDS, QAbstractSpinBox)) and self.random.random() < 0.5:
            text = self.random.choice(TYPED)
            self._note("type", repr(text))
            QTest.keyClicks(focused, text)
        key = self.random.choice(KEYS)
        self._note("key", key.name)
        QTest.keyClick(focused, key)

    def _resize(self):
        size = self.random.choice(SIZES)
        self._note("resize", size)
        self.window.resize(*size)
