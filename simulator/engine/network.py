"""The one structure: units in evaluation order, and links that point into one vector of weights."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from simulator.arrays import Bools, Floats, Ints
from simulator.engine.kernels.activations import ACTIVATIONS
from simulator.engine.kernels.layout import Plan
from simulator.engine.plan import compile_plan
from simulator.errors import InputError

CONSTANT = 0  # the position and the id of the unit that is always 1; a bias is a link from it
MAX_LINKS = 5_000_000
MAX_WEIGHT = 1e9  # beyond this a run has diverged, though nothing has overflowed yet

# Each output activation with whether its error is cross-entropy.
_OUTPUTS = {(name, name == "softmax") for name in ACTIVATIONS} | {("sigmoid", True)}


class LinkId(NamedTuple):
    """A link by the ids of its ends, which outlast changes to the rest of the network."""

    source: int
    target: int


@dataclass(frozen=True, eq=False)
class Structure:
    """All of a network but its present weights. Links are sorted by target, then source."""

    sizes: tuple[int, ...]  # units in each layer: inputs, hidden layers, outputs
    activations: tuple[str, ...]  # of each layer after the inputs
    cross_entropy: bool  # else squared error
    ids: Ints  # of the unit at each position
    next_id: int
    sources: Ints  # for each link, the position of the unit it reads
    targets: Ints  # … the position of the unit it feeds
    entries: Ints  # … and its place in the weights, which links may share
    frozen: Bools  # for each entry
    pruned: Bools
    initial: Floats  # what a reset puts back

    @cached_property
    def starts(self) -> Ints:
        """Each layer's first position, then the number of units."""
        return np.cumsum((1, *self.sizes))

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.sizes[1:-1]

    def layer(self, number: int) -> Ints:
        """The positions in a layer: 0 for the inputs, −1 for the outputs."""
        number %= len(self.sizes)
        return np.arange(self.starts[number], self.starts[number + 1])

    @cached_property
    def layer_of(self) -> Ints:
        """Each position's layer. The constant unit is in −1."""
        return np.repeat(np.arange(-1, len(self.sizes)), (1, *self.sizes))

    @cached_property
    def _positions(self) -> dict[int, int]:
        return {unit: position for position, unit in enumerate(self.ids.tolist())}

    def position(self, unit: int) -> int | None:
        return self._positions.get(unit)

    def incoming(self, position: int) -> Ints:
        return np.arange(*np.searchsorted(self.targets, (position, position + 1)))

    def outgoing(self, position: int) -> Ints:
        return np.flatnonzero(self.sources == position)

    def find(self, link: LinkId) -> int | None:
        """A link's place in the list of links."""
        source, target = self.position(link.source), self.position(link.target)
        if source is None or target is None:
            return None
        incoming = self.incoming(target)
        found = incoming[self.sources[incoming] == source]
        return int(found[0]) if len(found) else None

    def link_id(self, link: int) -> LinkId:
        return LinkId(int(self.ids[self.sources[link]]), int(self.ids[self.targets[link]]))

    @cached_property
    def first_links(self) -> Ints:
        """For each entry, the first link that uses it."""
        return np.unique(self.entries, return_index=True)[1]

    @cached_property
    def is_bias(self) -> Bools:
        return self.sources[self.first_links] == CONSTANT

    @cached_property
    def trainable(self) -> Bools:
        return ~(self.frozen | self.pruned)

    @cached_property
    def live_links(self) -> Bools:
        return ~self.pruned[self.entries]

    @cached_property
    def delayed(self) -> Bools:
        """For each link. One that does not lead to a later layer reads the step before."""
        return self.layer_of[self.sources] >= self.layer_of[self.targets]

    @cached_property
    def is_recurrent(self) -> bool:
        return bool(self.delayed.any())

    @property
    def link_count(self) -> int:
        return int(self.live_links.sum())

    @property
    def weight_count(self) -> int:
        return int((~self.pruned).sum())

    @cached_property
    def plan(self) -> Plan:
        kinds = [ACTIVATIONS[name] for name in self.activations]
        return compile_plan(
            self.starts, kinds, self.cross_entropy, self.sources, self.targets, self.entries
        )

    def check(self) -> None:
        """Kernels trust their indices, so a structure from outside must pass here first."""
        sound = (
            len(self.sizes) == len(self.activations) + 1 >= 2
            and min(self.sizes) >= 1
            and set(self.activations) <= set(ACTIVATIONS)
            and "softmax" not in self.activations[:-1]
            and (self.activations[-1], self.cross_entropy) in _OUTPUTS
            and self.ids.shape == (1 + sum(self.sizes),)
            and len(self._positions) == len(self.ids)
            and self.ids[0] == self.ids.min() == CONSTANT
            and self.ids.max() < self.next_id < 2**31
            and self.sources.shape == self.targets.shape == self.entries.shape
            and self.sources.ndim == self.initial.ndim == 1
            and 0 < len(self.sources) <= MAX_LINKS
            and self.frozen.shape == self.pruned.shape == self.initial.shape
            and np.array_equal(np.unique(self.entries), np.arange(len(self.initial)))
            and 0 <= self.sources.min() <= self.sources.max() < len(self.ids)
            and self.starts[1] <= self.targets.min() <= self.targets.max() < len(self.ids)
            and (np.diff(self.targets * len(self.ids) + self.sources) > 0).all()
            and np.isfinite(self.initial).all()
        )
        if not sound:
            raise InputError("The network's units and links do not fit together.")


@dataclass(frozen=True, eq=False)
class Network:
    """Never changed in place: training and editing give a new one."""

    structure: Structure
    weights: Floats

    def __post_init__(self) -> None:
        if self.weights.shape != self.structure.initial.shape:  # kernels would read past the end
            expected, given = len(self.structure.initial), self.weights.size
            raise InputError(f"The network takes {expected} weights, but was given {given}.")
        # Any other kind of array would have every kernel compiled again for it.
        object.__setattr__(self, "weights", np.require(self.weights, np.float64, ["C", "W"]))

    def with_weights(self, weights: Floats) -> Network:
        return Network(self.structure, weights)

    def restarted(self) -> Network:
        """Back at the initial weights. Frozen and pruned ones stay as they are."""
        structure = self.structure
        return self.with_weights(np.where(structure.trainable, structure.initial, self.weights))

    def as_initial(self) -> Network:
        """With the present weights as the ones a reset puts back."""
        initial = np.where(self.structure.pruned, self.structure.initial, self.weights)
        return Network(replace(self.structure, initial=initial), self.weights)
