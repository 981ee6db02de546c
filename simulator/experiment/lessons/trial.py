"""The runs on which a claim is measured, for one seed."""

from copy import copy
from dataclasses import dataclass, field
from typing import Any

from simulator.experiment.lessons.model import Claim, Lesson, Scene
from simulator.experiment.lessons.staging import stage
from simulator.experiment.pauses import Pause
from simulator.experiment.run import Run


@dataclass(frozen=True)
class Trial:
    """In each method, `variant` and `changes` override the claim's own variant and settings."""

    lesson: Lesson
    claim: Claim
    seed: int
    finished: dict[str, tuple[Run, Pause]] = field(default_factory=dict)  # shared between claims

    def scene(self, variant: str = "", **changes: Any) -> Scene:
        settings = {**self.claim.settings, "seed": self.seed, **changes}
        return self.lesson.scene(variant or self.claim.variant).under(Scene(settings=settings))

    def start(self, variant: str = "", **changes: Any) -> Run:
        """A run at update 0."""
        run = stage(self.scene(variant, **changes))
        run.detail = 0  # nobody will scrub through it
        return run

    def outcome(self, variant: str = "", **changes: Any) -> tuple[Run, Pause]:
        """A run that has paused by the lesson's own rule, and why it did."""
        key = repr(self.scene(variant, **changes))
        if key not in self.finished:
            run = self.start(variant, **changes)
            self.finished[key] = run, run.train()
        run, pause = self.finished[key]
        return copy(run), pause

    def trained(self, variant: str = "", **changes: Any) -> Run:
        return self.outcome(variant, **changes)[0]
