"""The work at one instant."""

from dataclasses import dataclass
from typing import NamedTuple

from simulator.arrays import Floats
from simulator.experiment.comparison import Comparison
from simulator.experiment.lessons.model import Lesson, Scene
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.stepping import Cursor


class Ghost(NamedTuple):
    """The curve of a run that was left behind."""

    label: str  # the edit that left it
    history: Floats


class Place(NamedTuple):
    """Where in a lesson the work is."""

    lesson: Lesson
    variant: str = ""
    step: int | None = None
    is_handout: bool = False  # it is a lesson's own file, and not somebody's work on that lesson

    @property
    def scene(self) -> Scene:
        return self.lesson.scene(self.variant, self.step)

    def at(self, step: int) -> "Place":
        return Place(self.lesson, self.lesson.steps[step].variant or self.variant, step)

    def neighbour(self, direction: int) -> "Place | None":
        """The next or the previous step, if there is one."""
        if self.step is None or not 0 <= self.step + direction < len(self.lesson.steps):
            return None
        steps = self.lesson.steps
        if direction < 0 and steps[self.step].variant:  # which the step before did not have
            earlier = (step.variant for step in reversed(steps[: self.step]) if step.variant)
            return Place(self.lesson, next(earlier, ""), self.step - 1)
        return self.at(self.step + direction)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The work at one instant, for views to draw, for undo to keep and for a file to hold."""

    run: Run  # a copy that nothing changes
    ghosts: tuple[Ghost, ...] = ()
    comparison: Comparison | None = None
    entrant: int | None = None  # which of the comparison's runs is the selected one
    place: Place | None = None
    cursor: Cursor | None = None

    @property
    def moment(self) -> Moment:
        return self.run.moment

    @property
    def is_comparing(self) -> bool:
        """Whether running advances the comparison, and not the selected run alone."""
        return bool(
            self.comparison and self.entrant is not None and not self.comparison.is_finished
        )
