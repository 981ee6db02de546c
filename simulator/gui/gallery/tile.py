"""One lesson in the gallery."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QAbstractButton

from simulator.experiment.lessons.model import Lesson
from simulator.gui import theme
from simulator.gui.icons import icon
from simulator.locations import RESOURCES

PICTURE = (520, 260)  # pixels in a thumbnail's file
_PADDING, _WORDS = 11, 86  # round the words, and their height
Align = Qt.AlignmentFlag


def thumbnail_path(lesson: str, palette: theme.Palette) -> Path:
    return RESOURCES / "thumbnails" / f"{lesson}-{'dark' if palette is theme.DARK else 'light'}.png"


class Tile(QAbstractButton):
    def __init__(self, lesson: Lesson, number: int, is_open: bool) -> None:
        super().__init__()
        self.lesson, self._number, self._is_open = lesson, number, is_open
        self.is_first_found = False  # so Enter in the search field opens it
        self.setAccessibleName(lesson.title)
        self.setAccessibleDescription(lesson.summary)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._picture: QPixmap | None = None

    def set_width(self, width: int) -> None:
        self.setFixedSize(width, self._picture_height(width) + theme.px(_WORDS + 6))
        self._picture = None

    @staticmethod
    def _picture_height(width: int) -> int:
        return width * PICTURE[1] // PICTURE[0]

    def _scaled_picture(self, box: QRectF) -> QPixmap:
        """Read when it first comes into sight."""
        if self._picture is None:
            picture = QPixmap(thumbnail_path(self.lesson.id, theme.colours))
            ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
            if picture.isNull():
                self._picture = icon("book", theme.colours.faint).pixmap(theme.px(48))
            else:
                self._picture = picture.scaledToWidth(round(ratio * box.width()), smooth)
                self._picture.setDevicePixelRatio(ratio)
        return self._picture

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = theme.colours, theme.px(theme.RADIUS)
        is_lit = self.hasFocus() or self.underMouse() or self.is_first_found
        outline = QPainterPath()
        outline.addRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), radius, radius)
        inset = theme.px(6)
        width = self.width() - 2 * inset
        box = QRectF(inset, inset, width, self._picture_height(width))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.accent if is_lit else colours.border), 1 + is_lit))
            painter.setBrush(QColor(colours.card))
            painter.drawPath(outline)
            picture = self._scaled_picture(box)
            placed = QRectF(box.topLeft(), picture.deviceIndependentSize())
            placed.moveCenter(box.center())
            painter.drawPixmap(placed.topLeft().toPoint(), picture)
            self._draw_words(painter, box.bottom() + theme.px(8))

    def _draw_words(self, painter: QPainter, top: float) -> None:
        colours, padding = theme.colours, theme.px(_PADDING)
        line = QRectF(padding, top, self.width() - 2 * padding, theme.px(21))
        painter.setFont(theme.font(theme.BODY + 1, bold=True))
        number = f"{self._number}  "
        painter.setPen(colours.accent)
        painter.drawText(line, Align.AlignVCenter, number)
        rest = line.adjusted(painter.fontMetrics().horizontalAdvance(number), 0, 0, 0)
        for size in range(theme.BODY + 1, theme.SMALL - 1, -1):
            painter.setFont(theme.font(size, bold=True))
            if painter.fontMetrics().horizontalAdvance(self.lesson.title) <= rest.width():
                break
        title = painter.fontMetrics().elidedText(
            self.lesson.title, Qt.TextElideMode.ElideRight, int(rest.width())
        )
        painter.setPen(colours.accent if self._is_open else colours.text)
        painter.drawText(rest, Align.AlignVCenter, title)
        painter.setFont(theme.font(theme.SMALL + 1))
        painter.setPen(colours.muted)
        below = QRectF(padding, line.bottom() + 2, line.width(), self.height() - line.bottom() - 6)
        painter.drawText(below, Qt.TextFlag.TextWordWrap, self.lesson.summary)
