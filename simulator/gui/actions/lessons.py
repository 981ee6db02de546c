"""The Lessons menu."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from simulator.experiment.lessons.library import all_lessons
from simulator.experiment.lessons.model import Lesson
from simulator.experiment.snapshot import Place
from simulator.gui.actions.record import SEPARATOR, Action, Entry
from simulator.gui.panels.lesson import neighbour, turn_page

if TYPE_CHECKING:
    from simulator.gui.window import Window


def open_lesson(window: Window, lesson: Lesson) -> None:
    place = Place(lesson, "", lesson.first_step())
    window.files.guard(lambda: window.lab.go_to(place, then=window.files.start_afresh))


def _list(window: Window, menu: QMenu) -> None:
    topic = None
    for lesson in all_lessons():
        if lesson.topic != topic:
            topic = lesson.topic
            menu.addAction(topic).setEnabled(False)
        menu.addAction(f"    {lesson.title}", partial(open_lesson, window, lesson))


def _pick(window: Window) -> None:
    menu, button = QMenu(window), window.transport.lessons
    _list(window, menu)
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))


MENU: list[Entry] = [
    Action("lessons", "Lessons", _pick, ("Ctrl+L",), "book", "Choose a lesson"),
    SEPARATOR,
    Action(
        "next-page",
        "Next step",
        lambda w: turn_page(w.lab, 1),
        ("PgDown",),
        enabled=lambda f: neighbour(f.snapshot.place, 1) is not None,
    ),
    Action(
        "previous-page",
        "Previous step",
        lambda w: turn_page(w.lab, -1),
        ("PgUp",),
        enabled=lambda f: neighbour(f.snapshot.place, -1) is not None,
    ),
]
