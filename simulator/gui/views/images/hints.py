"""A preview of what the hints do to some training images."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.errors import InputError
from simulator.experiment.images import hints
from simulator.experiment.moment import Moment
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.canvas import LEFT, Canvas, write
from simulator.gui.views.chart import Chart
from simulator.gui.views.images.thumbnails import draw_thumbnail, has_images, thumbnails

_ACROSS, _COPIES, _TITLE = 10, 2, 19


class Strip(NamedTuple):
    title: str  # none if it goes on from the strip above
    images: list[QImage]


def previews(moment: Moment) -> list[tuple[str, Floats]]:
    """Titles and rows of pixels. They are the very images that training and validation use."""
    settings, data, picture = moment.settings, moment.data, moment.data.picture
    if picture is None:
        raise InputError("Hints need images.")
    training = data.parts[TRAIN].rows
    real, virtual = np.split(training, [max(len(training) - picture.virtual, 1)])
    chosen = _varied(data.labels[real])
    strips = [("Training images", data.points[real[chosen]])]
    if len(virtual) and len(virtual) == len(real) * settings.virtual:
        copies = virtual.reshape(len(real), -1)[chosen, :_COPIES].T
        title = f"Virtual examples: {settings.virtual} of each"
        strips += [(title * (n == 0), data.points[rows]) for n, rows in enumerate(copies)]
    if settings.method.hint and (twins := hints.twins(settings, data)) is not None:
        pairs = enumerate(twins[chosen, :_COPIES].swapaxes(0, 1))
        strips += [("Their twins x′ in the penalty" * (n == 0), rows) for n, rows in pairs]
    shown = real[chosen]
    if len(held_out := data.parts[VALIDATION].rows):
        shown = held_out[_varied(data.labels[held_out])]
        strips += [("Validation images" + ", moved" * settings.move_held_out, data.points[shown])]
    if picture.canonical:
        title = f"The same in canonical form ({', '.join(picture.canonical)})"
        strips += [(title, data.inputs_for(data.points[shown]))]
    return strips


def _varied(labels: np.ndarray) -> np.ndarray:
    """The first of each class, then others."""
    firsts = np.unique(labels, return_index=True)[1]
    return np.append(firsts, np.setdiff1d(np.arange(len(labels))[: 2 * _ACROSS], firsts))[:_ACROSS]


class HintsView(Chart):
    key, title, slot = "hints", "Hints", Slot.PLOT
    applies = staticmethod(has_images)
    interval = 0.5
    shown: list[Strip]

    def __init__(self, lab: Lab) -> None:
        self.plot = Canvas("Images as the hints change them")
        super().__init__(lab, self.plot)
        self.legend.hide()

    def job(self, frame: Frame) -> Job:
        picture = frame.moment.data.picture
        return lambda: [Strip(t, thumbnails(picture, rows)) for t, rows in previews(frame.moment)]

    def display(self, frame: Frame) -> None:
        settings = frame.moment.settings
        moves = [
            f"a shift of up to {settings.max_shift} px" * bool(settings.max_shift),
            f"a turn of up to {settings.max_turn:g}°" * bool(settings.max_turn),
            f"scaling by up to {settings.max_scale:.0%}" * bool(settings.max_scale),
        ]
        self.say(f"A move is {', '.join(filter(None, moves)) or 'nothing: every limit is 0'}.")
        self.plot.paint_with(self._paint)

    def _paint(self, painter: QPainter) -> None:
        width, line, gap = self.plot.width() - 2, theme.px(_TITLE), theme.px(4)
        titles = line * sum(bool(strip.title) for strip in self.shown)
        pitch = min((self.plot.height() - titles) / len(self.shown), theme.px(84))
        across = int(np.clip(np.ceil(width / max(pitch, 1)), 5, _ACROSS))
        pitch = min(pitch, (width + gap) / across)
        top = (self.plot.height() - titles - pitch * len(self.shown)) / 2
        painter.setFont(theme.font(theme.SMALL + 1))
        for title, images in self.shown:
            painter.setPen(QColor(theme.colours.text))
            write(painter, QRectF(0, top, width, line), title, LEFT)
            top += line * bool(title)
            for number, image in enumerate(images[:across]):
                box = QRectF(1 + number * pitch, top, pitch - gap, pitch - gap)
                draw_thumbnail(painter, box, image)
            top += pitch
