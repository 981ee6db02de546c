"""How much a lesson may hold, since it may come from anybody."""

from collections.abc import Sized

from simulator.errors import InputError

LINE, PARAGRAPH, TEXT = 120, 600, 4000  # characters in a title, a summary and a step's text
STEPS = 200
LIST = 100  # variants, sources, views and the like
EPOCHS = 100_000  # to train before a scene opens
TEXT_FILE = 2**20  # bytes
CAPTURES = 128 * 2**20  # bytes, of all the captured steps together


def at_most(most: int, unit: str, **parts: Sized | None) -> None:
    for name, part in parts.items():
        if part is not None and len(part) > most:
            raise InputError(f"'{name}' has {len(part):,} {unit}, and may have {most:,} at most")


def within(low: float, high: float, **numbers: float | None) -> None:
    for name, number in numbers.items():
        if number is not None and not low <= number <= high:
            raise InputError(f"'{name}' must be from {low:,.12g} to {high:,.12g}")
