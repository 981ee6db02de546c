"""How a setting is declared. Forms, flags, validation and the saved file all derive from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeVar

Value = TypeVar("Value")


class Effect(Enum):
    """What changing a setting does to a run."""

    NEW_PROBLEM = auto()  # other data and a new network
    RESAMPLE = auto()  # other examples of the same problem; the weights are kept
    NEW_NETWORK = auto()
    NEW_WEIGHTS = auto()  # on the same links
    RESHAPE = auto()  # the network is altered in place
    RULE = auto()  # training goes on differently
    TUNING = auto()  # a growing or pruning procedure starts or ends
    PAUSE = auto()  # only where training pauses


@dataclass(frozen=True)
class Spec:
    title: str
    help: str  # one sentence
    effect: Effect
    group: str  # the panel it is in; none for a setting that has a control of its own
    low: float | None = None
    high: float | None = None
    choices: Mapping[Any, str] | None = None  # every allowed value, with its label
    usual: tuple[float, ...] = ()  # values to offer; others can be typed
    words: Mapping[Any, str] = field(default_factory=dict)  # special values, such as 0: "all"
    shown: Callable[[Any], bool] = lambda moment: True  # whether it applies to this Moment
    rare: bool = False  # folded away


def setting(
    default: Value, title: str, help: str, effect: Effect, group: str, **more: Any
) -> Value:
    return field(default=default, metadata={"spec": Spec(title, help, effect, group, **more)})
