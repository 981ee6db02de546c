"""Every number in one real update."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TRAIN
from simulator.engine import measures
from simulator.engine.kernels.layout import Examples
from simulator.experiment.moment import Moment
from simulator.experiment.tuning import procedures


class Pass(NamedTuple):
    """One example, forward and back. Arrays are by unit position unless noted."""

    row: int  # in the data set
    targets: Floats  # by output
    net: Floats
    out: Floats
    delta: Floats  # ∂E/∂net
    error: float
    gradient: Floats  # ∂E/∂w, by entry


class Terms(NamedTuple):
    """Under gradient descent, Δw is the sum of these. By entry."""

    descent: Floats  # −η ∂E/∂w
    decay: Floats  # −ηλw
    l1: Floats  # −ηλ₁ sign(w)
    momentum: Floats  # α Δw_previous


@dataclass(frozen=True, eq=False)
class Trace:
    before: Moment

    @cached_property
    def after(self) -> Moment:
        """By the same call that a run makes, so the trace cannot disagree with training."""
        return procedures.advance(self.before, 1)[0]

    @cached_property
    def rows(self) -> Ints:
        """The batch, as rows of the data set."""
        return self.before.data.parts[TRAIN].rows[self.before.next_rows]

    @cached_property
    def batch(self) -> Examples:
        (inputs, targets), rows = self.before.examples(), self.before.next_rows
        return Examples(inputs[rows], targets[rows])

    @lru_cache(maxsize=4)  # noqa: B019 - several views ask for the same one
    def example(self, number: int) -> Pass:
        network = self.before.network
        one = Examples(*(array[number : number + 1] for array in self.batch))
        gradient, signals = measures.backpropagate(network, one)
        error = measures.score(network, one).error
        return Pass(int(self.rows[number]), one.targets[0], *signals, error, gradient)

    @property
    def share(self) -> float:
        """What the summed gradient of the batch is multiplied by: 1/N, or 1."""
        return 1.0 if self.before.settings.sum_gradients else 1 / len(self.rows)

    @cached_property
    def gradient(self) -> Floats:
        """∂E/∂w of the batch, without penalties."""
        return self.share * measures.backpropagate(self.before.network, self.batch)[0]

    @property
    def rate(self) -> float:
        return self.before.learner.rate(self.before.settings.method)

    @property
    def change(self) -> Floats:
        return self.after.network.weights - self.before.network.weights

    @cached_property
    def terms(self) -> Terms:
        rule = self.before.settings.method.for_kernel(self.before.structure)
        weights, memory = self.before.network.weights, self.before.learner.memory
        step = -self.rate * rule.trainable
        return Terms(
            step * self.gradient,
            step * rule.penalised * rule.decay * weights,
            step * rule.penalised * rule.l1 * np.sign(weights),
            rule.momentum * (memory.first if memory else np.zeros_like(weights)),
        )
