"""Small widgets in the theme's manner."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from simulator.gui import theme
from simulator.gui.icons import icon

STRETCH = None
Item = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]  # all round, or left, top, right and bottom


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], gap: int, margin: Margin
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(theme.px(gap))
    layout.setContentsMargins(*map(theme.px, (margin,) * 4 if isinstance(margin, int) else margin))
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout


def row(*items: Item, gap: int = theme.GAP, margin: Margin = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margin)


def column(*items: Item, gap: int = theme.GAP, margin: Margin = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margin)


def holding(layout: QLayout, style: str = "") -> QFrame:
    """`style` is a name in the style sheet, such as card."""
    frame = QFrame()
    frame.setObjectName(style)
    frame.setLayout(layout)
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setObjectName("plain")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def label(
    text: str = "", style: str = "", size: int = theme.BODY, bold: bool = False, wrap: bool = False
) -> QLabel:
    """Always plain text, so that a column named <b> is shown as typed."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setObjectName(style)
    made.setFont(theme.font(size, bold))
    return made


def explain(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(tip)
    widget.setToolTip(f"<qt>{escape(tip or name)}</qt>")


def tool(
    name: str, glyph: str = "", clicked: Callable[[], Any] | None = None, tip: str = ""
) -> QToolButton:
    """With a glyph it shows that alone; without, its name. Only Tab gives it the keyboard."""
    button = QToolButton()
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setText(name.replace("&", "&&"))
    button.setIconSize(QSize(theme.px(18), theme.px(18)))
    explain(button, name, tip)
    if glyph:
        button.setIcon(icon(glyph))
    if clicked:
        button.clicked.connect(lambda: clicked())
    return button


def chip(name: str, toggled: Callable[[bool], Any], tip: str = "") -> QToolButton:
    """A small switch. `toggled` hears the user's clicks, and not `setChecked`."""
    button = tool(name, tip=tip)
    button.setObjectName("chip")
    button.setCheckable(True)
    button.setFont(theme.font(theme.SMALL + 1))
    button.clicked.connect(lambda: toggled(button.isChecked()))
    return button


def push(name: str, clicked: Callable[[], Any], tip: str = "") -> QPushButton:
    button = QPushButton(name.replace("&", "&&"), autoDefault=False)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    explain(button, name, tip)
    button.clicked.connect(lambda: clicked())
    return button


def action_button(action: QAction, size: int = 20, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    button.setIconSize(QSize(theme.px(size), theme.px(size)))
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


class Choice(QComboBox):
    """A list of values with labels. The wheel passes over it, so scrolling changes nothing."""

    def __init__(self, name: str, chosen: Callable[[Any], Any], tip: str = "") -> None:
        super().__init__(maxVisibleItems=24)
        self._values: list[Any] = []
        self._labels: list[str] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        explain(self, name, tip)
        self.activated.connect(lambda index: chosen(self._values[index]))

    def offer(self, labels: dict[Any, str]) -> "Choice":
        if (list(labels), list(labels.values())) != (self._values, self._labels):
            self._values, self._labels = list(labels), list(labels.values())
            self.clear()
            self.addItems(self._labels)
        return self

    def narrow(self, characters: int = 4) -> "Choice":
        """Let it be narrower than its longest label. Its list stays wide enough."""
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        return self

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + theme.px(32))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Readout(QWidget):
    """Text that changes every frame, without making the layout work each time."""

    def __init__(self, name: str, widest: str, size: int = theme.BODY, muted: bool = False) -> None:
        super().__init__()
        self.text, self._muted = "", muted
        self.align = Qt.AlignmentFlag.AlignLeft
        self.setAccessibleName(name)
        self.setFont(theme.font(size, bold=size > theme.BODY))
        self.setMinimumSize(self.fontMetrics().size(0, widest))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def set(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleDescription(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text, Qt.TextElideMode.ElideRight, self.width() + 2
        )
        with QPainter(self) as painter:
            painter.setPen(theme.colours.muted if self._muted else theme.colours.text)
            painter.drawText(self.rect(), self.align | Qt.AlignmentFlag.AlignVCenter, text)


class Panel(QWidget):
    """A rounded card. It paints itself, so that a live view inside it repaints nothing else."""

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = theme.colours, theme.px(theme.RADIUS)
        with QPainter(self) as painter:
            if (
                self.rect()
                .adjusted(radius // 2, radius // 2, -radius // 2, -radius // 2)
                .contains(event.rect())
            ):
                painter.fillRect(event.rect(), colours.card)
                return
            painter.fillRect(event.rect(), colours.window)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.border)
            painter.setBrush(QColor(colours.card))
            painter.drawRoundedRect(
                QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius
            )
