"""What the File menu's export actions do. Each takes the work as it is when the name is chosen."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.errors import InputError
from simulator.export.results import Result
from simulator.gui import theme
from simulator.gui.capture import pictures, worksheet
from simulator.gui.capture.formats import Shot
from simulator.gui.capture.progress import Progress
from simulator.gui.capture.studio import WINDOW
from simulator.gui.capture.subject import Subject
from simulator.gui.capture.tasks import Task, writing

if TYPE_CHECKING:
    from simulator.gui.window import Window

_PICTURES = "PNG image (*.png);;SVG drawing (*.svg);;PDF (*.pdf)"
_LONGEST = 3840  # pixels along a picture of the window


def copy_picture(window: Window, view: str) -> None:
    done = "The picture is on the clipboard."
    if view == WINDOW:
        pictures.copy_shot(_as_it_stands(window))
        window.lab.say(done)
    else:
        Progress(window, pictures.copying(Subject.shown_in(window), view), "Copying", done)


def save_picture(window: Window, view: str) -> None:
    def saving(subject: Subject, path: Path) -> Task[None]:
        if view == WINDOW:
            yield from pictures.saving_shot(_as_it_stands(window), path)
        else:
            yield from pictures.saving(subject, view, path)

    _ask(window, "Export a picture", f"{view}.png", saving, _PICTURES)


def save_animation(window: Window, view: str) -> None:
    _ask(window, "Export an animation", f"{view}.gif", lambda s, to: pictures.saving(s, view, to))


def save_worksheet(window: Window, has_answers: bool) -> None:
    view = worksheet.ANSWERS if has_answers else worksheet.BLANK
    _ask(window, "Export a worksheet", f"{view}.pdf", lambda s, to: worksheet.saving(s, view, to))


def save_result(window: Window, result: Result) -> None:
    def saving(subject: Subject, path: Path) -> Task[None]:
        return writing(path, result.pieces(subject.snapshot.run))

    _ask(window, f"Export {result.title}", result.name + result.ending, saving)


def _ask(
    window: Window,
    title: str,
    name: str,
    saving: Callable[[Subject, Path], Task[None]],
    kinds: str = "",
) -> None:
    ending = Path(name).suffix

    def checked(subject: Subject, path: Path) -> Task[None]:
        if not kinds and path.suffix.lower() != ending:
            raise InputError(f"{path.name} was not written. End its name in {ending}.")
        yield from saving(subject, path)

    def chosen(path: Path) -> None:
        task = checked(Subject.shown_in(window), path)
        Progress(window, task, f"Writing {path.name}", f"Exported to {path}.")

    window.files.ask(title, kinds or f"{ending[1:].upper()} files (*{ending})", chosen, name)


def _as_it_stands(window: Window) -> Shot:
    panels = window.centralWidget()
    assert panels
    size = panels.size() * min(2, _LONGEST / max(panels.width(), panels.height()))
    return Shot(panels, (size.width(), size.height()), "Perceptron Lab", theme.colours.window)
