"""Draw the gallery's thumbnails with the program's own views: of the lessons named, or of all."""

import os
import sys
from contextlib import closing
from typing import NamedTuple

from PIL import Image, ImageOps
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtWidgets import QApplication, QWidget

from simulator.experiment.experiment import Experiment
from simulator.experiment.lessons.library import all_lessons, find_lesson
from simulator.experiment.lessons.model import Lesson
from simulator.experiment.snapshot import Place, Snapshot
from simulator.experiment.sources import Source
from simulator.gui import theme
from simulator.gui.capture.formats import as_image
from simulator.gui.capture.studio import ViewStudio
from simulator.gui.capture.subject import Subject
from simulator.gui.capture.tasks import finish
from simulator.gui.gallery.tile import PICTURE, thumbnail_path
from simulator.gui.style import apply_theme
from simulator.gui.views import find_view
from simulator.gui.views.base import View
from simulator.gui.views.network.view import NetworkView
from simulator.gui.views.plot import Plot

ZOOM, GAP, COLOURS = 2, 8, 128


class Pose(NamedTuple):
    step: int = 0  # it is run until it pauses
    views: tuple[str, ...] = ("network", "data")  # side by side


POSES = {
    "linear-regression": Pose(2, ("data", "surface")),
    "posterior": Pose(0, ("data",)),
    "online-drift": Pose(2, ("data", "compare")),
    "xor": Pose(0, ("data", "hidden-space")),
    "backprop": Pose(1, ("network",)),
    "approximation": Pose(1, ("contributions",)),
    "batch-online": Pose(2, ("compare",)),
    "initial-weights": Pose(2),
    "deep": Pose(2, ("network",)),
    "convergence": Pose(4, ("compare",)),
    "overtraining": Pose(0, ("data", "errors")),
    "network-size": Pose(2, ("compare",)),
    "weight-decay": Pose(1, ("network", "hinton")),
    "pruning": Pose(0, ("network", "errors")),
    "node-creation": Pose(0, ("network", "errors")),
    "receptive-fields": Pose(2, ("network",)),
    "zip-codes": Pose(0, ("mistakes",)),
    "hints": Pose(1, ("hints",)),
    "significance": Pose(2, ("hidden-space",)),
    "autoassociator": Pose(1, ("network", "subspace")),
    "time-delay": Pose(1, ("forecast",)),
    "recurrent": Pose(0, ("sequence",)),
}


def posed(lesson: Lesson, step: int) -> Snapshot:
    experiment = Experiment(Source(lesson=lesson.id).open(guided=True).snapshot)
    list(experiment.go_to(Place(lesson).at(step)))
    if experiment.snapshot.is_comparing:
        experiment.advance_comparison()
    else:
        experiment.snapshot.run.train()
    return experiment.snapshot


def _heart(view: View) -> tuple[QWidget, QRectF]:
    """The part without axes, legends and headings, which are too small to read in a thumbnail."""
    if isinstance(view, NetworkView):
        return view, QRectF(view.rect()).adjusted(0, 40, 0, -28)
    if view.key == "sequence":
        return view, QRectF(view.rect()).adjusted(0, 50, 0, 0)
    for plot in view.findChildren(Plot):
        if plot.isVisible():
            return plot, plot.area.sceneBoundingRect().adjusted(2, 2, -2, -2)
    return view, QRectF(view.rect())


def picture_of(snapshot: Snapshot, key: str, width: int, height: int) -> Image.Image:
    """Drawn twice: the first time shows how much larger than its heart the view has to be."""
    size = (2 * width, 2 * height)
    for _ in range(2):
        with closing(ViewStudio(Subject.opened(snapshot), find_view(key))) as studio:
            studio.area = size[0] * size[1] / ZOOM**2
            finish(studio.open(size))
            zoom, (widget, heart) = size[0] / studio.widget.width(), _heart(studio.view)
            heart.translate(widget.mapTo(studio.widget, widget.rect().topLeft()))
            crop = QRectF(heart.topLeft() * zoom, heart.size() * zoom).toRect()
            image = as_image(studio.shot).copy(crop)
        spare = size[0] - crop.width(), size[1] - crop.height()
        size = ZOOM * width + spare[0], ZOOM * height + spare[1]
    pixels = bytes(image.constBits())
    whole = Image.frombytes("RGB", (image.width(), image.height()), pixels, "raw", "BGRX")
    return ImageOps.pad(whole, (width, height), Image.Resampling.LANCZOS, theme.colours.card)


def draw(lesson: Lesson) -> None:
    step, views = POSES.get(lesson.id, Pose())
    snapshot = posed(lesson, step)
    views = tuple(key for key in views if find_view(key).applies(snapshot))
    width = (PICTURE[0] + GAP) // len(views) - GAP
    for palette in (theme.LIGHT, theme.DARK):
        apply_theme(palette)
        sheet = Image.new("RGB", PICTURE, palette.card)
        for place, key in enumerate(views):
            sheet.paste(picture_of(snapshot, key, width, PICTURE[1]), (place * (width + GAP), 0))
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        path = thumbnail_path(lesson.id, palette)
        path.parent.mkdir(exist_ok=True)
        few = sheet.quantize(
            COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=4, dither=Image.Dither.NONE
        )
        few.save(path, optimize=True)
        print(f"{path.name}: {path.stat().st_size:,} bytes")


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    for lesson in map(find_lesson, sys.argv[1:]) if sys.argv[1:] else all_lessons():
        draw(lesson)
