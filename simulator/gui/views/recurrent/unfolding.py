"""The network unfolding into its copies in time, with the error flowing back through them."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEasingCurve, QEvent, QLineF, QPointF, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import (
    QColor,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPainterPathStroker,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QWidget

from simulator.arrays import Ints
from simulator.engine.network import LinkId
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.stepping import Phase
from simulator.experiment.trace import Pass, Trace
from simulator.gui import theme
from simulator.gui.focus import Frame, Part
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.symbols import Names
from simulator.gui.views.base import Slot, View
from simulator.gui.views.callout import draw_callout, draw_pill
from simulator.gui.views.network import links as link_style
from simulator.gui.views.network.values import short
from simulator.gui.views.recurrent import copies
from simulator.gui.widgets import chip
from simulator.notation import significant

Align = Qt.AlignmentFlag
_TOP, _BOTTOM, _DURATION = 24, 54, 1100  # pixels, pixels, milliseconds


class Unfolded(NamedTuple):
    """Neighbouring steps of the sequence that is being learnt from, or is next."""

    steps: list[Pass]
    length: int  # of the whole sequence
    forward: int  # the steps before this one have their outputs
    backward: int  # those from this one on have their deltas
    now: int | None
    selected: int | None  # a link
    total: float  # its gradient, summed over the whole sequence
    links: Ints


def unfolded_of(frame: Frame, width: float) -> Unfolded:
    cursor, structure, part = frame.cursor, frame.moment.structure, frame.focus.selected
    trace = cursor.trace if cursor else Trace(frame.moment)
    rows = trace.sequence_of(cursor.step.example if cursor else 0)
    length, now = rows.stop - rows.start, cursor.step.example - rows.start if cursor else None
    count = min(copies.count_for(width, length), length)
    first = int(np.clip((now or 0) - count // 2, 0, length - count))
    steps = [trace.example(rows.start + first + n) for n in range(count)]
    is_forward = cursor is not None and cursor.step.phase <= Phase.ERROR
    forward = (now or 0) + 1 if is_forward else length
    backward = length if is_forward or (cursor is None and frame.status.running) else now or 0
    link, total = structure.find(part) if isinstance(part, LinkId) else None, 0.0
    if link is not None:
        whole, source = trace.through_time(rows.start), structure.sources[link]
        lag = int(structure.delayed[link])
        total = float(
            whole.delta[lag:, structure.targets[link]] @ whole.out[: length - lag, source]
        )
    drawn = copies.drawn_links(
        frame.moment.network, np.array([link] * (link is not None), dtype=np.int64)
    )
    return Unfolded(steps, length, forward, backward, now, link, total, drawn)


class UnfoldingView(View):
    key, title, slot = "unfolding", "Unfolding in time", Slot.NETWORK
    interval = 0.03

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.setAccessibleName("The network unfolded in time")
        self.setMouseTracking(True)
        self.unfolded: Unfolded | None = None
        self.openness = 0.0
        self.unfold = chip(
            "Unfold",
            self._animate,
            "Draw a copy of the network for each step in time, or fold them up.",
        )
        self.animation = QVariantAnimation(self, duration=_DURATION)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.animation.valueChanged.connect(self._open_to)
        self._paths: list[tuple[int, QPainterPath]] = []
        self._pointer: QPointF | None = None

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return snapshot.moment.structure.is_recurrent

    def tools(self) -> list[QWidget]:
        return [self.unfold]

    def _animate(self, is_open: bool) -> None:
        self.unfold.setChecked(is_open)
        self.animation.stop()
        self.animation.setKeyValues([(0.0, self.openness), (1.0, float(is_open))])
        self.animation.start()

    def _open_to(self, openness: float) -> None:
        self.openness = openness
        self.update()

    def resizeEvent(self, event: object) -> None:
        self.refresh()

    def job(self, frame: Frame) -> Job:
        width = self.width()
        return lambda: unfolded_of(frame, width)

    def draw(self, frame: Frame, unfolded: Unfolded) -> None:
        if frame.cursor and not (self.frame and self.frame.cursor) and not self.unfold.isChecked():
            self._animate(True)  # steps can only be followed on the copies
        self.unfolded = unfolded
        self.update()

    def link_at(self, at: QPointF) -> Part | None:
        stroker = QPainterPathStroker()
        stroker.setWidth(theme.px(7))
        near = (
            link
            for link, path in reversed(self._paths)
            if path.controlPointRect().adjusted(-4, -4, 4, 4).contains(at)
            and stroker.createStroke(path).contains(at)
        )
        link = next(near, None)
        return (
            self.frame.moment.structure.link_id(link) if self.frame and link is not None else None
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.lab.look(hovered=self.link_at(self._pointer))
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.lab.look(selected=self.link_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.lab.look(hovered=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame, unfolded = self.frame, self.unfolded
        if frame is None or unfolded is None:
            return
        area = QRectF(self.rect()).adjusted(theme.px(34), theme.px(_TOP), 0, -theme.px(_BOTTOM))
        placed = copies.arranged(frame.moment.network, area, len(unfolded.steps), self.openness)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_links(painter, frame, unfolded, placed)
            self._draw_units(painter, unfolded, placed)
            self._draw_names(painter, frame, placed)
            painter.setOpacity(self.openness**4)
            self._draw_steps(painter, frame, unfolded, area)
            painter.setOpacity(1)
            self._draw_footer(painter, frame, unfolded)

    def _draw_links(
        self, painter: QPainter, frame: Frame, unfolded: Unfolded, placed: copies.Copies
    ) -> None:
        structure, count = frame.moment.structure, len(unfolded.steps)
        levels = link_style.levels_of(
            frame.moment.network.weights[structure.entries[unfolded.links]]
        )
        self._paths, width = [], 6 if len(unfolded.links) <= 30 else 4
        for link, level in zip(unfolded.links.tolist(), levels.tolist(), strict=True):
            delayed, is_other = bool(structure.delayed[link]), unfolded.selected not in (None, link)
            pen = link_style.pen_for(
                link_style.Look(level, None, is_other),
                theme.px(26 if link == unfolded.selected else width),
            )
            for copy in range(delayed, count) if self.openness else [count - 1]:
                self._paths.append(
                    (
                        link,
                        placed.path(
                            copy, structure.sources[link], structure.targets[link], delayed
                        ),
                    )
                )
                painter.strokePath(self._paths[-1][1], pen)

    def _draw_units(self, painter: QPainter, unfolded: Unfolded, placed: copies.Copies) -> None:
        """Filled by its output, and ringed by the size of its delta once that is known."""
        colours, largest = (
            theme.colours,
            max(np.abs(step.delta).max() for step in unfolded.steps) or 1.0,
        )
        for centres, step in zip(placed.centres.tolist(), unfolded.steps, strict=True):
            fills = theme.signed(step.out * (step.time < unfolded.forward)).tolist()
            rings = (
                np.sqrt(np.abs(step.delta) / largest)
                * (step.time >= unfolded.backward)
                * self.openness
            )
            for (x, y), radius, fill, ring in list(
                zip(centres, placed.radii, fills, rings, strict=True)
            )[1:]:
                painter.setPen(
                    QPen(QColor(colours.accent), theme.px(4) * ring)
                    if ring > 0.2
                    else QPen(QColor(colours.muted), 1)
                )
                painter.setBrush(QColor.fromRgb(fill))
                painter.drawEllipse(QPointF(x, y), radius, radius)

    def _draw_names(self, painter: QPainter, frame: Frame, placed: copies.Copies) -> None:
        names = Names(frame.moment.structure, frame.focus.notation)
        painter.setFont(theme.font(theme.SMALL + 1))
        painter.setPen(QColor(theme.colours.text))
        for position in np.flatnonzero(placed.radii >= theme.px(6)).tolist():
            (x, y), radius = placed.centres[0, position], placed.radii[position]
            text = names.out(position).text
            box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-2, 1, 2, -1)
            box.moveCenter(QPointF(x - radius - 3 - box.width() / 2, y))
            painter.fillRect(box, theme.faded(theme.colours.card, 0.85))  # links pass behind it
            painter.drawText(box, Align.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _draw_steps(
        self, painter: QPainter, frame: Frame, unfolded: Unfolded, area: QRectF
    ) -> None:
        colours, pitch, depth = (
            theme.colours,
            area.width() / len(unfolded.steps),
            frame.moment.settings.unfold,
        )
        for number, step in enumerate(unfolded.steps):
            left, is_now = area.left() + number * pitch, step.time == unfolded.now
            painter.setFont(theme.font(bold=is_now))
            painter.setPen(QColor(colours.accent if is_now else colours.muted))
            painter.drawText(
                QRectF(left, 0, pitch, area.top()), Align.AlignCenter, f"t = {step.time + 1}"
            )
            if depth and number and step.time % depth == 0:
                painter.setPen(QPen(QColor(colours.warning), 1.5, Qt.PenStyle.DashLine))
                painter.drawLine(QLineF(left, 0, left, area.bottom()))
            if unfolded.selected is not None and step.time >= unfolded.backward:
                share = step.gradient[frame.moment.structure.entries[unfolded.selected]]
                text = "?" if frame.hides_result else short(share, 4)
                draw_pill(
                    painter,
                    text,
                    QPointF(left + pitch / 2, area.bottom() + theme.px(12)),
                    colours.accent,
                )

    def _draw_footer(self, painter: QPainter, frame: Frame, unfolded: Unfolded) -> None:
        structure, names = (
            frame.moment.structure,
            Names(frame.moment.structure, frame.focus.notation),
        )
        text = "Inputs are below and outputs above." + " Rings are deltas." * (self.openness > 0)
        if len(unfolded.links) < int((structure.sources > 0).sum()):
            text += f" The {len(unfolded.links)} strongest links are drawn."
        if unfolded.selected is not None:
            total = "?" if frame.hides_result else significant(unfolded.total, 6)
            text = (
                f"The gradients of {names.weight(unfolded.selected).text} add up"
                f" to {total} over all {unfolded.length} steps."
            )
        painter.setFont(theme.font(theme.SMALL + 1))
        painter.setPen(QColor(theme.colours.muted))
        painter.drawText(
            self.rect(), Align.AlignBottom | Align.AlignHCenter | Qt.TextFlag.TextWordWrap, text
        )
        part = frame.focus.hovered
        if (
            self._pointer
            and isinstance(part, LinkId)
            and (link := structure.find(part)) is not None
        ):
            weight = significant(frame.moment.network.weights[structure.entries[link]], 6)
            ends = (names.out(end[link]).text for end in (structure.sources, structure.targets))
            when = " a step before" * bool(structure.delayed[link])
            route = f"From {next(ends)}{when} to {next(ends)}"
            draw_callout(
                painter,
                [f"{names.weight(link).text} = {weight}", route],
                self._pointer,
                QRectF(self.rect()),
            )
