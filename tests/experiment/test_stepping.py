import numpy as np
import pytest
from numpy.testing import assert_allclose

from simulator.data.dataset import TRAIN
from simulator.engine.network import LinkId
from simulator.experiment import edits
from simulator.experiment.lessons.model import Scene
from simulator.experiment.lessons.staging import stage
from simulator.experiment.stepping import Grain, Phase
from simulator.experiment.trace import Trace
from tests.experiment.sameness import assert_same, finished
from tests.experiment.walks import RULES_AND_BATCHES, small_experiment, small_run, train


def where(experiment):
    cursor = experiment.snapshot.cursor
    within = None if cursor is None or cursor.is_applied else cursor.index
    return experiment.snapshot.moment.update, within


@pytest.mark.parametrize("grain", Grain)
@pytest.mark.parametrize(("rule", "batch"), RULES_AND_BATCHES)
def test_steps_equal_a_run_and_stepping_back_retraces_them(grain, rule, batch):
    values = {"rule": rule, "batch": batch, "momentum": 0.5, "points": 7, "hidden": 2}
    experiment, run = small_experiment(**values), small_run(**values)
    run.train(2)
    path = []
    while experiment.snapshot.moment.update < run.moment.update:
        path.append((where(experiment), experiment.snapshot.moment))
        finished(experiment.step(grain))
    assert_same(experiment.snapshot.run, run)
    for place, moment in reversed(path):
        finished(experiment.step(grain, back=True))
        assert where(experiment) == place
        assert np.array_equal(experiment.snapshot.moment.network.weights, moment.network.weights)


@pytest.mark.parametrize("grain", Grain)
def test_stepping_retraces_its_way_across_edits(grain):
    experiment = small_experiment(points=10, hidden=2)
    for make in (lambda run: run.change(batch=3), lambda run: run.apply(edits.add_unit, 1)):
        train(experiment, 4)
        experiment.edit(make)
    train(experiment, experiment.snapshot.moment.updates_until(4))
    end, path = experiment.snapshot.moment, []
    while where(experiment) != (0, None):
        path.append(where(experiment))
        finished(experiment.step(grain, back=True))
    for place in reversed(path):
        finished(experiment.step(grain))
        assert where(experiment) == place
    assert experiment.snapshot.moment is end


def test_phases_come_in_the_algorithms_order():
    experiment, seen = small_experiment(hidden=2), []
    while experiment.snapshot.moment.update == 0:
        finished(experiment.step(Grain.PHASE))
        seen.append(experiment.snapshot.cursor.step[::2][:2])
    assert seen == [
        (Phase.PICK, None),
        *[(Phase.FORWARD, 1), (Phase.FORWARD, 2), (Phase.ERROR, None)],
        *[(Phase.OUTPUT_DELTAS, 2), (Phase.HIDDEN_DELTAS, 1)],
        *[(Phase.CHANGES, 2), (Phase.CHANGES, 1), (Phase.APPLY, None)],
    ]


def test_an_epoch_back_from_within_its_first_update_is_its_own_start():
    experiment = small_experiment()
    train(experiment, 28)
    finished(experiment.step(Grain.UNIT))
    finished(experiment.step(Grain.EPOCH, back=True))
    assert where(experiment) == (28, None)


def test_a_weight_typed_in_mid_update_keeps_the_cursor_with_new_numbers():
    experiment = small_experiment()
    for _ in range(3):
        finished(experiment.step(Grain.PHASE))
    place = where(experiment)
    experiment.edit(lambda run: run.apply(edits.set_weights, {LinkId(1, 3): 2.0}))
    assert where(experiment) == place
    assert experiment.snapshot.cursor.trace.before is experiment.snapshot.moment


@pytest.mark.parametrize("summed", [False, True])
@pytest.mark.parametrize(("rule", "batch"), RULES_AND_BATCHES[:12])
def test_the_terms_of_a_trace_add_up_to_the_real_update(rule, batch, summed):
    run = small_run(rule=rule, batch=batch, sum_gradients=summed, momentum=0.8, decay=0.1, l1=0.01)
    run.apply(edits.freeze, [LinkId(0, 8)])
    for _ in range(16):
        trace = Trace(run.moment)
        run.train(updates=1)
        assert_same(trace.after, run.moment)
        assert_allclose(sum(trace.terms), trace.change, atol=1e-14)
        gradients = [trace.example(number).gradient for number in range(len(trace.rows))]
        assert_allclose(trace.share * sum(gradients), trace.gradient, atol=1e-14)


def worked(example, weights, freeze_biases=False, **values):
    settings = {"data": "typed", "activation": "sigmoid", "rate": 0.5, **values}
    scene = Scene(
        settings=settings, examples=[example], weights=weights, freeze_biases=freeze_biases
    )
    return Trace(stage(scene).moment)


def test_matt_mazurs_worked_step():
    weights = [0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55]
    shape = {"hidden": 2, "outputs": 2, "output": "sigmoid-squared"}
    trace = worked(([0.05, 0.1], [0.01, 0.99]), weights, True, **shape)
    hidden = [0.35, 0.149780716, 0.199561432, 0.35, 0.249751144, 0.299502287]
    outputs = [0.6, 0.358916480, 0.408666186, 0.6, 0.511301270, 0.561370121]
    assert trace.after.network.weights.round(9).tolist() == hidden + outputs
    assert round(trace.example(0).error, 9) == 0.298371109
    assert round(trace.after.score(TRAIN).error, 9) == 0.291027774


def test_the_worked_step_with_one_hidden_unit():
    trace = worked(([1, 0], [1]), [0.1, 0.2, -0.1, 0.05, 0.3], hidden=1)
    assert trace.example(0).out[3:].round(6).tolist() == [0.574443, 0.222333]
    assert round(trace.example(0).error, 6) == 0.302383
    assert trace.change.round(6).tolist() == [0.028516, 0.028516, 0, 0.388834, 0.223363]
