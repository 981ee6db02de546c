"""What a growing or pruning procedure carries from one update to the next."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from simulator.arrays import Floats
from simulator.engine import growth
from simulator.engine.cascade import Race
from simulator.engine.network import MAX_WEIGHT, Network
from simulator.errors import InputError
from simulator.experiment.settings.tuning import CASCADE, NONE
from simulator.experiment.tuning.stamps import stamp_of

if TYPE_CHECKING:
    from simulator.experiment.moment import Moment

IDLE, GROWING, PRUNING = "idle", "growing", "pruning"
# The columns of `Cuts.points`.
WEIGHTS, TRAIN_ERROR, TRAIN_ACCURACY, VALIDATION_ERROR, VALIDATION_ACCURACY = range(5)


@dataclass(frozen=True, eq=False)
class Phase:
    """A spell of training between two decisions."""

    first_epoch: int
    first_error: float
    recent: Floats  # the training error over the window, the present one last
    best: Floats  # the weights with the lowest validation error, or failing that training error
    best_error: float


@dataclass(frozen=True, eq=False)
class Search:
    """The network to fall back on, and what has been tried since."""

    kept: Network
    standard: float  # growing: its loss. Pruning: the lowest loss yet, which cuts are held to
    misses: int = 0
    stride: int = 1  # pruning: how many weights or units go at once
    tried: tuple[int, ...] = ()  # pruning: what was last cut from `kept`, as entries or positions
    spared: tuple[int, ...] = ()  # … and what could not be
    units: bool = False  # whether those are positions
    training_limit: float = 0.0  # pruning: a loss on the training examples that is surely no harm
    hard: bool = False  # growing: the classes are clear-cut, yet the first network only guessed


@dataclass(frozen=True, eq=False)
class Cuts:
    """What restoring needs, whether the pruning was by hand or automatic."""

    whole: Network  # before the first cut
    base: Network  # where the slider prunes from
    left: int  # the stamp of the network as the last cut left it
    points: Floats  # a row for each size on the way, the largest first


@dataclass(frozen=True, eq=False)
class Tuning:
    grow: str = NONE  # the settings that it was begun for
    prune: str = NONE
    stage: str = IDLE
    stamp: int = 0  # of the links and data that `phase`, `race` and `search` belong to
    phase: Phase | None = None
    race: Race | None = None
    search: Search | None = None
    cuts: Cuts | None = None
    outcome: str = ""  # why it ended

    @property
    def nbytes(self) -> int:
        """At most: neighbouring checkpoints share much of this."""
        return sum(array.nbytes for array in self.arrays())

    def arrays(self) -> Iterator[np.ndarray]:
        if self.phase:
            yield from (self.phase.recent, self.phase.best)
        if self.race:
            yield from vars(self.race).values()
        if self.cuts:
            yield self.cuts.points
        for network in self._networks():
            s = network.structure
            yield from (network.weights, s.sources, s.targets, s.entries, s.initial)

    def _networks(self) -> list[Network]:
        networks = [self.search.kept] if self.search else []
        return networks + ([self.cuts.whole, self.cuts.base] if self.cuts else [])

    def check(self, moment: Moment) -> None:
        """Kernels trust their indices, so a state from a file must pass here first."""
        for network in self._networks():
            network.structure.check()
            _require(_are_weights(network.weights, network.structure.initial.shape))
            _require(network.structure.sizes[-1] == moment.structure.sizes[-1])
        _require(self.stage in (IDLE, GROWING, PRUNING))
        _require(self.cuts is None or self.cuts.points.shape[1:] == (VALIDATION_ACCURACY + 1,))
        if self.stage != IDLE:
            _require((self.grow, self.prune) == (moment.settings.grow, moment.settings.prune))
            _require((self.grow if self.stage == GROWING else self.prune) != NONE)
            if self.stamp == stamp_of(moment):  # otherwise the rest is dropped unread
                self._check_progress(moment)

    def _check_progress(self, moment: Moment) -> None:
        phase, race, search = self.phase, self.race, self.search
        _require(
            phase is not None
            and 0 <= phase.first_epoch <= moment.clock.epoch
            and phase.recent.shape == (max(phase.recent.size, 1),)
            and _are_weights(phase.best, moment.network.weights.shape)
        )
        if race:
            pool = race.scores.shape[-1] if race.scores.ndim == 2 and race.scores.size else -1
            fan_in = len(growth.feeders(moment.structure, moment.settings.biases))
            _require(self.stage == GROWING and self.grow == CASCADE)
            _require(_are_weights(race.weights, (pool, fan_in)))
            _require(race.last_changes.shape == race.last_slopes.shape == (pool * fan_in,))
        if search:
            kept = search.kept.structure
            places = len(kept.ids if search.units else kept.initial)
            _require(kept.sizes[0] == moment.structure.sizes[0] and search.stride >= 1)
            _require(all(0 <= place < places for place in search.tried + search.spared))


def _are_weights(values: Floats, shape: tuple[int, ...]) -> bool:
    return values.shape == shape and bool((np.abs(values) <= MAX_WEIGHT).all())


def _require(sound: bool) -> None:
    if not sound:
        raise InputError("The saved state of growing or pruning does not fit the network.")
