"""Newton–Raphson with damping (Levenberg–Marquardt): Δw = −(H + μI)⁻¹ ∇E′."""

from functools import cache

import numpy as np
from threadpoolctl import threadpool_limits

from simulator.arrays import Floats
from simulator.engine import measures
from simulator.engine.kernels.layout import AnyExamples
from simulator.engine.method import Method
from simulator.engine.network import Network
from simulator.errors import InputError

MAX_HESSIAN_WEIGHTS = 4000  # 128 MB, and seconds for each solution
DAMPING_FACTOR = 10.0
LEAST_DAMPING, MOST_DAMPING = 1e-12, 1e12


@cache
def one_blas_thread() -> None:
    """With more threads, BLAS's sums depend on their number, and they take the window's core."""
    threadpool_limits(1, user_api="blas")


def require_room_for_hessian(network: Network, purpose: str, instead: str) -> None:
    count = len(network.weights)
    if count > MAX_HESSIAN_WEIGHTS:
        raise InputError(
            f"{purpose} needs the full Hessian, which for {count:,} weights would take"
            f" {8 * count**2 / 1e9:,.1f} GB; the limit is {MAX_HESSIAN_WEIGHTS:,} weights."
            f" Use {instead} instead."
        )


def _scale(method: Method, examples: AnyExamples) -> int:
    return len(examples.inputs) if method.sum_gradients else 1


def penalised_error(network: Network, method: Method, examples: AnyExamples) -> float:
    """E′ = E + (λ/2) Σ w² + λ₁ Σ |w|."""
    weights = network.weights * method.for_kernel(network.structure).penalised
    penalty = method.decay / 2 * np.square(weights).sum() + method.l1 * np.abs(weights).sum()
    return _scale(method, examples) * measures.score(network, examples).error + float(penalty)


def hessian(
    network: Network, method: Method, examples: AnyExamples, diagonal: bool = False
) -> Floats:
    """The Gauss–Newton Hessian of E′, or only its diagonal."""
    one_blas_thread()
    decay = method.decay * method.for_kernel(network.structure).penalised
    curvature = _scale(method, examples) * measures.gauss_newton(network, examples.inputs, diagonal)
    return curvature + (decay if diagonal else np.diag(decay))


def step(
    network: Network, method: Method, examples: AnyExamples, damping: float
) -> tuple[Network, float]:
    """One update and the next μ. μ grows until the step lowers E′, then shrinks for the next."""
    free, weights = np.flatnonzero(network.structure.trainable), network.weights
    penalised = method.for_kernel(network.structure).penalised
    slope = _scale(method, examples) * measures.gradient(network, examples)
    slope += penalised * (method.decay * weights + method.l1 * np.sign(weights))
    curvature = hessian(network, method, examples)[np.ix_(free, free)]
    before = penalised_error(network, method, examples)
    while damping <= MOST_DAMPING:
        trial = weights.copy()
        try:
            trial[free] -= np.linalg.solve(curvature + damping * np.eye(len(free)), slope[free])
        except np.linalg.LinAlgError:
            trial = weights  # singular to working precision: more damping cures it
        if penalised_error(network.with_weights(trial), method, examples) < before:
            return network.with_weights(trial), max(damping / DAMPING_FACTOR, LEAST_DAMPING)
        damping *= DAMPING_FACTOR
    # At a minimum. Kept this high, μ would leave steps too small to notice a change of the data.
    return network, method.damping
