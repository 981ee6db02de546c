"""An auto-associator's code, and the principal components that it is measured against."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TEST, TRAIN, Dataset, class_targets
from simulator.engine import measures
from simulator.engine.network import Structure
from simulator.engine.newton import one_blas_thread
from simulator.experiment.datasets import make_dataset
from simulator.experiment.hidden import seen_from
from simulator.experiment.moment import Moment
from simulator.experiment.settings import Settings
from simulator.experiment.settings.data import TABLE

_NEGLIGIBLE = 1e-12
_MOST_CLASSES = 12


class Principal(NamedTuple):
    """Of the training examples, the largest variance first."""

    mean: Floats
    directions: Floats  # [component, axis]
    variances: Floats

    def error(self, kept: int) -> float:
        """½ Σ (x − x̂)² for each example, as a network's is measured."""
        return float(self.variances[kept:].sum() / 2)


@lru_cache(maxsize=2)
def principal(data: Dataset) -> Principal:
    one_blas_thread()
    points = data.parts[TRAIN].targets
    mean = points.mean(axis=0)
    variances, vectors = np.linalg.eigh((points - mean).T @ (points - mean) / len(points))
    directions = vectors.T[::-1]
    largest = np.take_along_axis(directions, np.abs(directions).argmax(axis=1)[:, None], axis=1)
    return Principal(mean, directions * np.sign(largest), np.maximum(variances[::-1], 0))


def code_layer(structure: Structure) -> int:
    """The narrowest hidden layer, or the last of several."""
    return len(structure.hidden) - int(np.argmin(structure.hidden[::-1]))


def decoded(moment: Moment, codes: Floats) -> Floats | None:
    """[code, axis]. None if a link goes round the code layer, so that a code is not enough."""
    decoder = seen_from(moment, code_layer(moment.structure))
    return measures.respond(decoder.network, codes).out.T if decoder else None


def decodes_linearly(structure: Structure) -> bool:
    return set(structure.activations[code_layer(structure) :]) == {"linear"}


def angle_to_principal(moment: Moment) -> float:
    """The largest angle, in degrees, between the subspace of the reconstructions and PCA's.

    NaN unless they do lie in a subspace.
    """
    size = min(moment.structure.hidden)
    ends = decoded(moment, np.eye(size + 1, size)) if decodes_linearly(moment.structure) else None
    if ends is None:
        return np.nan
    wanted = principal(moment.data).directions[:size]
    _, spreads, spanned = np.linalg.svd(ends[:-1] - ends[-1], full_matrices=False)
    spanned = spanned[spreads > _NEGLIGIBLE * spreads[0]]
    # From the sine, as the cosine of a small angle is too near 1 to tell it.
    sine = np.linalg.norm(wanted - wanted @ spanned.T @ spanned, 2)
    return float(np.degrees(np.arcsin(min(float(sine), 1.0))))


@lru_cache(maxsize=2)
def with_classes(settings: Settings, data: Dataset) -> Dataset:
    """The same rows with the classes that the network is never told, if they have any."""
    if settings.data != TABLE:
        plain = make_dataset(replace(settings, task="auto"))
        return plain if plain.classes and len(plain.points) == len(data.points) else data
    column = data.origin and data.origin.encoding.caption_in(data.origin.table)
    if not column or column.rows != (data.membership != TEST).sum():
        return data
    column = column.as_category()
    classes = column.labels + ("Unknown",) * bool(column.missing)
    if not 2 <= len(classes) <= _MOST_CLASSES:
        return data
    labels = np.resize(column.codes % len(classes), len(data.points))  # test rows are not drawn
    return replace(data, classes=classes, targets=class_targets(labels, len(classes)))
