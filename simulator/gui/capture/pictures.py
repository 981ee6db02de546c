"""From a subject to a file or to the clipboard."""

from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from simulator.errors import InputError
from simulator.gui.capture.film import filming
from simulator.gui.capture.formats import VECTORS, Shot, Size, as_image, png_of
from simulator.gui.capture.studio import studio_for
from simulator.gui.capture.subject import Subject
from simulator.gui.capture.tasks import Task, in_background, writing


def saving(subject: Subject, view: str, path: Path, size: Size | None = None) -> Task[None]:
    with closing(studio_for(subject, view)) as studio:
        if path.suffix.lower() == ".gif":
            yield from writing(path, [(yield from filming(studio, size))])
        else:
            yield from studio.open(size)
            yield from saving_shot(studio.shot, path)


def saving_shot(shot: Shot, path: Path) -> Task[None]:
    ending = path.suffix.lower()
    if ending == ".png":
        data = yield from in_background(partial(png_of, as_image(shot)))
    elif ending in VECTORS:
        data = VECTORS[ending](shot)
    else:
        raise InputError(f"The ending of {path.name} picks the format. Use .png, .svg or .pdf.")
    yield from writing(path, [data])


def copying(subject: Subject, view: str) -> Task[None]:
    with closing(studio_for(subject, view)) as studio:
        yield from studio.open(None)
        copy_shot(studio.shot)


def copy_shot(shot: Shot) -> None:
    QGuiApplication.clipboard().setImage(as_image(shot))
