"""What a unit makes of its net input, with each derivative under its function."""

import math

import numpy as np

from simulator.arrays import Floats
from simulator.engine.kernels.compiler import Index, formula

THRESHOLD, LINEAR, SIGMOID, TANH, RELU, SOFTMAX = range(6)

ACTIVATIONS = {
    "threshold": THRESHOLD,
    "linear": LINEAR,
    "sigmoid": SIGMOID,
    "tanh": TANH,
    "relu": RELU,
    "softmax": SOFTMAX,
}

_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_C2, _C3, _C4, _C5, _C6, _C7, _C8, _C9, _C10, _C11, _C12, _C13 = (
    1 / math.factorial(power) for power in range(2, 14)
)


@formula
def exp(x: float) -> float:
    """eˣ = 2ᵏ·eʳ by its series. The C library's is no more exact, and does not vectorise."""
    x = min(max(x, -700.0), 700.0)
    k = np.rint(x * (1 / _LN2_HIGH))
    r = (x - k * _LN2_HIGH) - k * _LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    low = (_C2 + _C3 * r) + r2 * (_C4 + _C5 * r)
    middle = (_C6 + _C7 * r) + r2 * (_C8 + _C9 * r)
    high = (_C10 + _C11 * r) + r2 * (_C12 + _C13 * r)
    series = 1.0 + (r + r2 * (low + r4 * (middle + r4 * high)))
    # Adding 2⁵² leaves the biased exponent in the lowest bits, from where it is shifted home.
    exponent = np.float64(k + (2.0**52 + 1023)).view(np.uint64)
    return series * np.uint64(exponent << np.uint64(52)).view(np.float64)


@formula
def activate(kind: int, net: Floats, out: Floats, start: Index, stop: Index) -> None:
    if kind == TANH:
        for i in range(start, stop):
            out[i] = 1.0 - 2.0 / (exp(2.0 * net[i]) + 1.0)
    elif kind == SIGMOID:
        for i in range(start, stop):
            out[i] = 1.0 / (1.0 + exp(-net[i]))
    elif kind == RELU:
        for i in range(start, stop):
            out[i] = max(net[i], 0.0)
    elif kind == THRESHOLD:
        for i in range(start, stop):
            out[i] = 1.0 if net[i] > 0.0 else 0.0
    else:
        for i in range(start, stop):
            out[i] = net[i]


@formula
def slope(kind: int, out: float) -> float:
    """The derivative of the activation, from the unit's output."""
    if kind == TANH:
        return 1.0 - out * out
    if kind == SIGMOID:
        return out * (1.0 - out)
    if kind == RELU:
        return 1.0 if out > 0.0 else 0.0
    if kind == THRESHOLD:
        return 0.0
    return 1.0


@formula
def softmax(net: Floats, out: Floats, first: Index, end: Index, width: Index) -> None:
    """Over units first..end, for each of `width` examples."""
    for example in range(width):
        largest = -math.inf
        for unit in range(first, end):
            largest = max(largest, net[unit * width + example])
        for unit in range(first, end):
            out[unit * width + example] = net[unit * width + example] - largest
    for i in range(first * width, end * width):
        out[i] = exp(out[i])
    for example in range(width):
        total = 0.0
        for unit in range(first, end):
            total += out[unit * width + example]
        for unit in range(first, end):
            out[unit * width + example] /= total
