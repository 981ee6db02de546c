"""A lesson that is being made, with undo."""

from typing import Any

from msgspec.structs import asdict, replace

from simulator.errors import InputError
from simulator.experiment.lessons.model import Lesson, Step

OWN = "own"  # the id of any lesson that is not of the course
_MOST_UNDOS = 200


class Draft:
    def __init__(self, start: Lesson | None = None) -> None:
        start = start or Lesson(id=OWN, title="My lesson", topic="", summary="")
        steps, variant = [], ""
        for step in start.steps:  # each names its variant, so that any order of them will do
            steps.append(replace(step, variant=(variant := step.variant or variant)))
        self.lesson = replace(start, id=OWN, claims=[], steps=steps)
        self._past: list[Lesson] = []
        self._typing: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    def undo(self) -> None:
        self.lesson, self._typing = self._past.pop(), None

    def change(self, typing: object = None, **fields: Any) -> None:
        """Changes with the same `typing` undo together. One past a limit changes nothing."""
        try:
            changed = Lesson(**(asdict(self.lesson) | fields))
        except InputError as error:
            raise InputError(f"{error}. Split the lesson in two.") from None
        if typing is None or typing != self._typing:
            self._past = [*self._past[-_MOST_UNDOS:], self.lesson]
        self.lesson, self._typing = changed, typing

    def change_step(self, number: int, **fields: Any) -> None:
        steps = list(self.lesson.steps)
        try:
            steps[number] = Step(**(asdict(steps[number]) | fields))
        except InputError as error:
            raise InputError(f"{error}. Shorten it, or the change will not be kept.") from None
        is_typed = all(isinstance(value, str) for value in fields.values())
        self.change((number, *fields) if is_typed else None, steps=steps)

    def offer(self, controls: list[str] | None) -> None:
        """The same settings in every step."""
        steps, variants = (
            [replace(scene, controls=None) for scene in scenes]
            for scenes in (self.lesson.steps, self.lesson.variants)
        )
        self.change(controls=controls, steps=steps, variants=variants)

    def insert(self, number: int, step: Step) -> None:
        self.change(steps=[*self.lesson.steps[:number], step, *self.lesson.steps[number:]])

    def delete(self, number: int) -> None:
        self.change(steps=[step for at, step in enumerate(self.lesson.steps) if at != number])

    def move(self, number: int, to: int) -> None:
        steps = list(self.lesson.steps)
        steps.insert(to, steps.pop(number))
        self.change(steps=steps)
