"""The table of measures."""

from collections.abc import Callable
from typing import TypeVar

Measure = Callable[..., float]  # takes a Trial, then the claim's options by name
SomeMeasure = TypeVar("SomeMeasure", bound=Measure)

MEASURES: dict[str, Measure] = {}


def measure(function: SomeMeasure) -> SomeMeasure:
    """Offer a function to claims under its own name, with hyphens for underscores."""
    name = function.__name__.replace("_", "-")
    if name in MEASURES:
        raise ValueError(f"There are two measures named '{name}'.")
    MEASURES[name] = function
    return function
