"""Every setting, and the reading and checking of values for them."""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, get_origin

import msgspec

from simulator.engine.kernels.rules import DESCENT
from simulator.engine.method import Method
from simulator.errors import InputError
from simulator.experiment.settings.data import DataSettings
from simulator.experiment.settings.declare import Spec
from simulator.experiment.settings.images import ImageSettings
from simulator.experiment.settings.network import NetworkSettings
from simulator.experiment.settings.recurrence import RecurrenceSettings
from simulator.experiment.settings.series import SeriesSettings
from simulator.experiment.settings.stops import Stops
from simulator.experiment.settings.training import TrainingSettings
from simulator.experiment.settings.tuning import DNC, NONE, TuningSettings
from simulator.streams import Stream

MAX_HIDDEN_LAYERS = 200


@dataclass(frozen=True)
class Settings(
    TuningSettings,
    TrainingSettings,
    ImageSettings,
    RecurrenceSettings,
    NetworkSettings,
    SeriesSettings,
    DataSettings,
):
    """All that decides the weights. When to pause is in `Stops`."""

    @cached_property
    def method(self) -> Method:
        # Saved runs replay from this, and raw bits are all that NumPy promises never to change.
        key = Stream.ORDER.generator(self.seed, self.draw).bit_generator.random_raw() // 4 + 1
        shared = {f.name: getattr(self, f.name) for f in fields(Method) if f.name in SPECS}
        return Method(**shared, shuffle_key=key if self.shuffle else 0)

    def check(self) -> None:
        """The limits that involve more than one number."""
        kind = self.method.kind
        if kind.kernel == DESCENT and self.rate * self.decay >= 2:
            raise InputError(
                f"The learning rate times the decay is {self.rate * self.decay:g}. At 2 or more,"
                " decay throws each weight past zero and further out than it was. Lower either."
            )
        if max(len(self.hidden), len(self.layers)) > MAX_HIDDEN_LAYERS:
            raise InputError(f"A network can have {MAX_HIDDEN_LAYERS} hidden layers at most.")
        if self.stack and self.grow != NONE:
            raise InputError("Growing builds layers of its own. Leave out `layers` or `grow`.")
        if self.loops and self.stack:
            raise InputError("Recurrent links need full layers. Leave out `layers` or `loops`.")
        if self.loops and self.grow not in (NONE, DNC):
            raise InputError("A cascade has no recurrent links. Grow by node creation (dnc).")
        if not self.activation:
            raise InputError("Name at least one activation.")


_FIELDS = {field.name: field for kind in (Settings, Stops) for field in fields(kind)}
SPECS: dict[str, Spec] = {key: field.metadata["spec"] for key, field in _FIELDS.items()}
TYPES: dict[str, Any] = {key: field.type for key, field in _FIELDS.items()}
_SWITCHES = {"on": "true", "yes": "true", "off": "false", "no": "false"}


def read_value(key: str, given: Any) -> Any:
    """A checked value for a setting, from text as people type it or from a Python value."""
    if key not in SPECS:
        near = difflib.get_close_matches(key, SPECS, n=1)
        raise InputError(f"There is no setting '{key}'." + "".join(f" Try '{n}'." for n in near))
    spec, many = SPECS[key], get_origin(TYPES[key]) is tuple
    for special, word in spec.words.items():
        if str(given).strip().lower() == word:
            return special
    try:
        value = msgspec.convert(_tidied(given, TYPES[key]), TYPES[key], strict=False)
    except msgspec.ValidationError:
        raise InputError(f"{spec.title} ({key}) must be {_wanted(key)}, not '{given}'.") from None
    if value not in spec.words and not all(
        _fits(spec, item) for item in (value if many else [value])
    ):
        raise InputError(f"{spec.title} ({key}) must be {_wanted(key)}, not '{given}'.")
    return value


def read_values(given: Mapping[str, Any]) -> dict[str, Any]:
    return {key: read_value(key, value) for key, value in given.items()}


def write_value(key: str, value: Any) -> str:
    """The text that `read_value` reads back."""
    if value in SPECS[key].words:
        return SPECS[key].words[value]
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _tidied(given: Any, kind: Any) -> Any:
    given = given.tolist() if hasattr(given, "tolist") else given
    if get_origin(kind) is tuple:
        if isinstance(given, str):
            given = [item.strip() for item in given.split(",") if item.strip()]
        items = given if isinstance(given, list | tuple) else [given]
        return [str(item) for item in items] if kind == tuple[str, ...] else items
    if not isinstance(given, str):
        return given
    if kind is float:
        try:
            return read_number(given)
        except InputError:
            return given
    return _SWITCHES.get(given.lower(), given) if kind is bool else given.strip()


def read_number(text: str) -> float:
    """As typed into a field, so with a true minus sign or a decimal comma too."""
    try:
        number = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"'{text}' is not a number.")
    return number


def _fits(spec: Spec, item: Any) -> bool:
    if spec.choices is not None:
        return item in spec.choices
    return spec.low is None or spec.high is None or spec.low <= item <= spec.high


def _wanted(key: str) -> str:
    spec, kind = SPECS[key], TYPES[key]
    if spec.choices is not None:
        return "one of " + ", ".join(map(str, spec.choices))
    if spec.low is None:
        return "on or off" if kind is bool else "a list of names"
    noun = "a number" if kind is float else "a whole number" if kind is int else "whole numbers"
    words = "".join(f", or {word}" for word in spec.words.values())
    return f"{noun} from {spec.low:g} to {spec.high:,.12g}{words}"
