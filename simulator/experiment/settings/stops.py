"""When training pauses by itself. None of these affects the weights at any update."""

from dataclasses import dataclass
from typing import Any

from simulator.experiment.settings.declare import Effect, setting

_GROUP = "Pause when"


def _classifies(moment: Any) -> bool:
    return bool(moment.data.classes)


# fmt: off
@dataclass(frozen=True)
class Stops:
    stop_epoch: int = setting(
        0, "Epoch reaches", "Pause at the end of this epoch.",
        Effect.PAUSE, _GROUP, low=1, high=10**12, words={0: "never"},
        usual=(10, 100, 1000, 10_000))
    stop_error: float = setting(
        0.0, "Error is below", "Pause when an epoch ends with the training error below this.",
        Effect.PAUSE, _GROUP, low=0, high=1e9, words={0.0: "never"}, usual=(0.1, 0.01, 0.001))
    stop_solved: bool = setting(
        False, "Every example is right", "Pause when an epoch ends at 100% training accuracy.",
        Effect.PAUSE, _GROUP, shown=_classifies)
    stop_mistake: bool = setting(
        False, "An example is misclassified", "Pause just before learning from a mistake.",
        Effect.PAUSE, _GROUP, shown=_classifies)
    stop_upturn: bool = setting(
        False, "Validation error turns up", "Pause when its minimum lies `patience` epochs back.",
        Effect.PAUSE, _GROUP, shown=lambda moment: moment.has_validation)
    early_stopping: bool = setting(
        False, "Early stopping",
        "Once the validation error (without one, the training error) stops falling, return to its"
        " minimum.",
        Effect.PAUSE, _GROUP)
    patience: int = setting(
        30, "Patience (epochs)", "How long to wait for a new minimum.",
        Effect.PAUSE, _GROUP, low=1, high=10**9, usual=(10, 30, 100, 1000))
