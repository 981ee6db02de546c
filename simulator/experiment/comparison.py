"""Several runs from one starting point: a race of variants, many seeds, or a sweep of a setting."""

from __future__ import annotations

import math
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from simulator.errors import InputError
from simulator.experiment import changes, edits
from simulator.experiment.moment import Moment
from simulator.experiment.pauses import Pause, Reason
from simulator.experiment.run import Run
from simulator.experiment.settings import SPECS, TYPES, read_value, write_value

MAX_RUNS = 1000
_MEMORY = 24 * 2**20  # bytes for all the runs' checkpoints
_SPARSE = 1  # checkpoints cost interpreter time, which threads cannot share


@dataclass(frozen=True)
class Study:
    """What to compare. Every variant is run from each of `repeats` draws of the first weights."""

    epochs: int
    variants: dict[str, dict[str, Any]] = field(default_factory=dict)  # label: changed settings
    repeats: int = 1
    sweep: str = ""  # a numeric setting; then there is a variant for each of `values`
    values: tuple[float, ...] = ()

    def changes(self) -> dict[str, dict[str, Any]]:
        if not self.sweep:
            return self.variants or {"Present settings": {}}
        if self.sweep not in SPECS:
            raise InputError(f"There is no setting '{self.sweep}' to sweep.")
        values = [read_value(self.sweep, f"{value:.12g}") for value in self.values]
        if not values or TYPES[self.sweep] not in (int, float, tuple[int, ...]):
            raise InputError(f"A sweep needs numbers to try for {SPECS[self.sweep].title}.")
        return {write_value(self.sweep, value): {self.sweep: value} for value in values}


class Entrant(NamedTuple):
    label: str  # of its variant
    repeat: int
    run: Run  # never changed once it is here, so other threads may read it
    end: Pause | None = None


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_threads(), thread_name_prefix="comparison")


def _threads() -> int:
    cores = os.cpu_count() or 1
    return cores if cores <= 2 else cores - 1  # given cores to spare, one is left for the window


@dataclass(frozen=True, eq=False)
class Comparison:
    study: Study
    entrants: tuple[Entrant, ...]

    @classmethod
    def start(cls, run: Run, study: Study) -> Comparison:
        variants = study.changes()
        if not 1 <= len(variants) * study.repeats <= MAX_RUNS or study.epochs < 1:
            raise InputError(f"A comparison takes 1 to {MAX_RUNS:,} runs of at least one epoch.")
        base = replace(run, detail=_SPARSE if len(variants) * study.repeats > 8 else run.detail)
        base.apply(edits.reset)
        base.change(stop_mistake=False)  # it is for stepping, and would end every run at once
        entrants = []
        for repeat in range(study.repeats):
            for label, values in variants.items():
                entrant, draw = copy(base), changes.later_draw(base.moment, repeat)
                entrant.change(**{"draw": draw, **values, "stop_epoch": study.epochs})
                entrants.append(Entrant(label, repeat, entrant))
        return cls(study, tuple(entrants))

    @property
    def is_finished(self) -> bool:
        return all(entrant.end for entrant in self.entrants)

    @property
    def progress(self) -> float:
        shares = (1 if e.end else e.run.moment.epochs / self.study.epochs for e in self.entrants)
        return sum(shares) / len(self.entrants)

    @property
    def epochs(self) -> float:
        """How far the hindmost unfinished run has got."""
        running = (entrant.run.moment.epochs for entrant in self.entrants if not entrant.end)
        return min(running, default=self.study.epochs)

    def advanced(self, epoch: float = math.inf, seconds: float = math.inf) -> Comparison:
        """With the runs taken towards an epoch on all threads, for about so long.

        A sweep finishes run after run, so that it fills in; other runs keep abreast.
        """
        entrants, deadline = list(self.entrants), time.perf_counter() + seconds
        waiting = [i for i, entrant in enumerate(entrants) if not entrant.end]
        if not self.study.sweep:
            waiting.sort(key=lambda i: entrants[i].run.moment.epochs)
        queue, budget = iter(waiting), _MEMORY // len(entrants)

        def work(_: int) -> None:
            for i in queue:
                entrants[i] = _advanced(entrants[i], epoch, deadline, budget)
                if time.perf_counter() >= deadline:
                    return

        list(_pool().map(work, range(_threads())))
        return replace(self, entrants=tuple(entrants))


def _updates_until(moment: Moment, epoch: float) -> int:
    if math.isinf(epoch):
        return sys.maxsize
    whole, part = divmod(epoch, 1)
    return moment.updates_until(int(whole)) + int(part * moment.training_size / moment.batch_size)


def _advanced(entrant: Entrant, epoch: float, deadline: float, budget: int) -> Entrant:
    run, end = copy(entrant.run), None
    while end is None:
        due = _updates_until(run.moment, epoch)
        if due < 1:
            break
        pause = run.advance(due)
        end = pause if pause and pause.reason is not Reason.DECISION else None
        if time.perf_counter() >= deadline:
            break
    run.timeline = run.timeline.within(budget, sys.maxsize)
    return entrant._replace(run=run, end=end)
