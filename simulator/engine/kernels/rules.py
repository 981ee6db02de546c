"""Learning rules: from the gradient of one batch to the change of each weight."""

import math
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.engine.kernels.compiler import ZERO, formula
from simulator.engine.kernels.lanes import span

DESCENT, QUICKPROP, ADAM = range(3)

ADAM_MEAN, ADAM_SQUARE, ADAM_FLOOR = 0.9, 0.999, 1e-8
# Changes that fade away would end as subnormal numbers, which some processors crawl through.
NEGLIGIBLE = 1e-150

# Memory.scalars
RATE, LAST_ERROR, STEPS, DAMPING = range(4)


class Rule(NamedTuple):
    kind: int
    momentum: float  # α
    decay: float  # λ of (λ/2) Σ w²
    l1: float  # λ₁ of λ₁ Σ |w|
    max_growth: float  # Quickprop's μ
    slope_offset: float  # added to f′ at squared-error outputs, so that saturated ones still learn
    rate_window: int  # τ of the adaptive rate, in epochs; 0 keeps η as it is
    rate_up: float  # a
    rate_down: float  # b
    clip: float  # the greatest length of a gradient; 0 for none
    trainable: Floats  # 1 where a weight may change, else 0
    penalised: Floats  # 1 where decay applies, else 0


class Memory(NamedTuple):
    """What a rule carries from one update to the next."""

    first: Floats  # the last Δw; for Adam, the running mean of the gradient
    second: Floats  # Quickprop's last gradient; Adam's running mean square
    scalars: Floats

    @classmethod
    def blank(cls, weights: int, scalars: Floats) -> "Memory":
        return cls(np.zeros(weights), np.zeros(weights), scalars)


@formula
def take_slope(rule: Rule, gradient: Floats, weight: float, i: int) -> float:
    """∂E′/∂w = ∂E/∂w + λw + λ₁ sign(w), or zero for a frozen or pruned weight.

    It clears the gradient's entry for the next batch.
    """
    slope, gradient[i] = gradient[i], 0.0
    sign = 1.0 if weight > 0.0 else -1.0 if weight < 0.0 else 0.0
    penalty = rule.decay * weight + rule.l1 * sign
    return rule.trainable[i] * (slope + rule.penalised[i] * penalty)


@formula
def clip(rule: Rule, gradient: Floats) -> None:
    """Shorten a gradient that is too long, keeping its direction."""
    squares = 0.0
    for i in span(ZERO, len(gradient)):
        squares += rule.trainable[i] * gradient[i] * gradient[i]
    if squares > rule.clip * rule.clip:
        share = rule.clip / math.sqrt(squares)
        for i in span(ZERO, len(gradient)):
            gradient[i] *= share


@formula
def descend(rule: Rule, memory: Memory, weights: Floats, gradient: Floats) -> None:
    """Δw = −η ∂E′/∂w + α Δw_previous."""
    rate, last_change = memory.scalars[RATE], memory.first
    for i in range(len(weights)):
        slope = take_slope(rule, gradient, weights[i], i)
        change = -rate * slope + rule.momentum * last_change[i]
        last_change[i] = 0.0 if abs(change) < NEGLIGIBLE else change
        weights[i] += last_change[i]


@formula
def quickprop(rule: Rule, memory: Memory, weights: Floats, gradient: Floats) -> None:
    """Fahlman 1988: jump to the bottom of the parabola through this slope and the last."""
    rate, last_change, last_slope = memory.scalars[RATE], memory.first, memory.second
    shrink = rule.max_growth / (1.0 + rule.max_growth)
    for i in range(len(weights)):
        slope = take_slope(rule, gradient, weights[i], i)
        last, change = last_change[i], 0.0
        if last == 0.0 or slope * last < 0.0:  # starting out, or still going downhill
            change -= rate * slope
        if last != 0.0:
            if (slope - shrink * last_slope[i]) * last < 0.0:  # the bottom is too far, or behind
                change += rule.max_growth * last
            elif slope != last_slope[i]:
                change += last * slope / (last_slope[i] - slope)
        last_change[i] = 0.0 if abs(change) < NEGLIGIBLE else change
        last_slope[i] = slope
        weights[i] += last_change[i]


@formula
def adam(rule: Rule, memory: Memory, weights: Floats, gradient: Floats) -> None:
    """Kingma and Ba 2015: Δw = −η m̂ / (√v̂ + ε), from running means of the slope and its square."""
    mean, square = memory.first, memory.second
    memory.scalars[STEPS] += 1.0
    rate = memory.scalars[RATE] / (1.0 - ADAM_MEAN ** memory.scalars[STEPS])
    unbias = 1.0 / (1.0 - ADAM_SQUARE ** memory.scalars[STEPS])
    for i in range(len(weights)):
        slope = take_slope(rule, gradient, weights[i], i)
        m = ADAM_MEAN * mean[i] + (1.0 - ADAM_MEAN) * slope
        v = ADAM_SQUARE * square[i] + (1.0 - ADAM_SQUARE) * slope * slope
        mean[i] = 0.0 if abs(m) < NEGLIGIBLE else m
        square[i] = 0.0 if v < NEGLIGIBLE else v
        weights[i] -= rate * m / (math.sqrt(v * unbias) + ADAM_FLOOR)


@formula
def adapt_rate(rule: Rule, memory: Memory, epoch: int, error: float) -> None:
    """Every τ epochs: η += a if the error fell over them, else η −= bη."""
    if rule.rate_window == 0 or epoch % rule.rate_window != 0:
        return
    if error < memory.scalars[LAST_ERROR]:
        memory.scalars[RATE] += rule.rate_up
    else:
        memory.scalars[RATE] -= rule.rate_down * memory.scalars[RATE]
    memory.scalars[LAST_ERROR] = error
