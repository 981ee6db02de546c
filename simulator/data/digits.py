"""The bundled handwritten digits, 16×16 with background 0 and ink up to 1."""

from functools import cache

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TEST, Axis, Dataset, class_targets
from simulator.data.picture import Picture
from simulator.data.split import split
from simulator.locations import RESOURCES
from simulator.streams import Stream

DIGITS, ZIP_CODES = "digits", "zip-codes"
LABELS = {DIGITS: "Digits", ZIP_CODES: "Digits, after Le Cun"}
MOST = 4000
_UNSEEN = 1000
_LEVELS = 15
_PICTURE = Picture(16)
_DRAWINGS, _SHIFTS = 120, np.array([-2.0, -1.0, 0.0, 1.0])


def varied_digits(count: int, validation: float, seed: int) -> Dataset:
    """`count` digits to train and validate on, and a thousand others to test on."""
    pixels, labels = _dealt(seed)
    seen, unseen = (pixels[:count], labels[:count]), (pixels[-_UNSEEN:], labels[-_UNSEEN:])
    return _dataset(DIGITS, seen, unseen, validation, seed)


def zip_codes(validation: float, seed: int) -> Dataset:
    """Le Cun's protocol: 12 drawings of each digit in 4 places, split without regard to drawing.

    The test digits are other drawings, each in one of those places.
    """
    pixels, labels = _dealt(seed)
    copies = np.repeat(np.arange(_DRAWINGS), len(_SHIFTS))
    others = np.arange(len(labels))[-_UNSEEN:]
    shifts = np.resize(_SHIFTS, len(copies)), np.resize(np.repeat(_SHIFTS, 10), len(others))
    seen, unseen = (
        (_shifted(pixels[rows], across), labels[rows])
        for rows, across in zip((copies, others), shifts, strict=True)
    )
    return _dataset(ZIP_CODES, seen, unseen, validation, seed)


def _shifted(pixels: Floats, across: Floats) -> Floats:
    still = np.zeros(len(pixels))
    return _PICTURE.moved(pixels, np.column_stack([across, still]), still, still + 1)


@cache
def _levels() -> np.ndarray:
    """[class, drawing, pixel]"""
    with np.load(RESOURCES / "datasets" / "digits-16.npz") as file:
        return file["levels"].reshape(10, -1, _PICTURE.side**2)


def _dealt(seed: int) -> tuple[Floats, Ints]:
    """Every digit in a random order that runs 0 to 9 again and again."""
    levels, random = _levels(), Stream.DATA.generator(seed)
    shuffled = np.stack([random.permutation(drawings) for drawings in levels], axis=1)
    pixels = shuffled.reshape(-1, levels.shape[2]) / _LEVELS
    return pixels, np.arange(len(pixels)) % 10


def _dataset(
    key: str, seen: tuple[Floats, Ints], unseen: tuple[Floats, Ints], validation: float, seed: int
) -> Dataset:
    classes, side = tuple("0123456789"), range(1, _PICTURE.side + 1)
    return Dataset(
        name=LABELS[key],
        points=np.vstack([seen[0], unseen[0]]),
        targets=class_targets(np.concatenate([seen[1], unseen[1]]), len(classes)),
        membership=np.concatenate([split(seen[1], validation, seed), np.full(_UNSEEN, TEST)]),
        axes=tuple(Axis(f"r{row}c{column}") for row in side for column in side),
        outputs=tuple(map(Axis, classes)),
        classes=classes,
        picture=_PICTURE,
    )
