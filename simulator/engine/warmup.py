"""Compiles every kernel, or loads it from the cache, so that nothing has to wait for one later.

An installer can do it ahead of the first launch, with `python -m simulator.engine.warmup`.
"""

from collections.abc import Iterator

import numpy as np

from simulator.engine import measures
from simulator.engine.builders import Wiring, layered
from simulator.engine.kernels import passes
from simulator.engine.kernels.layout import Examples, Hinted
from simulator.engine.learner import Learner, train, working_memory
from simulator.engine.method import Method
from simulator.engine.recurrence import with_loops

READY_TO_TRAIN = 0.44  # the progress at which a network can be trained, stepped and drawn


def warm_up() -> Iterator[float]:
    """Yields the share that is done. It takes seconds the first time, and then next to none."""
    wiring = Wiring(np.random.default_rng(0))
    network = layered((1, 1), ("linear",), False, wiring)
    learner, method, example = Learner(network), Method(), Examples(*np.zeros((2, 1, 1)))
    yield 0.0
    measures.score(network, example)
    yield 0.19
    measures.respond(network, example.inputs)
    yield 0.21
    memory = working_memory(learner, method, example)
    passes.apply_rule(method.for_kernel(network.structure), memory, *np.zeros((2, 2)))
    yield 0.26
    train(learner, method, example, example, 1)
    yield 0.4
    measures.backpropagate(network, example)
    yield READY_TO_TRAIN
    measures.gauss_newton(network, example.inputs)
    yield 0.48
    train(learner, method, Hinted(*example, example.inputs, 1.0), example, 1)
    yield 0.7
    looped = with_loops(layered((1, 1, 1), ("linear",) * 2, False, wiring), ("self",), wiring)
    train(Learner(looped), method, example, example, 1)
    yield 1.0


if __name__ == "__main__":
    list(warm_up())
