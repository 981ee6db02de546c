"""The Lessons menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from simulator.experiment.lessons.handout import first_place
from simulator.experiment.lessons.library import lesson_after
from simulator.experiment.lessons.model import Lesson
from simulator.gui.actions.record import SEPARATOR, Action, Entry
from simulator.gui.focus import Frame
from simulator.gui.gallery.dialog import Gallery
from simulator.gui.panels.lesson import turn_page

if TYPE_CHECKING:
    from simulator.gui.window import Window


def open_lesson(window: Window, lesson: Lesson) -> None:
    place = first_place(lesson)
    window.files.guard(lambda: window.lab.go_to(place, then=window.files.start_afresh))


def _browse(window: Window) -> None:
    place = window.lab.frame and window.lab.frame.snapshot.place
    gallery = Gallery(window, place.lesson.id if place else "")
    gallery.chosen.connect(partial(open_lesson, window))
    gallery.asked.connect(lambda action: window.menus.actions[action].trigger())
    gallery.open()


def _turn(window: Window, direction: int) -> None:
    if not window.presenter.lift_blank():
        turn_page(window.lab, direction)


def _has_page(frame: Frame, direction: int) -> bool:
    return bool(frame.snapshot.place and frame.snapshot.place.neighbour(direction))


def _open_following(window: Window) -> None:
    place = window.lab.frame and window.lab.frame.snapshot.place
    if place and (lesson := lesson_after(place.lesson)):
        open_lesson(window, lesson)
    else:
        window.lab.say("No lesson follows this one.")


def _set_again(window: Window) -> None:
    if place := window.lab.frame and window.lab.frame.snapshot.place:
        window.lab.go_to(place._replace())  # another object, so the window sets its scene too


def _in_lesson(frame: Frame) -> bool:
    return frame.snapshot.place is not None


MENU: list[Entry] = [
    Action("lessons", "Lessons", _browse, ("Ctrl+L",), "book", "Choose a lesson"),
    SEPARATOR,
    Action(
        "next-page",
        "Next step",
        partial(_turn, direction=1),
        ("PgDown",),
        enabled=partial(_has_page, direction=1),
        clicker=("Down", "Right"),
    ),
    Action(
        "previous-page",
        "Previous step",
        partial(_turn, direction=-1),
        ("PgUp",),
        enabled=partial(_has_page, direction=-1),
        clicker=("Up", "Left"),
    ),
    Action("set-again", "Set this step up again", _set_again, ("Shift+R",), enabled=_in_lesson),
    Action("next-lesson", "Next lesson", _open_following, ("Ctrl+PgDown",), enabled=_in_lesson),
    SEPARATOR,
    Action("capture", "Capture this scene as a step", lambda w: w.author.capture(), ("Ctrl+K",)),
    Action("editor", "Lesson editor…", lambda w: w.author.show(), ("Ctrl+E",)),
    Action("new-lesson", "Make a new lesson…", lambda w: w.author.begin()),
    Action(
        "edit-lesson",
        "Edit a copy of this lesson…",
        lambda w: w.author.begin_from_open_lesson(),
        enabled=_in_lesson,
    ),
]
