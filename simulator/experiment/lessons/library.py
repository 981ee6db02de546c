"""The lessons that come with the program."""

from functools import cache
from itertools import pairwise

import msgspec

from simulator.errors import InputError
from simulator.experiment.lessons.catalogue import lesson_files
from simulator.experiment.lessons.model import Lesson

OPENING_LESSON = "playground"


@cache
def all_lessons() -> tuple[Lesson, ...]:
    """In teaching order."""
    return tuple(sorted(map(find_lesson, lesson_files()), key=lambda lesson: lesson.order))


@cache
def find_lesson(name: str) -> Lesson:
    paths = lesson_files()
    if name not in paths:
        raise InputError(f"There is no lesson '{name}'. There are: {', '.join(sorted(paths))}.")
    return msgspec.toml.decode(paths[name].read_bytes(), type=Lesson)


def lesson_after(lesson: Lesson) -> Lesson | None:
    """None after the last, and after one that is not of the course."""
    return next((later for one, later in pairwise(all_lessons()) if one.id == lesson.id), None)
