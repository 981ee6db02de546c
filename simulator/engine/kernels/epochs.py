"""The training loop: batches in shuffled order, with both errors measured after every epoch."""

from typing import NamedTuple

from simulator.arrays import Floats, Ints
from simulator.engine.kernels.compiler import ONE, ZERO, Index, formula, index, inlined, kernel
from simulator.engine.kernels.layout import Examples, Indices, Plan, Signals
from simulator.engine.kernels.passes import (
    add_chunk_gradient,
    add_error_gradient,
    apply_rule,
    evaluate,
)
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
    for i in range(index(len(order))):
        j = i
        if key != ZERO:
            j = ((scramble(counter + i) >> index(32)) * (i + ONE)) >> index(32)
        order[i] = order[j]
        order[j] = i


@inlined
def has_mistake(
    plan: Plan, weights: Floats, signals: Signals, examples: Examples, rows: Indices
) -> bool:
    for row in rows:
        one = Examples(examples.inputs[row : row + ONE], examples.targets[row : row + ONE])
        if evaluate(plan, weights, signals, one)[1] < 1.0:
            return True
    return False


@kernel
def train(
    plan: Plan,
    weights: Floats,
    signals: Signals,
    gradient: Floats,
    rule: Rule,
    memory: Memory,
    schedule: Schedule,
    training: Examples,
    validation: Examples,
    order: Indices,
    clock: Ints,
    updates: int,
    until_mistake: bool,
    log: Floats,
) -> int:
    """Make the updates, and return how many epochs that added to the log."""
    logged = 0
    rows = order[clock[POSITION] : clock[POSITION] + schedule.batch]
    for _ in range(updates):
        share = 1.0 if schedule.sum_gradients else 1.0 / len(rows)
        # All deltas are known before the first weight changes, so plain descent needs no buffer.
        total = weights if schedule.plain else gradient
        scale = -memory.scalars[RATE] * share if schedule.plain else share
        offset = rule.slope_offset
        if len(rows) == 1:  # the same pass, compiled for a width known to be one
            add_chunk_gradient(plan, weights, signals, training, rows, ONE, offset, total, scale)
        else:
            add_error_gradient(plan, weights, signals, training, rows, offset, total, scale)
        if not schedule.plain:
            apply_rule(rule, memory, weights, gradient)

        clock[UPDATE] += 1
        clock[EXAMPLES] += len(rows)
        clock[POSITION] += len(rows)
        if clock[POSITION] == len(order):
            clock[POSITION] = 0
            clock[EPOCH] += 1
            row = log[logged]
            logged += 1
            row[EPOCH], row[UPDATE] = clock[EPOCH], clock[UPDATE]
            row[TRAIN_ERROR], row[TRAIN_ACCURACY] = evaluate(plan, weights, signals, training)
            scores = evaluate(plan, weights, signals, validation)
            row[VALIDATION_ERROR], row[VALIDATION_ACCURACY] = scores
            adapt_rate(rule, memory, clock[EPOCH], row[TRAIN_ERROR])
            row[STEP_SIZE] = memory.scalars[RATE]
            arrange(order, schedule.shuffle_key, clock[EPOCH])

        rows = order[clock[POSITION] : clock[POSITION] + schedule.batch]
        if until_mistake and has_mistake(plan, weights, signals, training, rows):
            break
    return logged
