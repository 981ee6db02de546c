"""Turning pen strokes of any size and place into an image like those of a data set."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, Dataset
from simulator.data.picture import Picture

_SAMPLE = 500  # training images that the manner is measured on
_INKED = 0.4


class Manner(NamedTuple):
    """How the training images are drawn, in pixels."""

    picture: Picture
    extent: float  # the longer side of the box round the ink
    centre: Floats  # of the ink, as (x, y) from the middle
    thickness: float


@lru_cache(maxsize=2)
def manner_of(data: Dataset) -> Manner:
    assert data.picture
    picture, rows = data.picture, np.flatnonzero(data.membership == TRAIN)
    rows = rows[: max(len(rows) - picture.virtual, 1)]
    points = data.points[rows[:: 1 + len(rows) // _SAMPLE]]
    ink = np.clip(picture.squares(points), 0, 1)
    extents = np.maximum(*(_span(ink.max(axis=axis) > _INKED) for axis in (1, 2)))
    framed = np.pad(ink, ((0, 0), (1, 1), (1, 1)))
    outline = np.hypot(np.diff(framed, axis=1)[:, :, 1:], np.diff(framed, axis=2)[:, 1:]).sum()
    thickness = 2 * ink.sum() / max(outline, 1e-9)  # a stroke's area over half its outline
    centre = picture.moments(points)[0].mean(axis=0)
    return Manner(picture, float(np.median(extents)), centre, max(thickness, 1.0))


def _span(inked: np.ndarray) -> Floats:
    """For each row, from its first True to its last."""
    return inked.shape[1] - inked.argmax(axis=1) - inked[:, ::-1].argmax(axis=1)


def drawn(strokes: Sequence[Floats], manner: Manner) -> Floats:
    """A row of pixels. Each stroke is [point, (x, y)] in any units, y downwards."""
    starts = np.vstack([stroke[: max(len(stroke) - 1, 1)] for stroke in strokes])
    ends = np.vstack([stroke[min(len(stroke) - 1, 1) :] for stroke in strokes])
    starts, ends = _placed(starts, ends, manner)
    spans, offsets = ends - starts, manner.picture.places()[:, None] - starts
    shares = (offsets * spans).sum(axis=2) / np.maximum((spans**2).sum(axis=1), 1e-12)
    gaps = offsets - np.clip(shares, 0, 1)[:, :, None] * spans
    distances = np.linalg.norm(gaps, axis=2).min(axis=1)
    return manner.picture.ink * np.clip(manner.thickness / 2 + 0.5 - distances, 0, 1)


def _placed(starts: Floats, ends: Floats, manner: Manner) -> Floats:
    """Segments at the usual size, with their ink about the usual centre as far as they fit."""
    both, lengths = np.stack([starts, ends]), np.linalg.norm(ends - starts, axis=1)
    size = np.ptp(both, axis=(0, 1)).max()
    middle = np.average(both.mean(axis=0), axis=0, weights=lengths if lengths.any() else None)
    both = (both - middle) * max(manner.extent - manner.thickness, 1) / (size or 1)
    reach = (manner.picture.side - manner.thickness) / 2
    low, high = both.min(axis=(0, 1)), both.max(axis=(0, 1))
    return both + np.clip(manner.centre, -reach - low, reach - high)
