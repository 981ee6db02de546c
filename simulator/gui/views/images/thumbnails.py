"""Images of the data as ink on paper."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from simulator.arrays import Floats
from simulator.data.picture import Picture
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.views.canvas import outline


def has_images(snapshot: Snapshot) -> bool:
    return snapshot.moment.data.picture is not None


def classifies_images(snapshot: Snapshot) -> bool:
    return has_images(snapshot) and bool(snapshot.moment.data.classes)


def thumbnails(picture: Picture | None, points: Floats) -> list[QImage]:
    assert picture
    squares = picture.squares(points)
    return [theme.image(pixels) for pixels in theme.signed(np.clip(squares, -1, 1))]


def draw_thumbnail(painter: QPainter, box: QRectF, image: QImage, is_marked: bool = False) -> None:
    painter.drawImage(box, image)
    outline(painter, box, *((theme.colours.accent, 2) if is_marked else (theme.colours.faint, 1)))
