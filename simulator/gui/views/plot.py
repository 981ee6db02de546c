"""A pyqtgraph plot in the theme's manner, and the things drawn on it."""

from __future__ import annotations

from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QPen

from simulator.arrays import Floats
from simulator.experiment.plane import Box
from simulator.gui import theme
from simulator.gui.views.callout import draw_callout
from simulator.notation import significant

_JAGGED = 8000  # pixels up and down; such a curve is clearer as a hairline, and far quicker


def pen(colour: Any, width: float = 2.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return pg.mkPen(colour, width=width * theme.scale, style=style)


class Axis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, pen=theme.colours.border, textPen=theme.colours.muted)
        self.whole_numbers = False
        self.setStyle(
            tickFont=theme.font(theme.SMALL), maxTickLevel=0, maxTextLevel=0, tickLength=4
        )
        self.setStyle(hideOverlappingLabels=False)
        self.enableAutoSIPrefix(False)
        self.label.setFont(theme.font(theme.SMALL + 1))
        self._name = ""

    def name(self, text: str) -> None:
        if text != self._name:
            self._name = text
            self.setLabel(escape(text), color=theme.colours.muted)  # a label is always HTML
            self.resizeEvent()  # which centres it

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        room = np.clip(size / theme.px(52 if self.orientation == "bottom" else 30), 2.5, 9)
        least = abs(high - low) / room or 1.0
        if self.logMode and high - low >= 1.5:
            spacing = float(np.ceil(least))
        elif self.logMode:
            return [(1.0, np.log10(_round_values(10**low, 10**high, room)).tolist())]
        else:
            spacing = max(round_up(least), 1.0) if self.whole_numbers else round_up(least)
        return [(spacing, _multiples(low, high, spacing).tolist())]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        numbers = [10**value for value in values] if self.logMode else values
        return [compact(number) for number in numbers]


def round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    decade = 10.0 ** np.floor(np.log10(value))
    return float(next(step for step in (1, 2, 5, 10) if step * decade >= value * 0.999) * decade)


def _multiples(low: float, high: float, spacing: float) -> Floats:
    low, high = min(low, high), max(low, high)
    return np.arange(np.ceil(low / spacing), np.floor(high / spacing) + 1) * spacing


def _round_values(low: float, high: float, room: float) -> Floats:
    if high > 4 * low:
        values = np.outer(10.0 ** (np.floor(np.log10(low)) + np.arange(3)), (1, 3)).ravel()
        return values[(values >= low) & (values <= high)]
    return _multiples(low, high, round_up((high - low) / room))


def compact(number: float) -> str:
    for least, size, letter in ((1e9, 1e9, "G"), (1e6, 1e6, "M"), (1e4, 1e3, "k")):
        if least <= abs(number) < 1e12:
            return significant(number / size, 5) + letter
    if 0 < abs(number) < 0.001 or abs(number) >= 1e12:  # 0.0001 would run into the axis's name
        digits, power = f"{number:.3e}".split("e")
        return f"{float(digits):g}e{int(power)}".replace("-", "−")
    return significant(number, 6)


class Plot(pg.PlotWidget):
    """Its range is set by its view, not by the mouse. Places are in the axes' units."""

    pointed = Signal(object)  # the QPointF under the pointer, or None when it leaves
    pressed = Signal(object)
    released = Signal()
    reshaped = Signal()

    def __init__(self, name: str, across: str = "", up: str = "") -> None:
        axes = {side: Axis(side) for side in ("left", "bottom")}
        super().__init__(background=theme.colours.card, axisItems=axes, enableMenu=False)
        self.across, self.up = axes["bottom"], axes["left"]
        self.across.name(across)
        self.up.name(up)
        self.up.setWidth(theme.px(54))
        self.across.setHeight(theme.px(36))
        self.area = self.getPlotItem().getViewBox()
        self.area.setMouseEnabled(False, False)
        self.area.disableAutoRange()
        self.area.sigResized.connect(self.reshaped)
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(0, theme.px(4), theme.px(12), 0)
        self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(name)
        self.setMinimumSize(theme.px(120), theme.px(70))
        self.pointer: QPointF | None = None
        self.callout: list[str] = []  # lines to show beside the pointer
        self._box: Box | None = None

    def show_box(self, box: Box) -> None:
        if box != self._box:
            self._box = box
            self.area.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    def to_scale(self, box: Box) -> Box:
        """The box widened or heightened so that both axes have the same scale."""
        width, height = max(self.area.width(), 1), max(self.area.height(), 1)
        unit = max((box.right - box.left) / width, (box.top - box.bottom) / height)
        x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        return Box(
            x - unit * width / 2, x + unit * width / 2, y - unit * height / 2, y + unit * height / 2
        )

    def distances(self, places: Floats, place: QPointF) -> Floats:
        """In pixels."""
        offsets = (places - (place.x(), place.y())) / self.area.viewPixelSize()
        return np.hypot(offsets[:, 0], offsets[:, 1])

    def tell(self, lines: list[str]) -> None:
        if lines != self.callout:
            self.callout = lines
            self.viewport().update()

    def curve(self, colour: Any, width: float = 2.0, dashed: bool = False) -> Any:
        """NaN breaks it. Solid ones are drawn as separate segments, which Qt does far faster."""
        item = Curve(pen=pen(colour, width, dashed), antialias=True, connect="finite")
        item.setSegmentedLineMode("off" if dashed else "on")
        self.area.addItem(item, ignoreBounds=True)
        return item

    def marks(self, shape: str, size: float, edge: Any, fill: Any, width: float = 1.2) -> Any:
        item = pg.ScatterPlotItem(
            symbol=shape, size=size * theme.scale, pen=pen(edge, width), brush=pg.mkBrush(fill)
        )
        self.area.addItem(item, ignoreBounds=True)
        return item

    def caption(self, text: str, colour: Any) -> Any:
        """It stands above the place that it is put at."""
        item = pg.TextItem(text, colour, anchor=(0.5, 1.3), fill=theme.colours.card)
        item.textItem.document().setDocumentMargin(1)
        item.setZValue(8)
        item.setFont(theme.font(theme.SMALL))
        self.area.addItem(item, ignoreBounds=True)
        return item

    def picture(self) -> Picture:
        item = Picture()
        self.area.addItem(item, ignoreBounds=True)
        return item

    def _place(self, event: QMouseEvent) -> QPointF | None:
        scene = self.mapToScene(event.position().toPoint())
        inside = self.area.sceneBoundingRect().contains(scene)
        return self.area.mapSceneToView(scene) if inside else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = self._place(event)
        self.pointed.emit(self.pointer)
        if self.callout:
            self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointer = self._place(event)
        if event.button() == Qt.MouseButton.LeftButton and self.pointer is not None:
            self.pressed.emit(self.pointer)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointed.emit(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.callout and self.pointer is not None:
            at = QPointF(self.mapFromScene(self.area.mapViewToScene(self.pointer)))
            with QPainter(self.viewport()) as painter:
                draw_callout(painter, self.callout, at, QRectF(self.viewport().rect()))


class Curve(pg.PlotCurveItem):
    """Most curves are empty most of the time, and then cost nothing."""

    def setData(self, *values: Any, **options: Any) -> None:
        is_empty = bool(values) and len(values[-1]) == 0
        if not is_empty or self.isVisible():
            super().setData(*values, **options)
            self.setVisible(bool(values) and not is_empty)

    def paint(self, painter: QPainter, *rest: Any) -> None:
        """Its pen counts in the device's pixels, so on a dense screen it would be half as wide."""
        usual = self.opts["pen"]
        self.opts["pen"] = wider = QPen(usual)
        wider.setWidthF(usual.widthF() * painter.device().devicePixelRatioF())
        heights = np.clip(self.yData, *self.getViewBox().viewRange()[1])
        if np.nansum(np.abs(np.diff(heights) * painter.transform().m22())) > _JAGGED:
            wider.setWidthF(1)
        super().paint(painter, *rest)
        self.opts["pen"] = usual


class Picture(pg.GraphicsObject):
    """An image over a box, its first row at the bottom. ImageItem would convert it every frame."""

    def __init__(self) -> None:
        super().__init__()
        self._image, self._rect = QImage(), QRectF()

    def set(self, image: QImage | None, box: Box) -> None:
        rect = QRectF(box.left, box.bottom, box.right - box.left, box.top - box.bottom)
        if rect != self._rect:
            self.prepareGeometryChange()
        self._image, self._rect = image or QImage(), rect
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.drawImage(self._rect, self._image)
