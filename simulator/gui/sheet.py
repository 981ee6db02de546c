"""What the gallery, the help and the lesson editor have in common."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from simulator.gui import theme
from simulator.gui.icons import icon
from simulator.gui.widgets import explain


class Sheet(QDialog):
    """A dialog of its own size, or of the window's where that is less."""

    def __init__(self, window: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        room = window.size().boundedTo(window.screen().availableSize()) - QSize(32, 56)
        self.resize(QSize(theme.px(width), theme.px(height)).boundedTo(room))


def search_field(name: str) -> QLineEdit:
    field = QLineEdit(placeholderText=name, clearButtonEnabled=True)
    field.addAction(icon("search", theme.colours.muted), QLineEdit.ActionPosition.LeadingPosition)
    field.setFont(theme.font(theme.BODY + 1))
    field.setFixedWidth(theme.px(260))
    explain(field, name)
    return field


def matches(query: str, text: str) -> bool:
    """Every word, in any order and case."""
    return all(word in text.casefold() for word in query.casefold().split())
