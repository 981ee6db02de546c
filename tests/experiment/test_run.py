from copy import copy
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.data.table import Tables
from simulator.engine import measures
from simulator.engine.kernels.epochs import EPOCH, TRAIN_ACCURACY, TRAIN_ERROR, VALIDATION_ERROR
from simulator.errors import InputError
from simulator.experiment import changes, edits
from simulator.experiment.lessons.model import Scene
from simulator.experiment.lessons.staging import stage
from simulator.experiment.pauses import Reason
from simulator.experiment.run import Run
from tests.experiment.sameness import assert_same
from tests.experiment.walks import small_experiment, small_run, table, train


def linear_unit(x, r, w, **values):
    settings = {"data": "typed", "inputs": 1, "hidden": 0, "biases": False, **values}
    return stage(Scene(settings=settings, examples=[([x], [r])], weights=[w]))


def until_pause(run, slices):
    for updates in slices:
        if pause := run.advance(int(updates)):
            return pause.reason, run.moment.update
    raise AssertionError("it never paused")


def test_a_linear_unit_pauses_before_overflow_and_carries_on_at_a_lower_rate():
    run = linear_unit(2, 1, 0, rate=1)
    pause = run.train(1000)
    weights = [0]
    while abs(following := 2 - 3 * weights[-1]) <= 1e9:
        weights.append(following)
    assert weights[1:5] == [2, -4, 14, -40]
    assert (pause.reason, run.moment.update) == (Reason.DIVERGED, len(weights) - 1)
    assert "learning rate" in pause.message
    assert run.train(1).reason is Reason.DIVERGED
    run.change(rate=0.1)
    assert run.moment.network.weights == [weights[-1]]
    assert run.train(200).reason is Reason.EPOCHS
    assert_allclose(run.moment.network.weights, [0.5])


@pytest.mark.parametrize("activation", ["tanh", "linear", "relu"])
@pytest.mark.parametrize("momentum", [0, 0.5])
def test_a_network_that_diverged_learns_at_a_lower_rate(activation, momentum):
    def start():
        return small_run(
            data="line", hidden=(8, 8), activation=activation, momentum=momentum, rate=0.01
        )

    run, undisturbed = start(), start()
    run.train(3)
    before = run.moment.update
    run.change(rate=1000)
    assert run.train(1000).reason is Reason.DIVERGED
    assert np.isfinite(run.moment.log_row[TRAIN_ERROR])
    run.change(rate=0.01)
    assert run.moment.update >= before
    assert run.train(50).reason is Reason.EPOCHS
    undisturbed.train(53)
    assert run.moment.score(TRAIN).error < 1.5 * undisturbed.moment.score(TRAIN).error


def test_going_back_from_a_divergence_is_announced_and_can_be_undone():
    experiment = small_experiment(data="line", rate=2, batch=0)
    train(experiment, 1000)
    diverged = experiment.snapshot
    with pytest.raises(InputError):
        experiment.change(rate=1, decay=5)
    assert experiment.snapshot is diverged
    experiment.change(rate=0.01)
    assert "before it diverged" in experiment.notice
    assert experiment.snapshot.ghosts[-1].history is diverged.run.timeline.history
    experiment.undo()
    assert experiment.snapshot is diverged


def test_decay_that_overshoots_is_refused():
    run = small_run(rate=0.5)
    with pytest.raises(InputError, match="rate times the decay is 2"):
        run.change(decay=4)
    assert run.moment.settings.decay == 0


def test_decay_alone_shrinks_a_weight_by_its_share():
    run = linear_unit(0, 0, 1, rate=0.5, decay=0.2)
    for expected in (0.9, 0.81):
        run.train(updates=1)
        assert_allclose(run.moment.network.weights, [expected])


@pytest.mark.parametrize("key", ["rate", "momentum", "decay"])
def test_a_changed_number_keeps_the_weights_and_is_marked(key):
    run = small_run()
    run.train(100)
    before = run.moment
    run.change(**{key: 0.002})
    assert (run.moment.network, run.moment.clock) == (before.network, before.clock)
    ((update, epochs, label),) = run.timeline.marks
    assert (update, epochs) == (before.update, 100)
    assert label.endswith(": 0.002")


def test_a_typed_bias_gives_the_textbook_output():
    run = small_run(data="xor", hidden=(2,))
    structure = run.moment.structure
    links = [structure.link_id(link) for link in structure.incoming(structure.layer(-1)[0])]
    run.apply(edits.set_weights, {link: -1.0 if link.source == 0 else 0.0 for link in links})
    assert_allclose(
        measures.respond(run.moment.network, run.moment.data.points).out, 0.2689, atol=5e-5
    )


@pytest.mark.parametrize("data", ["circles", "drift"])
def test_reset_repeats_the_run_and_new_weights_does_not(data):
    run = small_run(data=data, momentum=0.9)
    start = run.moment
    run.train(updates=100)
    first = run.moment
    run.apply(edits.reset)
    assert (run.moment.update, len(run.timeline.history)) == (0, 1)
    run.train(updates=100)
    assert_same(run.moment, first)
    run.apply(changes.new_weights)
    assert run.moment.update == 0
    assert (run.moment.network.weights != start.network.weights).all()
    assert_same(run.moment.data, start.data)


def test_a_short_last_batch_is_an_update_of_its_own():
    run = small_run(points=10, validation=0, batch=4)
    run.train(1)
    assert run.moment.clock._asdict() == {"epoch": 1, "update": 3, "position": 0, "examples": 10}


@pytest.mark.parametrize(("epochs", "updates", "reached"), [(1, 50, 50), (5, 3, 70), (0, 0, 0)])
def test_training_for_epochs_and_updates_reaches_both(epochs, updates, reached):
    run = small_run()
    run.train(epochs, updates=updates)
    assert run.moment.update == reached


def test_test_labels_change_the_test_error_and_nothing_else():
    held_out = table(seed=1)
    *inputs, kinds = held_out.columns
    flipped = replace(held_out, columns=(*inputs, replace(kinds, codes=1 - kinds.codes)))
    runs = [Run.start(Tables(table(), test)) for test in (held_out, flipped)]
    for run in runs:
        run.train()
    assert_same(runs[0].moment.learner, runs[1].moment.learner)
    assert_same(runs[0].timeline.history, runs[1].timeline.history)
    assert runs[0].moment.score(TEST).error != runs[1].moment.score(TEST).error


@pytest.mark.parametrize(
    ("reason", "values"),
    [
        (Reason.EPOCHS, {"stop_epoch": 7, "batch": 4}),
        (Reason.ERROR, {"stop_error": 0.05, "data": "blobs"}),
        (Reason.SOLVED, {"stop_solved": True, "data": "and", "hidden": 0}),
        (Reason.MISTAKE, {"stop_mistake": True, "data": "moons", "batch": 2}),
        (Reason.UPTURN, {"stop_upturn": True, "noise": 2, "patience": 5}),
        (Reason.EARLY, {"early_stopping": True, "noise": 2, "patience": 5}),
        *(
            (Reason.DIVERGED, {"data": "line", "hidden": 0, "rate": rate, "momentum": momentum})
            for rate, momentum in [(1.6, 0), (2.5, 0), (0.5, 0.9), (0.3, 0.99)]
        ),
    ],
)
def test_slicing_never_changes_where_a_run_pauses(reason, values):
    random = np.random.default_rng(0)
    slicings = [[1] * 20_000, [10**9] * 500, *(random.integers(1, top, 5000) for top in (9, 300))]
    runs = [small_run(**values) for _ in slicings]
    ends = {until_pause(run, slices) for run, slices in zip(runs, slicings, strict=True)}
    assert [found for found, _ in ends] == [reason]
    for run in runs[1:]:
        assert_same(run.moment, runs[0].moment)
        assert_same(run.timeline, runs[0].timeline)


def test_error_and_accuracy_conditions_pause_at_the_first_epoch_that_meets_them():
    free = small_run(data="and", hidden=0, rate=0.3)
    free.train(500)
    history = free.timeline.history[1:]
    for stop, met in [
        ({"stop_error": 0.2}, history[:, TRAIN_ERROR] < 0.2),
        ({"stop_solved": True}, history[:, TRAIN_ACCURACY] == 1),
    ]:
        run = small_run(data="and", hidden=0, rate=0.3, stop_epoch=500, **stop)
        run.train()
        assert run.moment.clock.epoch == history[met][0, EPOCH]
        assert run.train().reason is Reason.EPOCHS  # a condition that stays true lets it go on


def test_it_pauses_just_before_each_mistake():
    run = small_run(data="moons", hidden=0, rule="perceptron", noise=1, stop_mistake=True)
    run.train()
    for _ in range(10):
        before = copy(run)
        assert run.train().reason is Reason.MISTAKE
        before.train(updates=1)
        # The perceptron rule moves on mistakes alone: on the first of these updates and no other.
        assert_array_equal(before.moment.network.weights, run.moment.network.weights)
        assert run.moment.has_mistake_next


def test_early_stopping_returns_to_the_lowest_validation_error_once():
    run = small_run(noise=2, early_stopping=True, patience=10)
    assert run.train().reason is Reason.EARLY
    errors = run.timeline.history[:, VALIDATION_ERROR]
    assert run.moment.clock.epoch == errors.argmin()
    assert run.moment.score(VALIDATION).error == errors.min()
    head = run.timeline.head
    run.stops = replace(run.stops, stop_epoch=head.clock.epoch)
    assert until_pause(run, [10**9] * 99) == (Reason.EPOCHS, head.update)


def test_training_without_an_end_stops_early_even_after_an_earlier_stop():
    run = small_run(rate=0, early_stopping=True, patience=3)
    assert until_pause(run, [50] * 99) == (Reason.EARLY, 0)
    assert not any(run.advance(50) for _ in range(20))
    assert run.train().reason is Reason.EARLY


def test_early_stopping_returns_to_its_best_at_the_last_epoch_and_can_then_pass_it():
    run = small_run(noise=2, early_stopping=True, patience=1000, stop_epoch=200)
    reason, _ = until_pause(run, [70] * 999)
    errors = run.timeline.history[:, VALIDATION_ERROR]
    assert (reason, len(errors)) == (Reason.EPOCHS, 201)
    assert run.moment.clock.epoch == errors.argmin() < 200
    assert until_pause(run, [70] * 999) == (Reason.EPOCHS, run.timeline.head.update)
    assert run.advance(1) is None and run.moment.epochs > 200
