"""The training settings that a procedure brings, where the present ones would not do."""

from dataclasses import replace
from typing import Any

from simulator.experiment import edits
from simulator.experiment.moment import Moment
from simulator.experiment.settings import Settings
from simulator.experiment.settings.tuning import DNC
from simulator.experiment.tuning.state import GROWING

_NEWTON: dict[str, Any] = {"rule": "newton", "rate": Settings.rate, "batch": 0}
_ADAM: dict[str, Any] = {"rule": "adam", "rate": 0.005, "batch": 32}
_NEWTON_WORK = 3e8  # multiplications in an update; some 20 ms
_TYPICAL_UNITS = 12
# Firmest first. They are numbers that nobody types, which tells them from a user's own choice.
DECAYS = (2.6e-2, 2.6e-3, 2.6e-4, 2.6e-5, 2.6e-6)


def with_recipe(moment: Moment, stage: str) -> Moment:
    settings = moment.settings
    values = _learning_units(settings) if stage == GROWING else {}
    if settings.method.kind.output or (settings.choose_rule and _is_replaceable(settings)):
        values |= _NEWTON if _newton_work(moment, stage) <= _NEWTON_WORK else _ADAM
        values |= {"momentum": 0.0, "sum_gradients": False}
        if settings.decay in (0, *DECAYS):
            values["decay"] = _first_decay(moment, stage)
    if not values:
        return moment
    moment = replace(moment, settings=replace(settings, **values))
    # A whole-batch rule must not meet the tail of an epoch, so this one starts over.
    clock = moment.clock._replace(position=0)
    moment = replace(moment, learner=replace(moment.learner, clock=clock, order=None))
    return moment.with_network(edits.with_present_units(moment, moment.network))


def _first_decay(moment: Moment, stage: str) -> float:
    fresh = stage != GROWING and moment.update == 0
    return DECAYS[2] if fresh and moment.data.classes else last_decay(moment)


def last_decay(moment: Moment) -> float:
    """A little keeps a classifier from growing too sure, but blurs what it must learn exactly."""
    return DECAYS[2 if moment.has_validation and moment.data.classes else -1]


def chooses_decay(settings: Settings) -> bool:
    return settings.choose_rule and settings.decay in DECAYS


def with_decay(moment: Moment, decay: float) -> Moment:
    return replace(moment, settings=replace(moment.settings, decay=decay))


def _is_replaceable(settings: Settings) -> bool:
    """Plain descent crawls, which looks like a plateau. Another procedure's recipe may go too."""
    return (settings.rule == "sgd" and settings.momentum == 0) or any(
        all(getattr(settings, key) == value for key, value in recipe.items())
        for recipe in (_NEWTON, _ADAM)
    )


def _learning_units(settings: Settings) -> dict[str, Any]:
    """A threshold has no slope to learn by, and a linear unit adds nothing to a cascade."""
    useless = ("threshold",) if settings.grow == DNC else ("threshold", "linear")
    values: dict[str, Any] = {"output": "auto"} if settings.output == "threshold" else {}
    if set(settings.activation) & set(useless):
        values["activation"] = tuple("tanh" if a in useless else a for a in settings.activation)
    return values


def _newton_work(moment: Moment, stage: str) -> float:
    sizes, weights = moment.structure.sizes, len(moment.network.weights)
    if stage == GROWING:
        weights += _TYPICAL_UNITS * (sum(sizes) + _TYPICAL_UNITS // 2)
    return (moment.training_size * sizes[-1] + weights) * float(weights) ** 2
