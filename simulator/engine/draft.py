"""A network being built or altered. Every builder and every edit goes through this."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from simulator.arrays import Floats, Ints
from simulator.engine.network import CONSTANT, MAX_LINKS, Network, Structure
from simulator.errors import InputError

_ENTRY = np.dtype([("weight", "f8"), ("initial", "f8"), ("frozen", "?"), ("pruned", "?")])
SOURCE, TARGET, ENTRY = range(3)


@dataclass
class Layer:
    activation: str
    units: list[int]


@dataclass
class Draft:
    """Units go by id here, and links are in no order until `finish`."""

    cross_entropy: bool
    layers: list[Layer] = field(default_factory=list)
    next_id: int = CONSTANT + 1
    links: Ints = field(default_factory=lambda: np.empty((0, 3), dtype=np.int64))
    entries: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=_ENTRY))

    @classmethod
    def of(cls, network: Network) -> Draft:
        s = network.structure
        names = ("linear", *s.activations)
        layers = [Layer(name, s.ids[s.layer(i)].tolist()) for i, name in enumerate(names)]
        links = np.column_stack([s.ids[s.sources], s.ids[s.targets], s.entries])
        entries = np.rec.fromarrays([network.weights, s.initial, s.frozen, s.pruned], dtype=_ENTRY)
        return cls(s.cross_entropy, layers, s.next_id, links, np.asarray(entries))

    def add_units(self, layer: int, count: int) -> list[int]:
        units = list(range(self.next_id, self.next_id + count))
        self.next_id += count
        self.layers[layer].units.extend(units)
        return units

    def add_layer(self, at: int, count: int, activation: str) -> list[int]:
        self.layers.insert(at, Layer(activation, []))
        return self.add_units(at, count)

    def remove_units(self, units: list[int]) -> None:
        """With their links, and any layer that this leaves empty."""
        gone = set(units)
        for layer in self.layers:
            layer.units = [unit for unit in layer.units if unit not in gone]
        self.layers = [layer for layer in self.layers if layer.units]
        self.links = self.links[~np.isin(self.links[:, :ENTRY], units).any(axis=1)]

    def add_entries(self, weights: Floats) -> Ints:
        """New weights for links to point at. Returns their places, in the same shape."""
        added = np.zeros(weights.size, dtype=_ENTRY)
        added["weight"] = added["initial"] = weights.ravel()
        places = len(self.entries) + np.arange(weights.size).reshape(weights.shape)
        self.entries = np.concatenate([self.entries, added])
        return places

    def add_links(self, sources: ArrayLike, targets: ArrayLike, entries: ArrayLike) -> None:
        """The three broadcast against each other."""
        columns = [column.ravel() for column in np.broadcast_arrays(sources, targets, entries)]
        self.make_room(len(columns[0]))
        self.links = np.vstack([self.links, np.column_stack(columns).astype(np.int64)])

    def connect(self, sources: list[int], targets: list[int], weights: Floats) -> None:
        """Every source to every target, with weights [target, source] of their own."""
        self.add_links(sources, np.array(targets)[:, None], self.add_entries(weights))

    def make_room(self, links: int) -> None:
        if len(self.links) + links > MAX_LINKS:
            raise InputError(
                f"That network would have {len(self.links) + links:,} links or more, and the limit"
                f" is {MAX_LINKS:,}. Use fewer or smaller layers."
            )

    def finish(self) -> Network:
        ids = np.concatenate([[CONSTANT], *(layer.units for layer in self.layers)])
        by_id = np.argsort(ids)
        sources, targets = by_id[np.searchsorted(ids, self.links[:, :ENTRY].T, sorter=by_id)]
        order = np.argsort(targets * len(ids) + sources, kind="stable")
        # Entries are numbered as the sorted links first use them, which keeps blocks contiguous.
        used, first_use, entries = np.unique(
            self.links[order, ENTRY], return_index=True, return_inverse=True
        )
        by_first_use = np.argsort(first_use, kind="stable")
        kept = self.entries[used[by_first_use]]
        structure = Structure(
            sizes=tuple(len(layer.units) for layer in self.layers),
            activations=tuple(layer.activation for layer in self.layers[1:]),
            cross_entropy=self.cross_entropy,
            ids=ids,
            next_id=self.next_id,
            sources=sources[order],
            targets=targets[order],
            entries=np.argsort(by_first_use, kind="stable")[entries],
            frozen=kept["frozen"].copy(),
            pruned=kept["pruned"].copy(),
            initial=kept["initial"].copy(),
        )
        return Network(structure, kept["weight"].copy())
