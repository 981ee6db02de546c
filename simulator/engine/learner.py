"""A network part-way through training, and the pure function that trains it further."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine import measures, newton, recurrence
from simulator.engine.kernels import epochs, rules
from simulator.engine.kernels.compiler import index
from simulator.engine.kernels.layout import AnyExamples, Examples, Hinted, Indices, Sequences
from simulator.engine.method import NEWTON, Method
from simulator.engine.network import Network
from simulator.errors import InputError


class Clock(NamedTuple):
    epoch: int = 0
    update: int = 0
    position: int = 0  # examples already seen in this epoch
    examples: int = 0


@dataclass(frozen=True, eq=False)
class Learner:
    network: Network
    clock: Clock = Clock()  # noqa: RUF009 - immutable
    memory: rules.Memory | None = None  # None until the rule has something to remember
    order: Ints | None = None  # this epoch's order, if it is not the seed's

    def with_network(self, network: Network) -> Learner:
        """After an edit. What the rule remembers of single weights no longer applies."""
        memory = self.memory
        if memory is not None:
            scalars = memory.scalars.copy()
            scalars[[rules.STEPS, rules.LAST_ERROR]] = 0.0, np.nan
            memory = rules.Memory.blank(len(network.weights), scalars)
        return replace(self, network=network, memory=memory)

    def rate(self, method: Method) -> float:
        """The η of the next update."""
        adaptive = "rate_window" in method.kind.uses
        return float(self.memory.scalars[rules.RATE]) if self.memory and adaptive else method.rate

    def epoch_order(self, method: Method, count: int) -> Indices:
        if self.order is not None:
            return self.order.astype(index)
        return _seeded_order(method.shuffle_key, self.clock.epoch, count).copy()

    def next_rows(self, method: Method, count: int) -> Ints:
        """The training examples of the next update."""
        first = self.clock.position
        rows = self.epoch_order(method, count)[first : first + method.batch_size(count)]
        return rows.astype(np.int64)

    def taking_next(self, row: int, method: Method, count: int) -> Learner:
        """With `row` next, in exchange for the example that was due."""
        order = self.epoch_order(method, count).astype(np.int64)
        order[order == row], order[self.clock.position] = order[self.clock.position], row
        return replace(self, order=order)

    def updates_until(self, epoch: int, method: Method, count: int) -> int:
        batch = method.batch_size(count)
        in_this_epoch = -(-(count - self.clock.position) // batch)
        return in_this_epoch + (epoch - self.clock.epoch - 1) * -(-count // batch)


@lru_cache(maxsize=2)
def _seeded_order(key: int, epoch: int, count: int) -> Indices:
    order = np.zeros(count, dtype=index)
    with np.errstate(over="ignore"):
        epochs.arrange(order, index(key), epoch)
    return order


def working_memory(learner: Learner, method: Method, training: AnyExamples) -> rules.Memory:
    """A copy of the rule's memory that the next updates may change."""
    if learner.memory is None:
        scalars = np.array([method.rate, np.nan, 0.0, method.damping], dtype=np.float64)
        memory = rules.Memory.blank(len(learner.network.weights), scalars)
    else:
        memory = rules.Memory(*(array.copy() for array in learner.memory))
    memory.scalars[rules.RATE] = learner.rate(method)
    if "rate_window" in method.kind.uses and np.isnan(memory.scalars[rules.LAST_ERROR]):
        memory.scalars[rules.LAST_ERROR] = measures.score(learner.network, training).error
    return memory


def train(
    learner: Learner,
    method: Method,
    training: AnyExamples,
    validation: AnyExamples,
    updates: int,
    until_mistake: bool = False,
) -> tuple[Learner, Floats]:
    """The learner after some updates, and a row of the log for each epoch that they complete.

    The result does not depend on how the updates are divided between calls. With `until_mistake`
    it stops early, just before an update that has a misclassified example.
    """
    network = learner.network
    training, validation = (measures.checked(network, part) for part in (training, validation))
    training_rows, validation_rows = measures.each_of(training), measures.each_of(validation)
    _check_epoch(learner, len(training_rows))
    if method.kind.kernel == NEWTON:
        if isinstance(training, Hinted):
            raise InputError("Newton's method cannot take the hint penalty. Choose another rule.")
        return _train_by_newton(learner, method, training, validation, updates, until_mistake)
    if isinstance(training, Sequences):
        plainly = Examples(training.inputs, training.targets)
        training = recurrence.as_sequences(plainly, method.unfold, not method.sum_gradients)
    count, rule = len(training_rows), method.for_kernel(network.structure)
    batch = method.batch_size(count)
    forgetful = rule.kind == rules.DESCENT and rule.momentum == 0 and rule.rate_window == 0
    plain = rule.kind == rules.DESCENT and not (rule.momentum or rule.decay or rule.l1 or rule.clip)
    plain = plain and isinstance(training, Examples)
    plain = plain and batch <= int(network.structure.plan.chunk) and bool(rule.trainable.all())
    schedule = epochs.Schedule(batch, method.sum_gradients, index(method.shuffle_key), plain)
    weights, memory = network.weights.copy(), working_memory(learner, method, training)
    clock = np.array(learner.clock, dtype=np.int64)
    log = np.empty((updates // -(-count // batch) + 1, epochs.LOG_COLUMNS))
    with np.errstate(all="ignore"):  # uncompiled, NumPy would warn of the shuffle's wrapping
        logged = epochs.train(
            network.structure.plan,
            weights,
            measures.workspace(network, training, validation),
            np.zeros_like(weights),
            rule,
            memory,
            schedule,
            training,
            validation,
            learner.epoch_order(method, count),
            training_rows,
            validation_rows,
            clock,
            updates,
            until_mistake,
            log,
        )
    trained = Learner(
        network.with_weights(weights),
        Clock(*clock.tolist()),
        None if forgetful else memory,
        None if logged else learner.order,
    )
    return trained, log[:logged]


def _check_epoch(learner: Learner, count: int) -> None:
    """Kernels do not check their bounds, so it is done here."""
    if count == 0:
        raise InputError("There are no training examples to learn from.")
    order = learner.order
    fits = order is None or (len(order) == count and 0 <= order.min() <= order.max() < count)
    if not (fits and 0 <= learner.clock.position < count):
        raise InputError("This epoch was begun on other examples. Reset the run to use these.")


def log_row(
    learner: Learner, method: Method, training: AnyExamples, validation: AnyExamples
) -> Floats:
    """The learner as it stands, as a row of the log."""
    scores = (measures.score(learner.network, part) for part in (training, validation))
    clock = learner.clock
    return np.array([clock.epoch, clock.update, *next(scores), *next(scores), learner.rate(method)])


def whole_epochs_later(clock: Clock, count: int, examples: int) -> Clock:
    """After `count` updates that each take every example."""
    return Clock(clock.epoch + count, clock.update + count, 0, clock.examples + count * examples)


def _train_by_newton(
    learner: Learner,
    method: Method,
    training: AnyExamples,
    validation: AnyExamples,
    updates: int,
    until_mistake: bool,
) -> tuple[Learner, Floats]:
    log = []
    for _ in range(updates):
        memory = working_memory(learner, method, training)
        network, damping = newton.step(
            learner.network, method, training, memory.scalars[rules.DAMPING]
        )
        memory.scalars[rules.DAMPING] = damping
        clock = whole_epochs_later(learner.clock, 1, len(measures.each_of(training)))
        learner = Learner(network, clock, memory)
        log.append(log_row(learner, method, training, validation))
        if until_mistake and log[-1][epochs.TRAIN_ACCURACY] < 1:
            break
    return learner, np.array(log).reshape(-1, epochs.LOG_COLUMNS)
