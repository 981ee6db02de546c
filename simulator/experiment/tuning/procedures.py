"""Growing and pruning procedures, as a run sees them."""

from typing import NamedTuple

from simulator.arrays import Floats
from simulator.experiment.moment import Moment


class Decision(NamedTuple):
    moment: Moment
    label: str
    finished: bool = False


def begin(moment: Moment) -> Moment:
    """With the procedure that the settings ask for, if any, ready to start."""
    return moment


def advance(moment: Moment, updates: int, until_mistake: bool = False) -> tuple[Moment, Floats]:
    """At least one and at most `updates` updates later. A pure function: replay depends on it."""
    return moment.trained(updates, until_mistake)


def first_due(moment: Moment, log: Floats) -> int | None:
    """The first row of the log of `advance(moment, …)` after which a decision is due."""
    return None


def decide(moment: Moment) -> Decision | None:
    """The decision that is due now, if one is."""
    return None


def is_active(moment: Moment) -> bool:
    """Whether a procedure is under way. It ends by its own rule, so early stopping waits."""
    return False


def backpropagates(moment: Moment) -> bool:
    """Whether the next update is one of the network's own weights."""
    return True
