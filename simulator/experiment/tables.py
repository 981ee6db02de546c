"""Settings that suit a table that nobody has tuned anything for."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from itertools import pairwise
from typing import Any, NamedTuple

from simulator.data.dataset import TEST, Dataset
from simulator.data.reproduction import reproduces
from simulator.data.roles import assign_roles
from simulator.data.series import is_series
from simulator.data.table import NUMBER, Table, Tables
from simulator.engine.kernels.rules import ADAM, DESCENT
from simulator.engine.method import RULES
from simulator.experiment.settings import Settings, Stops, read_values
from simulator.experiment.settings.data import ENCODE, FORECAST
from simulator.experiment.settings.tuning import NONE
from simulator.experiment.short_series import for_short_series

COLUMN_SETTINGS = ("target", "ignore", "categorical", "keep")

_FEWEST_TO_SPLIT = 40  # rows; a smaller table, such as a truth table, is trained on whole
_VALIDATION_ROWS = 25  # sought, while that is between a tenth and a fifth of the table
_BATCH = 32
_PATIENCE_UPDATES = 800
_MOST_UPDATES = 100_000
_NEWTON_WORK, _NEWTON_WEIGHTS = 2e8, 1000  # an epoch's multiplications, and the Hessian's side


class _Shape(NamedTuple):
    rows: int
    inputs: int  # once categories are one-hot
    classifies: bool
    encodes: bool = False


def table_defaults(tables: Tables, given: Mapping[str, Any]) -> dict[str, Any]:
    """Settings for a table: those given, and others chosen to go with them."""
    chosen = read_values(given)
    chosen = {"task": "auto", **dict.fromkeys(COLUMN_SETTINGS, ()), "derived": (), **chosen}
    if "window" in given and "task" not in given:
        chosen["task"] = FORECAST
    shape = _shape(tables.table, chosen)
    suited = _for_regression(shape, chosen) | for_short_series(chosen, tables)
    return _defaults(shape, suited | chosen)


def data_set_defaults(data: Dataset, given: Mapping[str, Any]) -> dict[str, Any]:
    """The same for a built-in series or data to encode. The usual settings suit the rest."""
    if not (reproduces(data) or is_series(data)):
        return dict(given)
    rows = int((data.membership != TEST).sum())
    shape, chosen = _Shape(rows, len(data.axes), False, reproduces(data)), read_values(given)
    return _defaults(shape, for_short_series(chosen) | chosen)


def _defaults(shape: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    if tunes(chosen):
        chosen = _for_tuning(chosen) | chosen
    elif shape.encodes:
        chosen = _for_encoding(shape, chosen) | chosen
    for choose in (_split, _rule, _network, _batch, _steps, _stops):  # each reads those before it
        chosen = choose(shape, chosen) | chosen
    return chosen


def tunes(given: Mapping[str, Any]) -> bool:
    """Whether settings ask for a growing or pruning procedure."""
    return any(given.get(key, NONE) != NONE for key in ("grow", "prune"))


def implied_by_rule(given: Mapping[str, Any]) -> dict[str, Any]:
    """The perceptron rule and LMS train one layer, so they get no other."""
    return {"hidden": ()} if "rule" in given and RULES[given["rule"]].output else {}


def _shape(table: Table, chosen: dict[str, Any]) -> _Shape:
    roles = assign_roles(table, **{key: chosen[key] for key in (*COLUMN_SETTINGS, "task")})
    inputs = sum(len(column.labels) or 1 for column in roles.inputs)
    if chosen["task"] == ENCODE:
        return _Shape(table.rows, inputs, classifies=False, encodes=True)
    target = roles.targets[0]
    inputs *= chosen.get("window", Settings.window) if chosen["task"] == FORECAST else 1
    return _Shape(table.rows - target.missing, inputs, target.kind != NUMBER)


def _for_tuning(chosen: dict[str, Any]) -> dict[str, Any]:
    """A procedure ends by itself, and brings its own rule unless one is asked for."""
    asked = chosen.keys() & {"rule", "rate", "momentum", "batch"}
    rule = {"choose_rule": False} if asked else {"rule": "sgd"}
    return {"hidden": (8,), "activation": ("tanh",), **rule, **asdict(Stops())}


def _for_regression(shape: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    """A number gains from a wider, slower and sparser network, which a class does not."""
    regresses = not (shape.classifies or shape.encodes or chosen["task"] == FORECAST)
    is_usual = not (chosen.keys() & {"rule", "momentum", "batch", "hidden"} or tunes(chosen))
    if not (regresses and is_usual and shape.rows >= _FEWEST_TO_SPLIT):
        return {}
    sparse = {} if "decay" in chosen else {"l1": _rounded(_decay(shape) / 10)}
    patience = _within(2 * _PATIENCE_UPDATES * _BATCH / shape.rows, 10, 300)
    return {"hidden": (100,), "rate": 0.002, "patience": patience, **sparse}


def _for_encoding(shape: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    """The code layer is linear. If all are, it is PCA that is wanted, of every row and exactly."""
    hidden = chosen.get("hidden", (2 if shape.inputs > 2 else 1,))
    code = len(hidden) - hidden[::-1].index(min(hidden)) - 1 if hidden else 0
    usual = tuple("linear" if layer == code else "tanh" for layer in range(len(hidden) or 1))
    network = {"hidden": hidden, "activation": usual, "decay": 0.0} | implied_by_rule(chosen)
    if set(chosen.get("activation", usual)) != {"linear"}:
        return network
    if chosen.keys() & {"rule", "momentum", "batch"}:
        return network | {"validation": 0.0}
    weights = sum((n + 1) * m for n, m in pairwise((shape.inputs, *hidden, shape.inputs)))
    affordable = shape.rows * shape.inputs * weights**2 <= _NEWTON_WORK
    if affordable and "rate" not in chosen and weights <= _NEWTON_WEIGHTS:
        # Close eigenvalues make a saddle, which takes hundreds of epochs to leave.
        return network | {"validation": 0.0, "rule": "newton", "patience": 500, "stop_epoch": 3000}
    adam = {"batch": 0, "rate": 0.02, "patience": 1000, "stop_epoch": 20_000}
    return network | {"validation": 0.0} | adam


def _split(shape: _Shape, _: dict[str, Any]) -> dict[str, Any]:
    share = round(min(max(_VALIDATION_ROWS / shape.rows, 0.1), 0.2), 2)
    return {"validation": share if shape.rows >= _FEWEST_TO_SPLIT else 0.0}


def _rule(_: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    """Adam has no momentum to set, so asking for one asks for gradient descent."""
    return {"rule": "sgd" if "momentum" in chosen else "adam", "momentum": 0.0, "output": "auto"}


def _network(shape: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    """Whole-batch rules need a smooth error and few weights. A tiny table needs no more."""
    small = "batch" not in RULES[chosen["rule"]].uses or shape.rows < _FEWEST_TO_SPLIT
    hidden = (8,) if small else (64,) if shape.inputs <= 64 else (128,)
    activation = ("tanh",) if small else ("relu",)
    return {"hidden": hidden, "activation": activation} | implied_by_rule(chosen)


def _batch(_: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    if RULES[chosen["rule"]].output:
        return {"batch": 1}
    return {"batch": 0 if chosen["rule"] == "adaptive" else _BATCH}


def _steps(shape: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    """Gradient descent stays plain: it has no decay unless it is asked for."""
    kind, tiny = RULES[chosen["rule"]], shape.rows < _FEWEST_TO_SPLIT
    batch = _batch_size(shape, chosen)
    if kind.kernel == DESCENT:
        return {"rate": _rounded(_descent_rate(shape, chosen, batch)), "decay": 0.0}
    decay = 0.0 if tiny or not chosen["hidden"] else _decay(shape)
    if kind.kernel != ADAM:
        return {"rate": kind.rate, "decay": decay}
    rate = kind.rate * (5 if tiny or not chosen["hidden"] else 1)
    return {
        "rate": _rounded(rate * math.sqrt(min(batch / min(_BATCH, shape.rows), 4))),
        "decay": decay,
    }


def _decay(shape: _Shape) -> float:
    return _rounded(min(3 / shape.rows, 0.003))


def _descent_rate(shape: _Shape, chosen: dict[str, Any], batch: int) -> float:
    if chosen["rule"] == "perceptron":
        return RULES["perceptron"].rate
    # Squared error curves by about the number of inputs and hidden units at most, and descent
    # diverges at a rate of 2 / curvature. Cross-entropy is flatter, and its slope is bounded.
    curvature = 1 + shape.inputs + sum(chosen["hidden"]) / 4
    bounded = shape.classifies and chosen["rule"] != "lms"
    calm = math.sqrt(min(batch / min(_BATCH, shape.rows), 1) * (1 - chosen["momentum"]))
    return min(0.3 if bounded else 0.1, (4 if bounded else 0.5) / curvature) * calm


def _stops(shape: _Shape, chosen: dict[str, Any]) -> dict[str, Any]:
    batch = max(_batch_size(shape, chosen), _BATCH)  # smaller ones get less far in each update
    newton = chosen["rule"] == "newton"
    patience = _within(_PATIENCE_UPDATES * batch / shape.rows, 10, 300)
    last_epoch = _within(_MOST_UPDATES * batch / shape.rows, 100, 5000)
    patience, last_epoch = (10, 200) if newton else (patience, last_epoch)
    return {"early_stopping": True, "patience": patience, "stop_epoch": last_epoch}


def _within(value: float, low: int, high: int) -> int:
    return min(max(round(value), low), high)


def _batch_size(shape: _Shape, chosen: dict[str, Any]) -> int:
    return Settings(rule=chosen["rule"], batch=chosen["batch"]).method.batch_size(shape.rows)


def _rounded(value: float) -> float:
    """To one digit, as a person would have typed it."""
    return float(f"{value:.1g}")
