"""Image layers and hints."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simulator.data import digits
from simulator.engine.stack import Stage, read_stack
from simulator.experiment.settings.declare import Effect, setting

IMAGE_SETS: dict[str, str] = digits.LABELS
HINTS = "Hints"

_FIRST = "shared 3x3 stride 2 maps 2 pad 1"
LE_CUN = {
    "Net-1": (),
    "Net-2": ("full 12",),
    "Net-3": ("local 3x3 stride 2 pad 1", "local 5x5"),
    "Net-4": (_FIRST, "local 5x5"),
    "Net-5": (_FIRST, "shared 5x5 maps 4"),
}
PUBLISHED_ACCURACY = {"Net-1": 0.8, "Net-2": 0.87, "Net-3": 0.885, "Net-4": 0.94, "Net-5": 0.984}


def has_images(moment: Any) -> bool:
    return moment.data.picture is not None


# fmt: off
@dataclass(frozen=True)
class ImageSettings:
    layers: tuple[str, ...] = setting(
        (), "Layers",
        "Hidden layers over an image or a delay line, such as 'shared 3x3 stride 2 maps 4,"
        " average 2x2, local 3x3, full 12'. They take the place of `hidden`.",
        Effect.NEW_NETWORK, "", words={(): "none"})
    pixels: bool = setting(
        False, "Inputs are pixels", "Read each row of the table as a square image, row by row.",
        Effect.NEW_PROBLEM, "Data",
        shown=lambda moment: moment.data.origin is not None and moment.data.could_be_square)
    images: int = setting(
        1000, "Digits", "How many digits are drawn, validation ones included.",
        Effect.RESAMPLE, "Data", low=20, high=digits.MOST, usual=(100, 480, 1000, 2000, 4000),
        shown=lambda moment: moment.settings.data == digits.DIGITS)
    max_shift: int = setting(
        2, "Shift (pixels)", "How far an image can move, across and down, and keep its class.",
        Effect.RESAMPLE, HINTS, low=0, high=32, usual=(0, 1, 2, 3), shown=has_images)
    max_turn: float = setting(
        0.0, "Rotation (°)", "How far an image can turn either way and keep its class.",
        Effect.RESAMPLE, HINTS, low=0, high=180, usual=(0, 10, 20, 30), shown=has_images)
    max_scale: float = setting(
        0.0, "Scale (±)", "By what share an image can grow or shrink and keep its class.",
        Effect.RESAMPLE, HINTS, low=0, high=0.75, usual=(0, 0.1, 0.2, 0.3), shown=has_images)
    virtual: int = setting(
        0, "Virtual examples", "Moved copies of each training image that are trained on too.",
        Effect.RESAMPLE, HINTS, low=0, high=100, usual=(0, 1, 2, 4, 8), shown=has_images)
    canonical: bool = setting(
        False, "Canonical form",
        "Take shift, slant and size out of every image first, each if its limit above is not 0.",
        Effect.RESAMPLE, HINTS, shown=has_images)
    move_held_out: bool = setting(
        False, "Move held-out images", "Test the hints: move every validation and test image.",
        Effect.RESAMPLE, HINTS, shown=has_images)

    @cached_property
    def stack(self) -> tuple[Stage, ...]:
        return read_stack(self.layers)
