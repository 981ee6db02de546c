"""The graph as a view: its size, zoom and animation. The mouse and keys are in `handling`."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from simulator.engine.network import Structure
from simulator.experiment import edits
from simulator.experiment.images.maps import Geometry, geometry_of
from simulator.experiment.stepping import Grain
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.callout import draw_callout
from simulator.gui.views.network import headings, layout, links, maps, painting, units
from simulator.gui.views.network.flow import draw_band
from simulator.gui.views.network.handling import Handling
from simulator.gui.views.network.responses import responses_of
from simulator.gui.views.tuning.saliency import saliency_of
from simulator.gui.widgets import chip, label, tool
from simulator.notation import counted

_FOOTER = 30
_HOP, _SWEEP = 350, 850  # milliseconds for one step's pulses, and for a whole example's


@lru_cache(maxsize=4)
def _layout_for(
    structure: Structure,
    geometry: Geometry | None,
    output_side: int,
    abreast: tuple[int, ...],
    area: tuple[float, ...],
    for_values: bool,
    scale: float,
) -> layout.Layout:
    box = QRectF(*area)
    if geometry:
        return maps.as_maps(geometry, box, output_side)
    if layout.is_cascade(structure):
        return layout.as_ladder(structure, box)
    if layout.is_too_tall(structure, 0, box.height()):  # so it has no names to leave room for
        box.setLeft(2)
    return layout.in_columns(structure, box, 0.36 if for_values else 0.5, abreast=abreast)


class NetworkView(View):
    key, title, slot = "network", "Network", Slot.NETWORK
    can_wait = False

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.setAccessibleName("The network")
        self.setAccessibleDescription("Up and Down select a unit or link; Enter types a weight.")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(theme.px(260), theme.px(150))
        self.picture: painting.Picture | None = None
        self.zoom, self.pan = 1.0, QPointF()
        self.headings = headings.Headings(self, lab)
        self.handling = Handling(self)
        self.animation = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.animation.valueChanged.connect(lambda: self.update())
        self.values = chip(
            "Values", lambda on: lab.look(show_values=on), "Write each weight on its link."
        )
        self.fit = tool("Fit to the card", "fit", lambda: self.set_zoom(1.0, QPointF()))
        self.layers = label("", "muted")
        self.fewer = tool(
            "Remove the last hidden layer", "minus", lambda: lab.edit(edits.remove_layer)
        )
        self.more = tool("Add a hidden layer", "plus", lambda: lab.edit(edits.add_layer))
        self._rooms: tuple[object, float, float] = (None, 0, 0)
        self._placed: object = None

    def tools(self) -> list[QWidget]:
        return [self.fit, self.fewer, self.layers, self.more, self.values]

    def set_zoom(self, zoom: float, about: QPointF) -> None:
        """Zooming lays the graph out larger, so that more values fit and packed layers open up."""
        zoom = min(max(zoom, 1.0), 24.0)
        self.pan = about - (about - self.pan) * (zoom / self.zoom) if zoom > 1 else QPointF()
        self.zoom = zoom
        self.refresh()

    def set_pan(self, pan: QPointF) -> None:
        """Never so far that the graph is lost."""
        width, height = self.width(), self.height()
        x = min(max(pan.x(), width * (0.3 - self.zoom)), 0.7 * width)
        self.pan = QPointF(x, min(max(pan.y(), height * (0.3 - self.zoom)), 0.7 * height))
        self.refresh()
        self.update()

    def job(self, frame: Frame) -> Job:
        moment, data = frame.moment, frame.moment.data
        numbered = bool(data.picture and frame.cursor)
        key = data.axes, data.derived, data.classes, data.outputs, data.picture, numbered
        if self._rooms[0] != key:
            self._rooms = key, units.name_room(moment, 0), units.name_room(moment, -1, numbered)
        _, left, right = self._rooms
        top, bottom = theme.px(headings.HEIGHT + 8), theme.px(_FOOTER + 2)
        width = max(self.width() * self.zoom - left - right - 4, 40)
        area = (left + 2, top, width, max(self.height() * self.zoom - top - bottom, 60))

        def picture() -> painting.Picture:
            placed = _layout_for(
                moment.structure,
                geometry_of(moment),
                maps.output_side(data),
                maps.maps_over_taps(moment),
                area,
                frame.focus.show_values,
                theme.scale,
            )
            if frame.cursor:
                frame.cursor.trace.example(frame.cursor.step.example)  # cached for painting
            saliency = saliency_of(frame)
            responses = responses_of(frame, placed, saliency.ranks if saliency else None)
            return painting.Picture(frame, placed, responses, saliency)

        return picture

    def draw(self, frame: Frame, picture: painting.Picture) -> None:
        if frame.cursor is not (self.frame and self.frame.cursor):
            self.animation.stop()
            if frame.cursor:
                self.animation.setDuration(_SWEEP if frame.cursor.grain >= Grain.EXAMPLE else _HOP)
                self.animation.start()
        is_other_image = bool(
            picture.layout.geometry
            and self.picture
            and self.picture.responses.row != picture.responses.row
        )
        self.picture = picture
        placed = picture.layout, self.pan.toTuple()
        if is_moved := self._placed != placed:
            self._placed, hidden = placed, len(frame.moment.structure.hidden)
            self.headings.place(frame.moment, picture.layout, self.pan)
            self.layers.setText(counted(hidden, "hidden layer"))
            self.fewer.setEnabled(hidden > 0)
            self.fit.setVisible(self.zoom > 1 or not self.pan.isNull())
        self.values.setChecked(frame.focus.show_values)
        is_still = not (self.handling.pointer or is_moved or is_other_image)
        if self.frame and self.frame.focus is frame.focus and is_still:
            # Only the weights have changed, so the headings and the legend can stay as they are.
            self.update(self._canvas())
        else:
            self.update()

    def _canvas(self) -> QRect:
        top = 0 if self.picture and self.picture.layout.is_ladder else theme.px(headings.HEIGHT)
        return self.rect().adjusted(0, top, 0, -theme.px(_FOOTER - 2))

    def resizeEvent(self, event: Any) -> None:
        self.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours.card))
            if self.picture is None:
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            footer = QRectF(
                0, self.height() - theme.px(_FOOTER - 2), self.width(), theme.px(_FOOTER - 2)
            )
            painter.save()
            painter.setClipRect(self._canvas())
            painter.translate(self.pan)
            moving = self.animation.state() == QVariantAnimation.State.Running
            painting.paint(painter, self.picture, self.animation.currentValue() if moving else 1.0)
            painter.restore()
            if footer.intersects(QRectF(event.rect())):
                self._paint_footer(painter, footer)
            if band := self.handling.band:
                draw_band(painter, *band)
            elif self.handling.pointer and (lines := self.callout):
                # Beside the pointer it would hide the cone or the shared links that it is about.
                at = footer.topLeft() if self.picture.layout.geometry else self.handling.pointer
                draw_callout(painter, lines, at, QRectF(self.rect()))

    @property
    def callout(self) -> list[str]:
        if (picture := self.picture) is None:
            return []
        lines = painting.about(picture, picture.frame.focus.hovered)
        return lines + (picture.saliency.lines if picture.saliency else [])

    def _paint_footer(self, painter: QPainter, footer: QRectF) -> None:
        assert self.picture
        placed = self.picture.layout
        structure, used = placed.structure, 0.0
        if len(placed.lines) or self.picture.saliency:
            used = links.draw_scale(painter, placed, footer, self.picture.saliency is not None)
        elif placed.geometry and self.picture:
            used = maps.draw_subject(
                painter, self.picture.frame.moment, self.picture.responses.row, footer
            )
        text = counted(structure.weight_count, "weight")
        if structure.link_count != structure.weight_count:
            text = f"{counted(structure.link_count, 'link')}, {text}"
        painter.setFont(theme.font(theme.SMALL))
        painter.setPen(QColor(theme.colours.muted))
        if used + painter.fontMetrics().horizontalAdvance(text) < footer.width():
            painter.drawText(
                footer, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text
            )
