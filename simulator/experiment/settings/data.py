"""Which examples to learn from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simulator.data.bundled import BUNDLED
from simulator.data.dataset import START, Dataset
from simulator.data.derived import DERIVED
from simulator.data.generators import GENERATORS
from simulator.data.reproduction import reproduces
from simulator.data.sequences import LANGUAGES
from simulator.data.series import is_series
from simulator.data.signals import SIGNALS, SINES
from simulator.experiment.settings.declare import Effect, setting
from simulator.experiment.settings.images import IMAGE_SETS

TABLE, TYPED = "table", "typed"
ENCODE, FORECAST = "encode", "forecast"

DATA_SETS = {
    **{key: generator.label for key, generator in GENERATORS.items()},
    **{key: bundled.label for key, bundled in BUNDLED.items()},
    **IMAGE_SETS,
    **SIGNALS,
    **{key: language.label for key, language in LANGUAGES.items()},
    TYPED: "Typed examples",
    TABLE: "Your table",
}


def shapes_data(name: str) -> Callable[[Any], bool]:
    def shown(moment: Any) -> bool:
        key = moment.settings.data
        if key == TYPED:
            return name in ("inputs", "outputs")
        if key == SINES:
            return name in ("points", "noise", "validation")
        source = GENERATORS.get(key) or LANGUAGES.get(key)
        return name in source.uses if source else name == "validation"

    return shown


def is_in_time(data: Dataset) -> bool:
    """Whether its rows are steps, one after another."""
    return is_series(data) or (data.origin is None and data.axes[-1] == START)


def takes_derived(data: Dataset) -> bool:
    return len(data.axes) <= 2 and not (reproduces(data) or is_in_time(data))


# fmt: off
@dataclass(frozen=True)
class DataSettings:
    data: str = setting(
        "circles", "Data set", "The problem that the network learns.",
        Effect.NEW_PROBLEM, "Data", choices=DATA_SETS)
    points: int = setting(
        300, "Points", "How many examples are drawn, validation ones included.",
        Effect.RESAMPLE, "Data", low=4, high=1_000_000, shown=shapes_data("points"),
        usual=(20, 50, 100, 200, 300, 500, 1000, 5000))
    noise: float = setting(
        0.1, "Noise", "The standard deviation of the noise on each point or target.",
        Effect.RESAMPLE, "Data", low=0, high=10, shown=shapes_data("noise"),
        usual=(0, 0.05, 0.1, 0.2, 0.3, 0.5))
    validation: float = setting(
        0.3, "Validation share", "The fraction of the examples that is never trained on.",
        Effect.RESAMPLE, "Data", low=0, high=0.99, shown=shapes_data("validation"),
        usual=(0, 0.1, 0.2, 0.3, 0.5, 0.8))
    classes: int = setting(
        2, "Classes", "How many blobs there are, each a class.",
        Effect.NEW_PROBLEM, "Data", low=2, high=8, shown=shapes_data("classes"))
    bits: int = setting(
        3, "Bits", "How many inputs, each −1 or +1; the target says if an odd number are +1.",
        Effect.NEW_PROBLEM, "Data", low=2, high=12, shown=shapes_data("bits"))
    drift: float = setting(
        1.0, "Turn per epoch (°)", "How far the boundary turns before each epoch's fresh examples.",
        Effect.RULE, "Data", low=0, high=180, shown=shapes_data("drift"), usual=(0, 0.5, 1, 2, 5))
    inputs: int = setting(
        2, "Inputs", "How many inputs each typed example has.",
        Effect.NEW_PROBLEM, "Data", low=1, high=16, shown=shapes_data("inputs"))
    outputs: int = setting(
        1, "Outputs", "How many targets each typed example has.",
        Effect.NEW_PROBLEM, "Data", low=1, high=16, shown=shapes_data("outputs"))
    derived: tuple[str, ...] = setting(
        (), "Derived inputs", "Functions of the point, which let a boundary bend.",
        Effect.RESHAPE, "Data", choices={key: derived.label for key, derived in DERIVED.items()},
        shown=lambda moment: takes_derived(moment.data))
    seed: int = setting(
        0, "Seed", "Decides the data, the split, the first weights and the order of examples.",
        Effect.NEW_PROBLEM, "Data", low=0, high=2**31 - 1, rare=True)
    target: tuple[str, ...] = setting(
        (), "Target columns", "The columns to predict; by default the last.",
        Effect.NEW_PROBLEM, "")
    ignore: tuple[str, ...] = setting(
        (), "Ignored columns", "Columns that are neither inputs nor targets.",
        Effect.NEW_PROBLEM, "")
    categorical: tuple[str, ...] = setting(
        (), "Categorical columns", "Columns whose numbers name categories.",
        Effect.NEW_PROBLEM, "")
    keep: tuple[str, ...] = setting(
        (), "Kept columns", "Inputs that only look like row ids, or whose past helps a forecast.",
        Effect.NEW_PROBLEM, "")
    task: str = setting(
        "auto", "Task", "Give a class or a quantity, reproduce the inputs, or forecast the target.",
        Effect.NEW_PROBLEM, "Data",
        choices={"auto": "From the target", "classify": "Classify", "regress": "Regress",
                 ENCODE: "Encode", FORECAST: "Forecast"},
        shown=lambda moment: moment.settings.data == TABLE or moment.settings.task == ENCODE)
