"""The current update as an exercise to print, with or without its answers."""

from functools import partial
from pathlib import Path

from simulator.errors import InputError
from simulator.gui.capture.formats import Size
from simulator.gui.capture.subject import Subject
from simulator.gui.capture.tasks import Task, in_background, writing
from simulator.gui.capture.worksheet.exercise import exercise_of
from simulator.gui.capture.worksheet.pages import printing

BLANK, ANSWERS = VIEWS = ("worksheet", "worksheet-answers")


def saving(subject: Subject, view: str, path: Path, size: Size | None = None) -> Task[None]:
    if path.suffix.lower() != ".pdf" or size:
        raise InputError(
            "A worksheet is a PDF of ordinary pages. End its name in .pdf, with no size."
        )
    work_out = partial(exercise_of, subject.snapshot, subject.focus, view == ANSWERS)
    exercise = yield from in_background(work_out)
    yield from writing(path, [(yield from printing(exercise, subject))])
