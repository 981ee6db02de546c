"""How much a weight or a hidden unit would be missed: by magnitude, brain damage or surgeon."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from simulator.arrays import Bools, Floats, Ints
from simulator.engine import newton
from simulator.engine.kernels.layout import Examples
from simulator.engine.method import Method
from simulator.engine.network import Network, Structure
from simulator.errors import InputError

MAGNITUDE, DAMAGE, SURGEON = "magnitude", "obd", "obs"
PRUNERS = {
    MAGNITUDE: "Magnitude",
    DAMAGE: "Optimal Brain Damage",
    SURGEON: "Optimal Brain Surgeon",
}
# Added to the Hessian's diagonal. It keeps the surgeon's steps short where the error is flat.
DAMPING = 1e-4


def require_pruner(pruner: str, network: Network) -> None:
    if pruner not in PRUNERS:
        raise InputError(f"There is no pruning method '{pruner}'. There are: {', '.join(PRUNERS)}.")
    if pruner == SURGEON:
        newton.require_room_for_hessian(network, PRUNERS[SURGEON], f"{PRUNERS[DAMAGE]} ({DAMAGE})")


def hidden_positions(structure: Structure) -> Ints:
    return np.arange(structure.starts[1], structure.starts[-2])


@dataclass(frozen=True, eq=False)
class Assessment:
    """One network as one pruner sees it. The curvature is worked out once, when first needed."""

    network: Network
    pruner: str
    method: Method  # for its decay
    examples: Examples

    def __post_init__(self) -> None:
        require_pruner(self.pruner, self.network)

    @cached_property
    def of_weights(self) -> Floats:
        """|w|, hw²/2 or w²/(2[H⁻¹]) for each entry; NaN for a frozen or pruned one."""
        weights, free = self.network.weights, self.network.structure.trainable
        if self.pruner == MAGNITUDE:
            saliency = np.abs(weights)
        elif self.pruner == DAMAGE:
            saliency = self._damage(self.network)
        else:
            saliency = weights**2 / (2 * np.where(free, self._inverse.diagonal(), 1))
        return np.where(free, saliency, np.nan)

    @cached_property
    def of_units(self) -> Floats:
        """By position, for the loss of all a unit's outgoing links; NaN unless it is hidden."""
        s, weights = self.network.structure, self.network.weights
        if self.pruner == MAGNITUDE:
            totals = np.sqrt(np.bincount(s.sources, weights[s.entries] ** 2, len(s.ids)))
        else:
            by_link = _relinked(self.network, np.ones(len(s.entries), dtype=bool), shared=False)
            totals = np.bincount(s.sources, self._damage(by_link), len(s.ids))
        saliency = np.full(len(s.ids), np.nan)
        for position in hidden_positions(s):
            own = self._operable(position)
            operated = 0.5 * weights[own] @ self._pull(own) if len(own) else None
            saliency[position] = totals[position] if operated is None else operated
        return saliency

    def weights_without(self, entries: Ints) -> Floats:
        """With the entries at zero. The surgeon also moves the others, by −H⁻¹ₒq [H⁻¹qq]⁻¹ wq."""
        weights = self.network.weights.copy()
        free = entries[self.network.structure.trainable[entries]]
        if self.pruner == SURGEON and len(free):
            weights -= self._inverse[:, free] @ self._pull(free)
        weights[entries] = 0.0
        return weights

    def weights_without_units(self, positions: Ints) -> Floats:
        """Ready for the units to be removed."""
        return self.weights_without(
            np.concatenate([positions[:0], *map(self._operable, positions)])
        )

    def least_salient_units(self, count: int, spared: Ints) -> Ints:
        """Up to `count` positions."""
        order = np.argsort(self.of_units, kind="stable")[: sum(self.network.structure.hidden)]
        return order[~np.isin(order, spared)][:count]

    def least_salient(self, count: int, spared: Ints) -> Ints:
        """Up to `count` entries in the order they should go."""
        saliency = self.of_weights.copy()
        saliency[spared] = np.nan
        count = min(count, int(np.isfinite(saliency).sum()))
        if self.pruner != SURGEON:
            return np.argsort(saliency, kind="stable")[:count]
        # Each deletion changes the weights and H⁻¹ for the next, the latter by one outer product.
        weights, diagonal = self.network.weights.copy(), self._inverse.diagonal().copy()
        left, chosen = np.flatnonzero(np.isfinite(saliency)), np.empty(count, dtype=np.int64)
        factors = np.empty((count, len(weights)))
        for k in range(count):
            q = chosen[k] = left[np.argmin(weights[left] ** 2 / diagonal[left])]
            column = self._inverse[q] - factors[:k, q] @ factors[:k]
            weights -= weights[q] / column[q] * column
            factors[k] = column / np.sqrt(column[q])
            diagonal -= factors[k] ** 2
            left = left[left != q]
        return chosen

    def _damage(self, network: Network) -> Floats:
        curvature = newton.hessian(network, self.method, self.examples, diagonal=True)
        return (curvature + DAMPING) * network.weights**2 / 2

    @cached_property
    def _inverse(self) -> Floats:
        """H⁻¹ among the weights that may move, and zero for the rest."""
        s = self.network.structure
        free, inverse = np.flatnonzero(s.trainable), np.zeros((len(s.pruned), len(s.pruned)))
        if len(free) == 0:
            return inverse
        live = _relinked(self.network, s.live_links, shared=True)  # it has the smaller Hessian
        among = np.ix_(live.structure.trainable, live.structure.trainable)
        hessian = newton.hessian(live, self.method, self.examples)[among]
        # Beside a huge curvature, a fixed damping would be lost in the rounding.
        hessian[np.diag_indices(len(free))] += max(DAMPING, 1e-10 * hessian.trace())
        inverse[np.ix_(free, free)] = np.linalg.inv(hessian)
        return inverse

    def _pull(self, entries: Ints) -> Floats:
        block = self._inverse[np.ix_(entries, entries)]
        return np.linalg.solve(block, self.network.weights[entries]).astype(np.float64)

    def _operable(self, position: int) -> Ints:
        """A unit's outgoing entries, if the surgeon can remove them: none is shared or frozen."""
        s = self.network.structure
        entries = s.entries[(s.sources == position) & s.live_links]
        alone = np.isin(s.entries, entries).sum() == len(entries) == len(set(entries.tolist()))
        operable = self.pruner == SURGEON and alone and s.trainable[entries].all()
        return entries if operable else entries[:0]


def _relinked(network: Network, links: Bools, shared: bool) -> Network:
    """With only some links, which keep the order of their entries or else get one each."""
    s = network.structure
    old, new = s.entries[links], np.arange(links.sum())
    if shared:
        old, new = np.unique(old, return_inverse=True)
    structure = replace(
        s,
        sources=s.sources[links],
        targets=s.targets[links],
        entries=new,
        frozen=s.frozen[old],
        pruned=s.pruned[old],
        initial=s.initial[old],
    )
    return Network(structure, network.weights[old])
