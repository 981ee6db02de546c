import gc
import threading
import time

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from simulator.experiment.sources import Source
from simulator.gui.app import open_window
from simulator.gui.views import VIEWS
from simulator.gui.views.network.layout import along

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PATIENCE = 120  # the first window may have kernels to compile


class User:
    """Works the window with real mouse and key events, and waits for it to catch up."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.lab = qtbot, window, window.lab
        self.messages = []
        self.lab.said.connect(self.messages.append)

    @property
    def snapshot(self):
        return self.lab.frame.snapshot

    @property
    def moment(self):
        return self.lab.frame.moment

    def until(self, condition):
        # As qtbot.waitUntil, whose 10 ms between looks would be most of these tests' time.
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.0005)
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def settle(self):
        """Until all that was asked for is drawn. A run that is going goes on."""
        QApplication.processEvents()
        self.until(lambda: not self.lab.is_busy)
        sent, ticks = self.lab.frame, []
        if sent.status.running:
            self.lab.advanced.connect(ticks.append)
            self.until(lambda: len(ticks) > 2 or not self.lab.frame.status.running)
            self.lab.advanced.disconnect(ticks.append)
        if not self.lab.frame.status.running:
            self.until(lambda: self.lab.is_settled)

    def view(self, key):
        self.window.stage.bring_forward([key])
        self.settle()
        view = self.window.stage.cards[VIEWS[key].slot].view
        assert view.key == key
        return view

    def press(self, *shortcuts):
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            target = QApplication.focusWidget() or self.window
            self.qtbot.keyClick(target, keys.key(), keys.keyboardModifiers())
            self.settle()

    def type(self, text):
        for character in text:
            self.qtbot.keyClicks(QApplication.focusWidget(), character)
        self.press("Return")

    def run_to_pause(self):
        self.press("0", "Space")
        self.until(lambda: self.lab.is_settled)

    def click(self, widget, at=None):
        if isinstance(widget, str):
            widget = self.find(widget)
        if at is None and isinstance(widget, QAbstractButton):
            at = QPoint(8, widget.height() // 2)
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, LEFT, pos=QPointF(at or widget.rect().center()).toPoint())
        self.settle()

    def find(self, name, kind=QAbstractButton):
        """A visible control, by its accessible name."""
        found = [w for w in self.window.findChildren(kind) if w.accessibleName() == name]
        (visible,) = (widget for widget in found if widget.isVisible())
        return visible

    def choose(self, name, label):
        box = self.find(name, QComboBox)
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(label), 0))
        self.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
        self.window.activateWindow()
        self.settle()

    def set(self, key, text):
        """Type into a setting's field."""
        field = self.window.stage.sidebar.fields[key].editor.widget
        for section in self.window.stage.sidebar.sections.values():
            section.open(rare_too=True)
        assert field.isVisible()
        field.setFocus()
        self.press("Ctrl+A")
        self.type(text)

    def point(self, widget, at, buttons=NONE):
        at = QPointF(at)
        event = QMouseEvent(
            QEvent.Type.MouseMove, at, widget.mapToGlobal(at), NONE, buttons, Qt.KeyboardModifier(0)
        )
        QApplication.sendEvent(widget, event)
        self.settle()

    def drag(self, widget, *path):
        self.qtbot.mousePress(widget, LEFT, pos=QPointF(path[0]).toPoint())
        for at in path[1:]:
            self.point(widget, at, LEFT)
        self.qtbot.mouseRelease(widget, LEFT, pos=QPointF(path[-1]).toPoint())
        self.settle()

    def on_unit(self, position):
        graph = self.view("network")
        return QPointF(*graph.picture.layout.centres[position]) + graph.pan

    def on_link(self, link):
        """A place where this link, and no other, is under the pointer."""
        graph = self.view("network")
        layout = graph.picture.layout
        for share in (0.5, 0.35, 0.65, 0.2, 0.8, 0.42, 0.58, 0.1):
            at = QPointF(
                (QPointF(*along(layout.controls([link]), share)[0, 0]) + graph.pan).toPoint()
            )
            if graph.handling.part_at(at) == layout.structure.link_id(link):
                return at
        raise AssertionError(f"link {link} cannot be pointed at")

    @staticmethod
    def on_plot(plot, x, y):
        return QPointF(plot.mapFromScene(plot.area.mapViewToScene(QPointF(x, y))))


@pytest.fixture
def lab_window(qtbot, home, monkeypatch):
    """Opens windows on a snapshot, a lesson or settings. Faults and leaks fail the test."""
    users = []
    monkeypatch.setattr("simulator.gui.lab.FRAME_MILLISECONDS", 2)

    def opened(source=None, size=(1400, 900), path=None, **settings):
        if source is None or isinstance(source, str):
            source = Source(lesson=source or "", settings=settings).open(guided=True).snapshot
        window = open_window(source, path)
        users.append(User(qtbot, window))
        window.resize(*size)
        with qtbot.waitActive(window):
            window.activateWindow()
        users[-1].settle()
        users[-1].settle()  # the scene's views and focus follow the first frame
        return users[-1]

    gc.disable()  # as in the program: widgets must not be collected from another thread
    yield opened
    for user in users:
        user.window.leave()
        assert user.lab.worker.isFinished()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()
    assert not [t.name for t in threading.enumerate() if t.name.startswith(("views", "autosave"))]
    log = home / "log" / "errors.log"
    assert not log.exists(), log.read_text()
