"""The training loop: batches in shuffled order, with both errors measured after every epoch."""

from typing import NamedTuple

from simulator.arrays import Floats, Ints
from simulator.engine.kernels.compiler import ONE, ZERO, Index, formula, index, kernel
from simulator.engine.kernels.kinds import add_example_gradient, sweep
from simulator.engine.kernels.lanes import span
from simulator.engine.kernels.layout import AnyExamples, Indices, Plan, Signals
from simulator.engine.kernels.passes import GRADIENT, SCORE, apply_rule
from simulator.engine.kernels.rules import RATE, Memory, Rule, adapt_rate

# The clock, and the columns of the log, which begin with the same two.
EPOCH, UPDATE, POSITION, EXAMPLES = range(4)
TRAIN_ERROR, TRAIN_ACCURACY, VALIDATION_ERROR, VALIDATION_ACCURACY, STEP_SIZE = range(2, 7)
LOG_COLUMNS = 7


class Schedule(NamedTuple):
    batch: int
    sum_gradients: bool  # else their mean
    shuffle_key: Index  # 0 keeps the rows in order
    plain: bool  # Δw is −η ∂E/∂w and no more, and one backward pass gives all of it


@formula
def scramble(x: Index) -> Index:
    """SplitMix64 (Steele, Lea and Flood 2014): well-mixed bits from a counter."""
    x = x * index(0x9E3779B97F4A7C15)
    x = (x ^ (x >> index(30))) * index(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> index(27))) * index(0x94D049BB133111EB)
    return x ^ (x >> index(31))


@kernel
def arrange(order: Indices, key: Index, epoch: int) -> None:
    """An epoch's order depends on the key and the epoch alone, so it needs no saved state."""
    counter = scramble(key + index(epoch))
    for i in span(ZERO, len(order)):
        j = i
        if key != ZERO:
            j = ((scramble(counter + i) >> index(32)) * (i + ONE)) >> index(32)
        order[i] = order[j]
        order[j] = i


@kernel
def train(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    gradient: Floats,
    rule: Rule,
    memory: Memory,
    schedule: Schedule,
    training: AnyExamples,
    validation: AnyExamples,
    order: Indices,
    training_rows: Indices,
    validation_rows: Indices,
    clock: Ints,
    updates: int,
    until_mistake: bool,
    log: Floats,
) -> int:
    """Make the updates, and return how many epochs that added to the log.

    `order` is this epoch's. The two sets of rows count 0, 1, 2 … through their examples.
    """
    logged, offset = 0, rule.slope_offset
    # Where every update takes every example, the pass that scores one finds the next's gradient.
    looks_ahead, found_ahead = schedule.batch == len(order) > 1 and not schedule.plain, False
    rows = order[clock[POSITION] : clock[POSITION] + schedule.batch]
    for to_come in range(updates - 1, -1, -1):
        share = 1.0 if schedule.sum_gradients else 1.0 / len(rows)
        # All deltas are known before the first weight changes, so plain descent needs no buffer.
        total = weights if schedule.plain else gradient
        scale = -memory.scalars[RATE] * share if schedule.plain else share
        if len(rows) == 1:  # online
            add_example_gradient(plan, weights, signals, training, rows, offset, total, scale)
        elif not found_ahead:
            rows = training_rows if len(rows) == len(order) else rows  # as when found ahead
            sweep(plan, weights, signals, training, rows, GRADIENT, offset, total, scale)
        if not schedule.plain:
            apply_rule(rule, memory, weights, gradient)

        clock[UPDATE] += 1
        clock[EXAMPLES] += len(rows)
        clock[POSITION] += len(rows)
        if clock[POSITION] == len(order):
            clock[POSITION] = 0
            clock[EPOCH] += 1
            found_ahead = looks_ahead and len(rows) == len(order) and to_come > 0
            tasks = SCORE | GRADIENT if found_ahead else SCORE
            row = log[logged]
            logged += 1
            row[EPOCH], row[UPDATE] = clock[EPOCH], clock[UPDATE]
            row[TRAIN_ERROR], row[TRAIN_ACCURACY] = sweep(
                plan, weights, signals, training, training_rows, tasks, offset, total, scale
            )
            row[VALIDATION_ERROR], row[VALIDATION_ACCURACY] = sweep(
                plan, weights, signals, validation, validation_rows, SCORE, offset, total, scale
            )
            adapt_rate(rule, memory, clock[EPOCH], row[TRAIN_ERROR])
            row[STEP_SIZE] = memory.scalars[RATE]
            if not found_ahead:
                arrange(order, schedule.shuffle_key, clock[EPOCH])

        rows = order[clock[POSITION] : clock[POSITION] + schedule.batch]
        if until_mistake:
            scores = sweep(plan, weights, signals, training, rows, SCORE, offset, total, scale)
            if scores[1] < 1.0:
                break
    return logged
