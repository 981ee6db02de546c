"""The two shapes of weighted sum. Both read a matrix of `count` rows of `length` numbers, which
starts at matrix[first] with its rows `stride` apart, and take four rows at a time to save loads."""

from simulator.arrays import Floats
from simulator.engine.kernels.compiler import ONE, ZERO, Index, formula, index, summation

TWO, THREE, FOUR = index(2), index(3), index(4)


@summation
def add_dots(
    total: Floats,
    at: Index,
    scale: float,
    vector: Floats,
    start: Index,
    matrix: Floats,
    first: Index,
    stride: Index,
    count: Index,
    length: Index,
) -> None:
    """total[at + k] += scale × (row k · vector[start:])."""
    k = ZERO
    while k + FOUR <= count:
        row = first + k * stride
        a = b = c = d = 0.0
        for i in range(length):
            value = vector[start + i]
            a += matrix[row + i] * value
            b += matrix[row + stride + i] * value
            c += matrix[row + TWO * stride + i] * value
            d += matrix[row + THREE * stride + i] * value
        total[at + k] += scale * a
        total[at + k + ONE] += scale * b
        total[at + k + TWO] += scale * c
        total[at + k + THREE] += scale * d
        k += FOUR
    while k < count:
        a = 0.0
        for i in range(length):
            a += matrix[first + k * stride + i] * vector[start + i]
        total[at + k] += scale * a
        k += ONE


@formula
def add_rows(
    total: Floats,
    at: Index,
    factors: Floats,
    start: Index,
    step: Index,
    matrix: Floats,
    first: Index,
    stride: Index,
    count: Index,
    length: Index,
) -> None:
    """total[at:] += Σₖ factors[start + k·step] × row k."""
    k = ZERO
    while k + FOUR <= count:
        row, factor = first + k * stride, start + k * step
        a, b = factors[factor], factors[factor + step]
        c, d = factors[factor + TWO * step], factors[factor + THREE * step]
        for i in range(length):
            total[at + i] = (
                total[at + i]
                + a * matrix[row + i]
                + b * matrix[row + stride + i]
                + c * matrix[row + TWO * stride + i]
                + d * matrix[row + THREE * stride + i]
            )
        k += FOUR
    while k < count:
        a = factors[start + k * step]
        for i in range(length):
            total[at + i] += a * matrix[first + k * stride + i]
        k += ONE
