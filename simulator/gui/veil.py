"""What covers the window for an audience: a spotlight on the pointer, or a blank screen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QCursor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from simulator.gui import theme

_RADIUS, _RING = 84, 3
_PAGE_KEYS = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Up, Qt.Key.Key_Down)


class Veil(QWidget):
    """It exists only while it is on, so it costs nothing when it is off."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setGeometry(window.rect())
        window.installEventFilter(self)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if watched is self.window() and event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        return False

    def lift(self) -> None:
        self.hide()
        self.deleteLater()


class Blank(Veil):
    def __init__(self, window: QWidget, clicked: Callable[[], object]) -> None:
        super().__init__(window)
        self._clicked = clicked
        self.setAccessibleName("Blank screen")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setCursor(Qt.CursorShape.BlankCursor)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # A clicker's key that has no page to turn comes here.
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _PAGE_KEYS:
            self._clicked()
        return super().eventFilter(watched, event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._clicked()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), Qt.GlobalColor.black)


class Spotlight(Veil):
    """The mouse works through it."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.centre = self.mapFromGlobal(QCursor.pos())
        window.windowHandle().installEventFilter(self)  # which sees every move, unlike a widget

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseMove and isinstance(event, QMouseEvent):
            self.update(self._circle(_RING))
            self.centre = self.mapFromGlobal(event.globalPosition().toPoint())
            self.update(self._circle(_RING))
        return super().eventFilter(watched, event)

    def _circle(self, margin: int = 0) -> QRect:
        reach = QPoint(1, 1) * theme.px(_RADIUS + margin)
        return QRect(self.centre - reach, self.centre + reach)

    def paintEvent(self, event: QPaintEvent) -> None:
        shade, square = QColor(0, 0, 0, 125), self._circle(_RING)
        with QPainter(self) as painter:
            # Plain rectangles are far quicker than one window-sized shape with a hole in it.
            painter.setClipRegion(event.region().subtracted(square))
            painter.fillRect(event.rect(), shade)
            painter.setClipping(False)
            corners = QPainterPath()
            corners.addRect(QRectF(square))
            corners.addEllipse(QRectF(self._circle()))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(corners, shade)
            painter.setPen(QPen(QColor(theme.colours.accent), theme.px(_RING)))
            painter.drawEllipse(self._circle())
