"""Series in time."""

from dataclasses import dataclass
from typing import Any

from simulator.data.limits import MAX_WINDOW
from simulator.data.series import is_series
from simulator.experiment.settings.data import TABLE
from simulator.experiment.settings.declare import Effect, setting


def _forecasts(moment: Any) -> bool:
    return is_series(moment.data)


# fmt: off
@dataclass(frozen=True)
class SeriesSettings:
    window: int = setting(
        12, "Window", "How many earlier values each forecast is made from.",
        Effect.NEW_PROBLEM, "Data", low=1, high=MAX_WINDOW, usual=(1, 2, 4, 8, 12, 24, 48),
        shown=_forecasts)
    gap_markers: bool = setting(
        True, "−999 marks a gap",
        "In a series, read −99, −200, −999 or the like as a gap, if no other value is near it.",
        Effect.NEW_PROBLEM, "Data", rare=True,
        shown=lambda moment: _forecasts(moment) and moment.settings.data == TABLE)
