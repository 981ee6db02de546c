"""Ready-made comparisons, and the reading of those that people type."""

import re
from typing import Any

import numpy as np

from simulator.errors import InputError
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.sampling import cost_of, spread
from simulator.experiment.settings import SPECS, TYPES, read_number, read_value, write_value
from simulator.experiment.settings.declare import Effect

Variants = dict[str, dict[str, Any]]

RULE_VARIANTS: Variants = {
    "Plain": {"rule": "sgd", "momentum": 0.0},
    "Momentum": {"rule": "sgd", "momentum": 0.9},
    "Adaptive": {"rule": "adaptive", "momentum": 0.0},
    "Adam": {"rule": "adam"},
    "Quickprop": {"rule": "quickprop"},
    "Newton": {"rule": "newton"},
}
MOST_VALUES = 200
_SWEPT = {"hidden": "1 2 3 4 6 8 12 16 24"}
_RACED = {"hidden": "2 4 8 8,8", "batch": "1 10 all", "rate": "0.003 0.03 0.3"}
_NOT_VARIED = {"data", "rule", "task", "draw", "inputs", "outputs", "derived"}
_QUICK_NEWTON = 300  # weights
_WORK = 3e9  # links used by one run of the usual length; a second or two


def variable_settings(moment: Moment, numeric: bool) -> dict[str, str]:
    """Those that matter to this experiment, with their titles."""
    kinds = (int, float, tuple[int, ...])
    return {
        key: spec.title
        for key, spec in SPECS.items()
        if spec.effect is not Effect.PAUSE
        and key not in _NOT_VARIED
        and (spec.group or spec.choices)
        and spec.shown(moment)
        and (TYPES[key] in kinds or not numeric)
    }


def usual_rules(moment: Moment) -> list[str]:
    last = "Newton" if len(moment.network.weights) <= _QUICK_NEWTON else "Adam"
    return ["Plain", "Momentum", "Adaptive", last]


def usual_epochs(run: Run) -> int:
    moment = run.moment
    affordable = _WORK / (cost_of(moment.structure) * moment.training_size)
    wanted = 2000 if moment.batch_size == moment.training_size else 200
    return run.stops.stop_epoch or int(float(f"{np.clip(affordable, 2, wanted):.1g}"))


def usual_values(moment: Moment, key: str, sweep: bool) -> str:
    """Some values of a setting, as they would be typed."""
    spec, present = SPECS[key], getattr(moment.settings, key)
    if key in (ready := _SWEPT if sweep else _RACED):
        return ready[key]
    if key == "output":  # not every one suits every task
        usual = "softmax" if len(moment.data.classes) > 2 else "sigmoid"
        return f"{usual} " * bool(moment.data.classes) + "linear tanh"
    if TYPES[key] is bool:
        return "off on"
    if spec.choices:
        return " ".join([choice for choice in spec.choices if choice != "auto"][:4])
    values = spec.usual or [v for v in range(present, present + 4) if v <= (spec.high or v)]
    chosen = spread(np.arange(len(values)), 10 if sweep else 4)
    return " ".join(f"{values[i]:.12g}" for i in chosen)


def _words(text: str) -> list[str]:
    """A comma with a space after it divides values. Without, it is part of one, as in 8,8."""
    words = [word for word in re.split(r",?[\s;]+", text.strip().removesuffix(",")) if word]
    if not 1 <= len(words) <= MOST_VALUES:
        raise InputError(f"Type 1 to {MOST_VALUES} values, with spaces between them.")
    return words


def read_variants(key: str, text: str) -> Variants:
    """A variant for each of some values of one setting."""
    spec, variants = SPECS[key], {}
    for word in _words(text):
        value = read_value(key, word)
        name = (spec.choices or {}).get(
            word
        ) or f"{key.replace('_', ' ').capitalize()} {write_value(key, value)}"
        variants[name] = {key: value}
    return variants


def read_mixtures(text: str) -> Variants:
    """A variant on each line, such as `Fast: rate=0.3 momentum=0.9`. The name can be left out."""
    variants = {}
    for line in filter(None, map(str.strip, text.splitlines())):
        name, _, settings = line.rpartition(":")
        pairs = [word.partition("=") for word in _words(re.sub(r"\s*=\s*", "=", settings))]
        if not all(equals for _, equals, _ in pairs):
            raise InputError(f"Write each setting as key=value, such as rate=0.1, not '{line}'.")
        name = name.strip() or settings.strip()
        if name in variants:
            raise InputError(f"Two variants are called '{name}'. Rename one.")
        variants[name] = {key: read_value(key, value) for key, _, value in pairs}
    return variants


def read_sweep(key: str, text: str) -> tuple[float, ...]:
    """Numbers, and ranges of whole numbers such as 1-10."""
    values: list[float] = []
    specials = {word: value for value, word in SPECS[key].words.items() if value != ()}
    for word in _words(re.sub(r"\s+to\s+", "-", text)):
        if ends := re.fullmatch(r"(\d{1,12})(?:-|–|\.\.)(\d{1,12})", word):
            low, high = sorted(map(int, ends.groups()))
            values += range(low, min(high, low + MOST_VALUES) + 1)
        elif "," in word and TYPES[key] is not float:
            raise InputError(f"A sweep takes single numbers with spaces between, not '{word}'.")
        else:
            values.append(specials[word] if word in specials else read_number(word))
    if not 2 <= len(set(values)) <= MOST_VALUES:
        raise InputError(f"A sweep needs 2 to {MOST_VALUES} different values.")
    return tuple(sorted(set(values), key=lambda value: (value in specials.values(), value)))
