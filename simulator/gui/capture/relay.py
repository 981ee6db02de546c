"""A paint device that hands what a widget draws on to another painter, at any scale.

Widgets cannot simply be given a scaled painter. pyqtgraph resets the transform to place its
markers, and its pens keep their width in device pixels, which few readers of SVG understand.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QFont,
    QFontMetricsF,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QRegion,
    QTextItem,
    QTransform,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QWidget

Dirty, Hint, Clip = QPaintEngine.DirtyFlag, QPainter.RenderHint, Qt.ClipOperation
_WHOLE_FONT = 0xFFFFF  # QFont::AllPropertiesResolved, which PySide does not name
_SHARP = 3  # pixels of an embedded image to each of the widget's


def paint_widget(painter: QPainter, widget: QWidget) -> None:
    """With all that is visible inside it, in the painter's coordinates."""
    with _without_bitmaps(widget):
        _paint_tree(painter, widget, QPoint(), widget.rect())


@contextmanager
def relayed(painter: QPainter, bounds: QRectF) -> Iterator[QPainter]:
    """A painter for the same place, for drawing code that is not a widget's."""
    painter.save()
    device = _Device(painter.device(), _Engine(painter, bounds))
    try:
        with QPainter(device) as inner:
            yield inner
    finally:
        painter.restore()


def with_plain_glyphs(font: QFont) -> QFont:
    """Variant glyphs cannot be searched for or copied in a PDF, and Qt's SVG cannot name them."""
    for feature in ("tnum", "calt"):
        font.setFeature(QFont.Tag(feature), 0)
    return font


def _paint_tree(painter: QPainter, widget: QWidget, corner: QPoint, within: QRect) -> None:
    shown = within & QRect(corner, widget.size())
    if shown.isEmpty():
        return
    painter.save()
    painter.translate(corner)
    device = _Device(widget, _Engine(painter, QRectF(shown.translated(-corner))))
    QWidget.render(widget, device, QPoint(), QRegion(), QWidget.RenderFlag(0))
    painter.restore()
    for child in widget.children():
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow():
            _paint_tree(painter, child, corner + child.pos(), shown)


@contextmanager
def _without_bitmaps(widget: QWidget) -> Iterator[None]:
    """On screen, markers are stamped from small bitmaps and whole items are kept as large ones."""
    views = widget.findChildren(QGraphicsView)
    with ExitStack() as afterwards:
        for view in views:
            afterwards.callback(view.setCacheMode, view.cacheMode())
            view.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        for item in (item for view in views for item in view.scene().items()):
            if item.cacheMode() != QGraphicsItem.CacheMode.NoCache:
                afterwards.callback(item.setCacheMode, item.cacheMode())
                item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            if isinstance(item, pg.ScatterPlotItem):
                afterwards.callback(item.setExportMode, False)
                item.setExportMode(True, {"antialias": True})
        yield


class _Device(QPaintDevice):
    def __init__(self, like: QPaintDevice, engine: QPaintEngine) -> None:
        super().__init__()
        self._like, self._engine = like, engine

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        kind, like = QPaintDevice.PaintDeviceMetric, self._like
        return {
            kind.PdmWidth: like.width(),
            kind.PdmHeight: like.height(),
            kind.PdmDpiX: like.logicalDpiX(),
            kind.PdmDpiY: like.logicalDpiY(),
            kind.PdmDepth: 32,
            kind.PdmDevicePixelRatioScaled: int(self.devicePixelRatioFScale()),
        }.get(metric, 1)


class _Engine(QPaintEngine):
    """Qt reduces lines, rectangles and ellipses to the paths and polygons that are drawn here."""

    def __init__(self, target: QPainter, bounds: QRectF) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._target, self._bounds, self._base = target, bounds, target.transform()

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def begin(self, device: QPaintDevice) -> bool:
        self._transform, self._pen, self._brush = QTransform(), QPen(), QBrush()
        self._clip: QPainterPath | None = None
        self._clips, self._is_clip_passed, self._smooth = False, False, False
        self._target.setOpacity(1)
        return True

    def end(self) -> bool:
        return True

    def updateState(self, state: QPaintEngineState) -> None:
        dirty = state.state()
        self._transform, self._pen, self._brush = state.transform(), state.pen(), state.brush()
        if dirty & Dirty.DirtyHints:
            self._smooth = bool(state.renderHints() & Hint.SmoothPixmapTransform)
        if dirty & Dirty.DirtyOpacity:
            self._target.setOpacity(state.opacity())
        if dirty & Dirty.DirtyClipEnabled:
            self._clips, self._is_clip_passed = state.isClipEnabled(), False
        if dirty & Dirty.DirtyClipRegion:
            outline = QPainterPath()
            outline.addRegion(state.clipRegion())
            self._change_clip(outline, state.clipOperation())
        if dirty & Dirty.DirtyClipPath:
            self._change_clip(state.clipPath(), state.clipOperation())

    def _change_clip(self, outline: QPainterPath, operation: Qt.ClipOperation) -> None:
        outline = self._transform.map(outline)
        if operation == Clip.IntersectClip and self._clip is not None:
            outline = outline.intersected(self._clip)
        self._clip = None if operation == Clip.NoClip else outline
        self._clips, self._is_clip_passed = self._clip is not None, False

    def _ready(self, transformed: bool = True) -> QPainter:
        target = self._target
        if not self._is_clip_passed:
            outline = QPainterPath()
            outline.addRect(self._bounds)
            if self._clips and self._clip is not None:
                outline = outline.intersected(self._clip)
            target.setTransform(self._base)
            target.setClipPath(outline)
            self._is_clip_passed = True
        target.setTransform(self._transform * self._base if transformed else self._base)
        return target

    def drawPath(self, path: QPainterPath) -> None:
        self._draw(path, self._brush)

    def drawPolygon(self, points: Any, mode: QPaintEngine.PolygonDrawMode) -> None:
        path = QPainterPath()
        path.addPolygon(QPolygonF([QPointF(point) for point in points]))
        if mode == QPaintEngine.PolygonDrawMode.PolylineMode:
            self._draw(path, QBrush())
        else:
            path.closeSubpath()
            self._draw(path, self._brush)

    def _draw(self, path: QPainterPath, brush: QBrush) -> None:
        pen = QPen(self._pen)
        in_pixels = pen.isCosmetic() and brush.gradient() is None
        pen.setCosmetic(False)
        pen.setWidthF(pen.widthF() or 1)
        target = self._ready(transformed=not in_pixels)
        # Formulas come with a pen that has no ink, which the PDF writer would draw in black.
        target.setPen(Qt.PenStyle.NoPen if pen.brush().style() == Qt.BrushStyle.NoBrush else pen)
        target.setBrush(brush)
        target.drawPath(self._transform.map(path) if in_pixels else path)

    def drawTextItem(self, at: Any, item: QTextItem) -> None:
        """As wide as on screen, where hinting moves the letters, so that nothing collides."""
        target, font, text = self._ready(), item.font(), item.text()
        font.setResolveMask(_WHOLE_FONT)  # or the target would fill in its own size and weight
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        if target.paintEngine().type() != QPaintEngine.Type.Raster:
            font = with_plain_glyphs(font)
        natural = QFontMetricsF(font).horizontalAdvance(text)
        target.translate(at)
        target.scale(min(item.width() / natural, 1.1) if natural else 1, 1)
        target.setPen(self._pen.color())
        target.setFont(font)
        target.drawText(QPointF(), text.rstrip())

    def drawPixmap(self, box: Any, pixmap: Any, part: Any) -> None:
        self.drawImage(box, pixmap.toImage(), part)

    def drawImage(self, box: Any, image: QImage, part: Any, *_: Any) -> None:
        """Enlarged here, since viewers choose for themselves whether to smooth an image."""
        image, target = image.copy(part.toAlignedRect()), self._ready()
        if image.isNull():
            return
        shown, mode = self._transform.mapRect(box), Qt.TransformationMode
        sides = ((image.width(), shown.width()), (image.height(), shown.height()))
        reach = 1 if self._smooth else _SHARP
        across, up = (has * math.ceil(min(reach * wants, 1024) / has or 1) for has, wants in sides)
        how = mode.SmoothTransformation if self._smooth else mode.FastTransformation
        target.drawImage(box, image.scaled(across, up, mode=how))
