"""The network with its weights and its units' symbols, in colours for paper."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from simulator.experiment.moment import Moment
from simulator.experiment.plane import plane_of
from simulator.experiment.snapshot import Snapshot
from simulator.gui import theme
from simulator.gui.capture.subject import Subject
from simulator.gui.focus import Focus, Frame
from simulator.gui.lab import Lab
from simulator.gui.symbols import Names
from simulator.gui.views.network import headings, painting, units
from simulator.gui.views.network.view import NetworkView
from simulator.gui.worker import Status

_ROW, _COLUMN = 62, 215  # pixels that a unit and a layer need, for the weights to fit between


def shape_of(moment: Moment, width: float) -> tuple[float, float]:
    """The width to lay the graph out in, and its height once it is scaled to `width`."""
    sizes = moment.structure.sizes
    natural = max(width, min(_COLUMN * len(sizes), 1.6 * width))
    return natural, min(_ROW * max(*sizes, 4) + 40, 0.75 * natural) * width / natural


def draw_network(painter: QPainter, box: QRectF, moment: Moment, subject: Subject) -> None:
    """The units' squares are empty, since their shading would give answers away."""
    notation, zoom = subject.focus.notation, box.width() / shape_of(moment, box.width())[0]
    zoom /= theme.scale
    snapshot = Snapshot(replace(subject.snapshot.run, moment=moment))
    focus = Focus(notation=notation, show_values=True)
    top = theme.px(headings.HEIGHT)
    with _on_paper(), closing(Lab(lambda: snapshot)) as lab:
        view = NetworkView(lab)
        view.resize(int(box.width() / zoom), int(box.height() / zoom) + top + theme.px(30))
        picture = view.job(Frame(Status(snapshot), focus, plane_of(moment.data)))()
        view.deleteLater()
        empty = picture.responses._replace(tiles=None, curves=None, packs=[])
        layout, names = picture.layout, Names(moment.structure, notation)
        picture = picture._replace(layout=replace(layout, packs=[]), responses=empty)
        painter.save()
        painter.translate(box.left(), box.top() - zoom * top)
        painter.scale(zoom, zoom)
        painting.paint(painter, picture, 1.0)
        painter.setPen(QColor(theme.colours.text))
        for position in layout.tiles.tolist():
            roomy = layout.sizes[position] > theme.px(36)
            painter.setFont(theme.font(theme.LARGE if roomy else theme.SMALL - 2))
            square = units.square(layout, position, theme.px(8))
            painter.drawText(square, Qt.AlignmentFlag.AlignCenter, names.out(position).text)
        painter.restore()


@contextmanager
def _on_paper() -> Iterator[None]:
    """Nothing of the window's is painted in the meantime, as long as the caller does not yield."""
    palette = theme.colours
    theme.choose(theme.LIGHT, theme.scale)
    try:
        yield
    finally:
        theme.choose(palette, theme.scale)
