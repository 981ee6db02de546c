import os
import pickle
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chisquare

from simulator.engine import measures
from simulator.engine.builders import Wiring, layered
from simulator.engine.kernels import epochs
from simulator.engine.kernels.layout import Examples
from simulator.engine.learner import Clock, Learner, log_row, train
from simulator.engine.method import RULES, Method
from simulator.errors import InputError
from tests.engine import reference

METHODS = [
    *(Method(rule, rate=0.01, momentum=0.5, batch=4, shuffle_key=7) for rule in RULES),
    *(Method(batch=batch, shuffle_key=7) for batch in (1, 5, 0)),
]


def problems():
    random = np.random.default_rng(0)
    networks = [
        layered((5, 13, 6, 3), ("tanh", "relu", "softmax"), True, Wiring(random)),
        reference.random_network(random, ("sigmoid", True), largest=11),
    ]
    return [(n, *(reference.random_examples(random, n, k) for k in (11, 3))) for n in networks]


def single_weight(weight, x, r):
    network = layered((1, 1), ("linear",), False, Wiring(np.random.default_rng(0), biases=False))
    example = Examples(np.full((1, 1), x), np.full((1, 1), r))
    return Learner(network.with_weights(np.array([weight]))), example


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("slices", [[1] * 30, [7, 0, 2, 21]])
def test_slicing_changes_no_bit(method, slices):
    for network, *parts in problems():
        whole, whole_log = train(Learner(network), method, *parts, 30)
        learner, logs = Learner(network), []
        for updates in slices:
            learner, log = train(learner, method, *parts, updates)
            logs.append(log)
        assert learner.clock == whole.clock
        assert_array_equal(learner.network.weights, whole.network.weights)
        assert_array_equal(np.vstack(logs), whole_log)


@pytest.mark.parametrize("method", METHODS)
def test_the_log_holds_exactly_what_is_measured_afterwards(method):
    network, *parts = problems()[0]
    start = Learner(network)
    learner, log = train(start, method, *parts, start.updates_until(3, method, 11))
    assert log[:, epochs.EPOCH].tolist() == [1, 2, 3]
    assert_array_equal(log[-1], log_row(learner, method, *parts))


@pytest.mark.parametrize("batch", [1, 7, 70, 0])
def test_slicing_changes_no_bit_where_the_batch_size_changes_within_an_epoch(batch):
    network, _, validation = problems()[0]
    examples = reference.random_examples(np.random.default_rng(0), network, 150)
    learner = start = train(Learner(network), Method(shuffle_key=7), examples, validation, 3)[0]
    method = Method(batch=batch, shuffle_key=7)
    for _ in range(9):
        learner = train(learner, method, examples, validation, 1)[0]
    whole = train(start, method, examples, validation, 9)[0]
    assert_array_equal(learner.network.weights, whole.network.weights)


def test_an_online_update_uses_the_very_gradient_that_is_shown():
    for network, examples, validation in problems():
        after = train(Learner(network), Method(rate=1, momentum=0.5), examples, validation, 1)[0]
        shown = measures.gradient(network, reference.part(examples, slice(1)))
        assert_array_equal(after.memory.first, -shown * network.structure.trainable)


def test_training_leaves_its_arguments_alone():
    network, *parts = problems()[0]
    method = Method(momentum=0.9, shuffle_key=3)
    learner = train(Learner(network), method, *parts, 5)[0]
    first, second = (train(learner, method, *parts, 100)[0] for _ in range(2))
    assert_array_equal(first.network.weights, second.network.weights)


def test_a_short_last_batch_is_its_own_update():
    network, examples, validation = problems()[0]
    ten, method = reference.part(examples, slice(10)), Method(batch=4)
    assert Learner(network).updates_until(1, method, 10) == 3
    assert train(Learner(network), method, ten, validation, 3)[0].clock == Clock(1, 3, 0, 10)


def test_updates_take_the_rows_they_announce():
    network, examples, validation = problems()[0]
    method = Method(batch=3, shuffle_key=5)
    learner = Learner(network).taking_next(9, method, 11)
    assert learner.next_rows(method, 11)[0] == 9
    seen = []
    for _ in range(8):
        rows, before = learner.next_rows(method, 11), learner.network
        learner = train(learner, method, examples, validation, 1)[0]
        slope = reference.gradient(before, reference.part(examples, rows))
        assert_allclose(learner.network.weights, before.weights - method.rate * slope, atol=1e-13)
        seen.extend(rows)
    assert sorted(seen[:11]) == sorted(seen[11:]) == list(range(11))
    assert seen[:11] != seen[11:]


def test_every_order_is_as_likely_whatever_the_last_was():
    learner, method = single_weight(0.0, 0.0, 0.0)[0], Method(shuffle_key=1)
    orders = [
        tuple(replace(learner, clock=Clock(epoch)).epoch_order(method, 4))
        for epoch in range(12_000)
    ]
    pairs = Counter(zip(orders[::2], orders[1::2], strict=True))
    assert len(pairs) == 24**2
    assert chisquare(list(Counter(orders).values())).pvalue > 1e-3
    assert chisquare(list(pairs.values())).pvalue > 1e-3


@pytest.mark.parametrize("batch", [1, 3])
def test_it_can_stop_just_before_a_mistake(batch):
    network, (inputs, _), validation = problems()[0]
    labels = measures.classes_of(measures.respond(network, inputs).net)
    labels[7] = (labels[7] + 1) % 3
    examples, method = Examples(inputs, np.eye(3)[labels]), Method(rate=0, batch=batch)
    learner = train(Learner(network), method, examples, validation, 99, until_mistake=True)[0]
    assert learner.clock.update == 7 // batch


def test_too_high_a_rate_overshoots_ever_further():
    learner, example = single_weight(0.0, 2.0, 1.0)
    after = [train(learner, Method(rate=1), example, example, n)[0] for n in (1, 2, 3, 4)]
    assert [each.network.weights.item() for each in after] == [2, -4, 14, -40]


def test_decay_alone_takes_a_tenth_off_each_time():
    learner, example = single_weight(1.0, 0.0, 0.0)
    after = [train(learner, Method(rate=0.5, decay=0.2), example, example, n)[0] for n in (1, 2)]
    assert [each.network.weights.item() for each in after] == pytest.approx([0.9, 0.81])


def test_an_epoch_that_does_not_fit_the_examples_is_refused():
    learner, example = single_weight(1.0, 0.0, 0.0)
    with pytest.raises(InputError, match="no training examples"):
        train(learner, Method(), reference.nothing_like(example), example, 1)
    for stale in (replace(learner, order=np.arange(5)), replace(learner, clock=Clock(position=1))):
        with pytest.raises(InputError, match="other examples"):
            train(stale, Method(), example, example, 1)


def test_python_runs_on_while_a_kernel_trains(monkeypatch):
    kernel, calls, seen = epochs.train, [], set()
    monkeypatch.setattr(epochs, "train", lambda *given: calls.append(given) or kernel(*given))
    network, *parts = problems()[0]
    worker = threading.Thread(target=train, args=(Learner(network), Method(), *parts, 300_000))
    worker.start()
    while worker.is_alive():
        clocks = (a for given in calls for a in given if getattr(a, "dtype", None) == np.int64)
        seen.update(int(clock[epochs.UPDATE]) for clock in clocks)
    assert seen - {0, 300_000}


UNCOMPILED = """
import pickle, sys
from simulator.engine import learner, measures
results = []
for network, method, *parts in pickle.load(sys.stdin.buffer):
    after, log = learner.train(learner.Learner(network), method, *parts, 11, False)
    results.append((after.network.weights, log, measures.respond(network, parts[0].inputs).out))
pickle.dump(results, sys.stdout.buffer)
"""


def test_it_runs_uncompiled_and_agrees(pytestconfig):
    methods = [METHODS[i] for i in (3, 5, 6, 7)] + [Method("newton", damping=1e4)]
    cases = [(network, method, *parts) for network, *parts in problems() for method in methods]
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", UNCOMPILED],
        input=pickle.dumps(cases),
        stdout=subprocess.PIPE,
        env={**os.environ, "NUMBA_DISABLE_JIT": "1"},
        cwd=pytestconfig.rootpath,
        check=True,
    )
    for (network, method, *parts), theirs in zip(cases, pickle.loads(done.stdout), strict=True):
        after, log = train(Learner(network), method, *parts, 11)
        ours = after.network.weights, log, measures.respond(network, parts[0].inputs).out
        for compiled, uncompiled in zip(ours, theirs, strict=True):
            assert_allclose(compiled, uncompiled, atol=1e-10)
