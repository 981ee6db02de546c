"""Every number in one real update."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TRAIN
from simulator.engine import measures, recurrence
from simulator.engine.kernels.layout import Examples, Hinted
from simulator.engine.network import Structure
from simulator.experiment.moment import Moment
from simulator.experiment.tuning import procedures


class Pass(NamedTuple):
    """One example, or step of a sequence, forward and back. Arrays are by position unless noted."""

    row: int  # in the data set
    targets: Floats  # by output
    net: Floats
    out: Floats
    delta: Floats  # ∂E/∂net
    error: float
    gradient: Floats  # ∂E/∂w, by entry
    earlier: Floats  # in a sequence, the outputs a step before
    later: Floats  # … and the deltas that come back from a step after
    time: int = 0  # its step in the sequence

    def sent(self, structure: Structure, links: Ints | int) -> Floats:
        """The values that some links carry forward into this step."""
        sources = structure.sources[links]
        return np.where(structure.delayed[links], self.earlier[sources], self.out[sources])

    def returned(self, structure: Structure, links: Ints | int) -> Floats:
        """The deltas that some links carry back into this step."""
        targets = structure.targets[links]
        return np.where(structure.delayed[links], self.later[targets], self.delta[targets])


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
        if network.structure.is_recurrent:
            return self._step_in_time(number)
        one = Examples(*(array[number : number + 1] for array in self.batch))
        gradient, signals = measures.backpropagate(network, one)
        row, (net, out, delta) = int(self.rows[number]), signals
        error, nothing = measures.score(network, one).error, np.zeros_like(signals.out)
        return Pass(row, one.targets[0], net, out, delta, error, gradient, nothing, nothing)

    @cached_property
    def sequences(self) -> list[slice]:
        """For a recurrent network, which of the batch's rows make up each sequence."""
        return recurrence.each_sequence(self.batch.inputs)

    def sequence_of(self, number: int) -> slice:
        return next(rows for rows in self.sequences if number < rows.stop)

    @lru_cache(maxsize=2)  # noqa: B019
    def through_time(self, first: int) -> recurrence.Steps:
        """All the numbers of the sequence that starts at a row of the batch."""
        sequence = Examples(*(array[self.sequence_of(first)] for array in self.batch))
        return recurrence.backpropagated(self.before.network, sequence, self.before.settings.unfold)

    def _step_in_time(self, number: int) -> Pass:
        network, first = self.before.network, self.sequence_of(number).start
        structure, depth, time = network.structure, self.before.settings.unfold, number - first
        steps, nothing = self.through_time(first), np.zeros(len(structure.ids))
        is_cut = time + 1 == len(steps.out) or (depth and (time + 1) % depth == 0)

        def error_of(count: int) -> float:
            so_far = Examples(*(array[first : first + count] for array in self.batch))
            return count * measures.score(network, so_far).error if count else 0.0

        one = Pass(
            int(self.rows[number]),
            self.batch.targets[number],
            steps.net[time],
            steps.out[time],
            steps.delta[time],
            error_of(time + 1) - error_of(time),
            nothing,
            steps.out[time - 1] if time else nothing,
            nothing if is_cut else steps.delta[time + 1],
            time,
        )
        shares = one.delta[structure.targets] * one.sent(
            structure, np.arange(len(structure.entries))
        )
        return one._replace(gradient=np.asarray(np.bincount(structure.entries, shares), float))

    @property
    def share(self) -> float:
        """What the summed gradient of the batch is multiplied by: 1/N, or 1."""
        return 1.0 if self.before.settings.sum_gradients else 1 / len(self.rows)

    @cached_property
    def gradient(self) -> Floats:
        """∂E/∂w of the batch, without penalties."""
        is_recurrent = self.before.structure.is_recurrent
        batch = self.before.as_trained_on(self.before.next_rows) if is_recurrent else self.batch
        return self.share * measures.backpropagate(self.before.network, batch)[0]

    @cached_property
    def hint_gradient(self) -> Floats:
        """What the hint's penalty adds to the gradient."""
        batch = self.before.as_trained_on(self.before.next_rows)
        if not isinstance(batch, Hinted):
            return np.zeros_like(self.gradient)
        return self.share * measures.backpropagate(self.before.network, batch)[0] - self.gradient

    @cached_property
    def clipping(self) -> float:
        """What the gradient is multiplied by to keep it short enough; mostly 1."""
        method = self.before.settings.method
        whole = (self.gradient + self.hint_gradient) * method.for_kernel(
            self.before.structure
        ).trainable
        length = float(np.linalg.norm(whole))
        return (
            method.clip / length if "rate" in method.kind.uses and 0 < method.clip < length else 1.0
        )

    @property
    def used_gradient(self) -> Floats:
        """As the learning rule is given it."""
        return self.clipping * (self.gradient + self.hint_gradient)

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
            step * self.used_gradient,
            step * rule.penalised * rule.decay * weights,
            step * rule.penalised * rule.l1 * np.sign(weights),
            rule.momentum * (memory.first if memory else np.zeros_like(weights)),
        )
