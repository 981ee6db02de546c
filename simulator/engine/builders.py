"""Layered networks and their first weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine.draft import SOURCE, TARGET, Draft
from simulator.engine.network import CONSTANT, Network


@dataclass(frozen=True)
class Wiring:
    """How new units are connected."""

    random: np.random.Generator
    spread: float | None = None  # weights are uniform in ±spread; None is ±√(3 / fan-in)
    biases: bool = True

    def draw(self, fan_in: Floats) -> Floats:
        """One weight for each fan-in given."""
        spread = np.sqrt(3 / np.maximum(fan_in, 1)) if self.spread is None else self.spread
        return spread * self.random.uniform(-1, 1, fan_in.shape) + 0.0  # never −0

    def link(self, draft: Draft, sources: list[int], targets: list[int], fan_in: int) -> None:
        draft.make_room(len(sources) * len(targets))
        shape = (len(targets), len(sources))
        draft.connect(sources, targets, self.draw(np.broadcast_to(float(fan_in), shape)))

    def fill(self, draft: Draft, sources: Ints, targets: Ints, fan_in: int) -> None:
        """A link from each source to the target in the same place, unless there is one."""
        present = draft.links[:, SOURCE] * draft.next_id + draft.links[:, TARGET]
        new = ~np.isin(sources * draft.next_id + targets, present)
        weights = self.draw(np.full(new.sum(), float(fan_in)))
        draft.add_links(sources[new], targets[new], draft.add_entries(weights))

    def feed(self, draft: Draft, sources: list[int], new_units: list[int]) -> None:
        """All the incoming links of new units, biases included."""
        self.link(draft, [CONSTANT] * self.biases + sources, new_units, len(sources))


def layered(
    sizes: Sequence[int], activations: Sequence[str], cross_entropy: bool, wiring: Wiring
) -> Network:
    """A perceptron or multilayer perceptron. `sizes` runs from the inputs to the outputs."""
    draft = Draft(cross_entropy)
    draft.make_room(sum(below * above for below, above in pairwise(sizes)))
    below = draft.add_layer(0, sizes[0], "linear")
    for size, activation in zip(sizes[1:], activations, strict=True):
        units = draft.add_layer(len(draft.layers), size, activation)
        wiring.feed(draft, below, units)
        below = units
    return draft.finish()


def redrawn(network: Network, wiring: Wiring) -> Network:
    """The same links with new initial weights. Frozen and pruned ones stay as they are."""
    s = network.structure
    fan_in = np.bincount(s.targets[s.sources != CONSTANT], minlength=len(s.ids))
    drawn = wiring.draw(fan_in[s.targets[s.first_links]].astype(np.float64))
    return network.with_weights(np.where(s.trainable, drawn, network.weights)).as_initial()
