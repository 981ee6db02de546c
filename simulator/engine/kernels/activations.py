"""What a unit makes of its net input, with each derivative under its function."""

import math

from simulator.arrays import Floats
from simulator.engine.kernels.compiler import EIGHT, ZERO, Index, formula
from simulator.engine.kernels.lanes import (
    Lanes,
    at_least,
    at_most,
    eight,
    nearest_whole,
    span,
    step,
    store,
    two_to_the,
)

THRESHOLD, LINEAR, SIGMOID, TANH, RELU, SOFTMAX, SCALED_TANH = range(7)
HEIGHT, STEEPNESS = 1.7159, 2 / 3  # of Le Cun's tanh, which passes through (1, 1)

ACTIVATIONS = {
    "threshold": THRESHOLD,
    "linear": LINEAR,
    "sigmoid": SIGMOID,
    "tanh": TANH,
    "relu": RELU,
    "softmax": SOFTMAX,
    "scaled-tanh": SCALED_TANH,
}

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10


@formula
def exp(x: Lanes) -> tuple[Lanes, Lanes]:
    """eˣ as a numerator and a denominator, so that an activation needs only one division.

    eˣ = 2ᵏ·eʳ, where r is so small that Padé's fraction for eʳ is right to the last place.
    """
    x = at_most(at_least(x, -700.0), 700.0)
    k = nearest_whole(x * (1 / _LN2_HIGH))
    r = (x - k * _LN2_HIGH) - k * _LN2_LOW
    r2 = r * r
    even = 1.0 + r2 * (5 / 44 + r2 * (1 / 792 + r2 * (1 / 665280)))
    odd = 1 / 2 + r2 * (1 / 66 + r2 * (1 / 15840))
    return two_to_the(k) * (even + r * odd), even - r * odd


@formula
def tanh(x: Lanes) -> Lanes:
    above, below = exp(x + x)
    return (above - below) / (above + below)  # (e²ˣ − 1) / (e²ˣ + 1)


@formula
def activate(kind: Index, net: Floats, out: Floats, start: Index, stop: Index) -> None:
    """Eight at a time, so it may run past `stop` into units whose turn is still to come."""
    for i in span(start, stop, EIGHT):
        x = eight(net, i)
        if kind == TANH:
            x = tanh(x)
        elif kind == SCALED_TANH:
            x = HEIGHT * tanh(STEEPNESS * x)
        elif kind == SIGMOID:
            above, below = exp(x)
            x = above / (above + below)  # eˣ / (eˣ + 1)
        elif kind == RELU:
            x = at_least(x, 0.0)
        elif kind == THRESHOLD:
            x = step(x)
        store(out, i, x)


@formula
def slope(kind: Index, out: Lanes) -> Lanes:
    """The derivative of the activation, from the unit's output."""
    if kind == TANH:
        return 1.0 - out * out
    if kind == SCALED_TANH:
        return STEEPNESS * HEIGHT - STEEPNESS / HEIGHT * out * out
    if kind == SIGMOID:
        return out * (1.0 - out)
    if kind == RELU:
        return step(out)
    if kind == THRESHOLD:
        return 0.0
    return 1.0


@formula
def softmax(net: Floats, out: Floats, first: Index, end: Index, width: Index) -> None:
    """Over units first..end, for each of `width` examples."""
    for example in span(ZERO, width):
        largest = -math.inf
        for unit in span(first, end):
            largest = at_least(net[unit * width + example], largest)
        for unit in span(first, end):
            out[unit * width + example] = net[unit * width + example] - largest
    for i in span(first * width, end * width, EIGHT):
        above, below = exp(eight(out, i))
        store(out, i, above / below)
    for example in span(ZERO, width):
        total = 0.0
        for unit in span(first, end):
            total += out[unit * width + example]
        for unit in span(first, end):
            out[unit * width + example] /= total
