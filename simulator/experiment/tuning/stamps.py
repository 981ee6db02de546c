"""Checksums by which a procedure notices an edit. Unlike identity, they survive being saved."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from simulator.data.dataset import TRAIN, VALIDATION, Dataset
from simulator.engine.network import Network, Structure

if TYPE_CHECKING:
    from simulator.experiment.moment import Moment

_KNOWN: WeakKeyDictionary[Structure | Dataset, int] = WeakKeyDictionary()


def stamp_of(moment: Moment) -> int:
    """Of the links and the data. Drifting data changes by itself, which is no edit."""
    data = 0 if moment.settings.data == "drift" else _stamp(moment.data)
    return _stamp(moment.structure) ^ data


def stamp_of_weights(network: Network) -> int:
    return crc32(network.weights.tobytes(), _stamp(network.structure))


def _stamp(of: Structure | Dataset) -> int:
    if of not in _KNOWN:
        arrays: list[np.ndarray]
        if isinstance(of, Structure):
            words = (*map(str, of.sizes), *of.activations, str(of.cross_entropy))
            arrays = [of.ids, of.sources, of.targets, of.entries, of.frozen, of.pruned]
        else:
            words = of.derived
            arrays = [*of.parts[TRAIN], *of.parts[VALIDATION]]  # the test part has no say
        stamp = crc32(" ".join(words).encode())
        for array in arrays:
            stamp = crc32(array.tobytes(), stamp)
        _KNOWN[of] = stamp
    return _KNOWN[of]
