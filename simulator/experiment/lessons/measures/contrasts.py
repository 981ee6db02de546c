"""One run against another from the same seed. `against` holds the other's variant and settings."""

import math
from typing import Any

from simulator.data.dataset import VALIDATION
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial
from simulator.experiment.pauses import Reason


@measure
def epochs_to_goal(trial: Trial) -> float:
    """Infinite if the run ends without reaching its goal."""
    run, pause = trial.outcome()
    return run.moment.epochs if pause.reason in (Reason.ERROR, Reason.SOLVED) else math.inf


@measure
def speed_up(trial: Trial, against: dict[str, Any]) -> float:
    """How many times as many epochs the other run takes; at least, if it is cut short."""
    other, pause = trial.outcome(**against)
    return (
        math.nan if pause.reason is Reason.DIVERGED else other.moment.epochs / epochs_to_goal(trial)
    )


@measure
def validation_error_ratio(trial: Trial, against: dict[str, Any]) -> float:
    own, other = _validation_errors(trial, against)
    return own / other


@measure
def validation_error_saved(trial: Trial, against: dict[str, Any]) -> float:
    """A difference, so that its mean over seeds compares the two mean errors."""
    own, other = _validation_errors(trial, against)
    return other - own


def _validation_errors(trial: Trial, against: dict[str, Any]) -> tuple[float, float]:
    own, other = trial.trained().moment, trial.trained(**against).moment
    return own.score(VALIDATION).error, other.score(VALIDATION).error
