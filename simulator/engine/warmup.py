"""Compiles every kernel, or loads it from the cache, so that nothing has to wait for one later.

An installer can do it ahead of the first launch, with `python -m simulator.engine.warmup`.
"""

from collections.abc import Iterator

import numpy as np

from simulator.engine import measures
from simulator.engine.builders import Wiring, layered
from simulator.engine.kernels import passes
from simulator.engine.kernels.layout import Examples
from simulator.engine.learner import Learner, train, working_memory
from simulator.engine.method import Method

READY_TO_TRAIN = 0.85  # the progress at which a network can be trained and drawn


def warm_up() -> Iterator[float]:
    """Yields the share that is done. It takes seconds the first time, and then next to none."""
    network = layered((1, 1), ("linear",), False, Wiring(np.random.default_rng(0)))
    learner, method, example = Learner(network), Method(), Examples(*np.zeros((2, 1, 1)))
    yield 0.0
    measures.score(network, example)
    yield 0.4
    measures.respond(network, example.inputs)
    yield 0.45
    memory = working_memory(learner, method, example)
    passes.apply_rule(method.for_kernel(network.structure), memory, *np.zeros((2, 2)))
    yield 0.55
    train(learner, method, example, example, 1)
    yield READY_TO_TRAIN
    measures.backpropagate(network, example)
    yield 0.92
    measures.gauss_newton(network, example.inputs)
    yield 1.0


if __name__ == "__main__":
    list(warm_up())
