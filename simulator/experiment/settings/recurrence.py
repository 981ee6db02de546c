"""Sequences, and links that reach back in time."""

from dataclasses import dataclass

from simulator.engine.recurrence import LOOPS
from simulator.experiment.settings.data import is_in_time, shapes_data
from simulator.experiment.settings.declare import Effect, setting

USUAL_LOOPS = ("self", "hidden")


# fmt: off
@dataclass(frozen=True)
class RecurrenceSettings:
    length: int = setting(
        20, "Longest sequence", "Sequences have from half this many steps to this many.",
        Effect.RESAMPLE, "Data", low=1, high=10_000, usual=(5, 10, 20, 50, 200),
        shown=shapes_data("length"))
    lag: int = setting(
        3, "Recall after", "The answer is the input of this many steps before.",
        Effect.NEW_PROBLEM, "Data", low=0, high=1000, usual=(1, 2, 3, 5, 10),
        shown=shapes_data("lag"))
    loops: tuple[str, ...] = setting(
        (), "Recurrent links", "Links that carry a unit's value from the step before.",
        Effect.NEW_NETWORK, "Network", choices=LOOPS,
        shown=lambda moment: is_in_time(moment.data))
