"""The lessons that come with the program."""

from functools import cache

import msgspec

from simulator.errors import InputError
from simulator.experiment.lessons.model import Lesson
from simulator.locations import RESOURCES

OPENING_LESSON = "playground"
_FOLDER = RESOURCES / "lessons"


@cache
def all_lessons() -> tuple[Lesson, ...]:
    """In teaching order."""
    lessons = (find_lesson(path.stem) for path in _FOLDER.glob("*.toml"))
    return tuple(sorted(lessons, key=lambda lesson: lesson.order))


@cache
def find_lesson(name: str) -> Lesson:
    paths = {path.stem: path for path in _FOLDER.glob("*.toml")}
    if name not in paths:
        raise InputError(f"There is no lesson '{name}'. There are: {', '.join(sorted(paths))}.")
    return msgspec.toml.decode(paths[name].read_bytes(), type=Lesson)
