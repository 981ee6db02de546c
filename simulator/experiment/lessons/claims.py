"""Testing what a lesson promises, on real runs from many seeds."""

import os
import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from simulator.errors import InputError
from simulator.experiment.lessons.measures import MEASURES
from simulator.experiment.lessons.model import Claim, Lesson
from simulator.experiment.lessons.trial import Trial
from simulator.experiment.pauses import Pause
from simulator.experiment.run import Run
from simulator.experiment.settings import Settings

OTHER_SEEDS = 20
MISSES_ALLOWED = 2


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    own: float  # measured on the lesson's own seed
    others: tuple[float, ...]

    @property
    def passes(self) -> int:
        """On how many of the other seeds the claim holds."""
        return sum(satisfies(self.claim, value) for value in self.others)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.others or [self.own])

    @property
    def holds(self) -> bool:
        """The class sees the lesson's own seed, so that one may never be the exception."""
        if self.claim.over == "mean":
            usually = satisfies(self.claim, self.mean)
        else:
            usually = len(self.others) - self.passes <= MISSES_ALLOWED
        return usually and satisfies(self.claim, self.own)


def satisfies(claim: Claim, value: float) -> bool:
    """NaN satisfies nothing."""
    above = claim.at_least is None or value >= claim.at_least
    return above and (claim.at_most is None or value <= claim.at_most)


def check(lesson: Lesson, other_seeds: int = OTHER_SEEDS) -> list[Verdict]:
    """A verdict for each claim, from the lesson's own seed and those that follow it."""
    for claim in lesson.claims:
        _require_testable(claim)
    own_seed = lesson.settings.get("seed", Settings.seed)
    seeds = range(own_seed, own_seed + 1 + other_seeds)
    with ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="claims") as pool:
        own, *others = pool.map(partial(measured, lesson), seeds)
    return [
        Verdict(claim, own[number], tuple(values[number] for values in others))
        for number, claim in enumerate(lesson.claims)
    ]


def measured(lesson: Lesson, seed: int) -> list[float]:
    """Each claim's measure on one seed. Claims about the same run share it."""
    finished: dict[str, tuple[Run, Pause]] = {}
    return [
        float(MEASURES[claim.measure](Trial(lesson, claim, seed, finished), **claim.options))
        for claim in lesson.claims
    ]


def _require_testable(claim: Claim) -> None:
    if claim.measure not in MEASURES:
        known = ", ".join(sorted(MEASURES))
        raise InputError(f"There is no measure '{claim.measure}'. There are: {known}.")
    if claim.at_least is None and claim.at_most is None:
        raise InputError(f"The claim '{claim.text}' needs at_least or at_most.")
