import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit


class Desk:
    """What a user does with tables."""

    def __init__(self, user, folder):
        self.user, self.folder = user, folder

    def dialog(self):
        """The one that is open, once it has the keyboard and has finished its work."""
        (dialog,) = (d for d in self.user.window.findChildren(QDialog) if d.isVisible())
        dialog.activateWindow()
        self.user.until(lambda: dialog.isActiveWindow() and not dialog.is_busy)
        return dialog

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.user.press("Ctrl+V")
        return self.dialog()

    def pick(self, name, data=None):
        """Answer the file dialog, with a file that is first written."""
        if data is not None:
            (self.folder / name).write_bytes(data)
        (files,) = (d for d in self.user.window.findChildren(QFileDialog) if d.isVisible())
        files.findChild(QLineEdit).setText(str(self.folder / name))
        files.accept()
        return self.dialog()

    def drop(self, widget, name, text):
        (self.folder / name).write_text(text)
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(self.folder / name)])
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, *held)
            QApplication.sendEvent(widget, event)
        return self.dialog()

    def accept(self):
        self.user.press("Return")
        self.wait_for_window()

    def wait_for_window(self):
        window = self.user.window
        self.user.until(lambda: not any(d.isVisible() for d in window.findChildren(QDialog)))
        window.activateWindow()
        self.user.until(window.isActiveWindow)
        self.user.settle()


@pytest.fixture
def desk(lab_window, tmp_path):
    return Desk(lab_window(size=(1024, 768)), tmp_path)


@pytest.fixture
def fruit():
    """Sixty rows, of which the heavy ones are melons. One mass is missing."""
    rows = [
        f"{n + 1},{'' if n == 7 else 100 + 37 * n % 60 * 10},{('red', 'green')[n % 2]},{n % 3},"
        + ("melon" if 37 * n % 60 >= 30 else "=apple")
        for n in range(60)
    ]
    return "\n".join(["id,<b>x</b> & y,=1+1,shelf,fruit", *rows])
