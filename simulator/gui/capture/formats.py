"""A widget as pixels, SVG or PDF."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from simulator.gui import theme
from simulator.gui.capture.relay import paint_widget

Size = tuple[int, int]
_PIXELS_PER_INCH = 144  # so that 1920 × 1080 is a slide of 13⅓ × 7½ inches
_FONTS = f"{theme.FAMILY}, Helvetica, Arial, sans-serif"


class Shot(NamedTuple):
    widget: QWidget
    size: Size  # of the picture, which the widget is scaled to fill
    title: str
    background: str

    def paint(self, painter: QPainter) -> None:
        width, height = self.size
        painter.fillRect(QRectF(0, 0, width, height), QColor(self.background))
        zoom = min(width / self.widget.width(), height / self.widget.height())
        spare = QSizeF(width, height) - QSizeF(self.widget.size()) * zoom
        painter.translate(spare.width() / 2, spare.height() / 2)
        painter.scale(zoom, zoom)
        paint_widget(painter, self.widget)


@contextmanager
def painting(device: QPaintDevice) -> Iterator[QPainter]:
    hint = QPainter.RenderHint
    with QPainter(device) as painter:
        painter.setRenderHints(
            hint.Antialiasing | hint.SmoothPixmapTransform | hint.LosslessImageRendering
        )
        yield painter


def new_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def contents(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def pdf_writer(buffer: QBuffer, title: str, page: QPageSize, resolution: int) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Perceptron Lab")
    writer.setResolution(resolution)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    return writer


def as_image(shot: Shot) -> QImage:
    # With an alpha channel, text gets no coloured fringes meant for one kind of screen.
    image = QImage(*shot.size, QImage.Format.Format_ARGB32_Premultiplied)
    with painting(image) as painter:
        shot.paint(painter)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def png_of(image: QImage) -> bytes:
    image.save(buffer := new_buffer(), "PNG")  # type: ignore[call-overload]
    return contents(buffer)


def as_svg(shot: Shot) -> bytes:
    buffer, generator = new_buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setTitle(shot.title)
    generator.setDescription("Drawn by Perceptron Lab")
    generator.setResolution(_PIXELS_PER_INCH)
    generator.setSize(QSize(*shot.size))
    generator.setViewBox(QRectF(0, 0, *shot.size))
    with painting(generator) as painter:
        shot.paint(painter)
    svg = contents(buffer).decode()
    return svg.replace(f'font-family="{theme.FAMILY}"', f'font-family="{_FONTS}"').encode()


def as_pdf(shot: Shot) -> bytes:
    inches = QSizeF(*shot.size) / _PIXELS_PER_INCH
    page = QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    buffer = new_buffer()
    with painting(pdf_writer(buffer, shot.title, page, _PIXELS_PER_INCH)) as painter:
        shot.paint(painter)
    return contents(buffer)


VECTORS: dict[str, Callable[[Shot], bytes]] = {".svg": as_svg, ".pdf": as_pdf}
