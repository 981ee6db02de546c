"""The arithmetic behind the views of a network's inside."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from simulator.engine import measures
from simulator.engine.network import LinkId
from simulator.experiment import edits, hidden, past
from simulator.experiment.run import Run
from simulator.experiment.significance import sensitivities, weight_sizes


def trained(epochs=3, **settings):
    run = Run.start(**settings)
    run.train(epochs)
    return run


def with_shortcut(run):
    ids = run.moment.structure.ids
    link = LinkId(int(ids[1]), int(ids[-1]))
    run.apply(edits.add_link, link)
    run.apply(edits.set_weights, {link: 0.7})
    return run


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "iris", "hidden": "5,3"},
        {"data": "iris", "hidden": "0"},
        {"data": "circles", "hidden": "4", "activation": "sigmoid", "biases": False},
        {"data": "moons", "hidden": "4,4", "activation": "relu", "output": "tanh"},
        {"data": "sine", "hidden": "3"},
    ],
)
def test_sensitivity_equals_finite_differences(settings):
    run = trained(**settings)
    moment = (with_shortcut(run) if run.moment.structure.hidden else run).moment
    inputs, step = moment.examples().inputs, 1e-6
    expected = []
    for nudge in step * np.eye(inputs.shape[1]):
        above, below = (measures.respond(moment.network, inputs + s * nudge).out for s in (1, -1))
        expected.append(np.abs(above - below).mean() / (2 * step))
    assert sensitivities(moment.network, inputs) == pytest.approx(expected, rel=1e-6)


def test_noise_inputs_rank_last_by_both_measures():
    moment = trained(60, data="irrelevant", points=600, hidden="6", decay=0.003).moment
    network = moment.network
    for values in (weight_sizes(network), sensitivities(network, moment.examples().inputs)):
        assert set(np.argsort(-values)[:3]) == {0, 1, 2}


def test_components_are_those_of_scikit_learn_and_keep_facing_one_way():
    moment = trained(data="iris", hidden="6").moment
    codes = hidden.codes_of(moment, 1, moment.data.points)
    oracle = PCA(2).fit(codes)
    for sign in (1, -1):
        directions, share = hidden.components(codes, sign * oracle.components_)
        assert directions == pytest.approx(sign * oracle.components_)
        assert share == pytest.approx(oracle.explained_variance_ratio_.sum())


def test_the_layers_above_answer_a_code_as_the_network_answers_its_example():
    run = trained(data="iris", hidden="5,2,4")
    moment, points = run.moment, run.moment.data.points
    for layer in (1, 2, 3):
        above = hidden.seen_from(moment, layer).network
        answers = measures.respond(above, hidden.codes_of(moment, layer, points)).out
        assert answers == pytest.approx(measures.respond(moment.network, points).out)
    assert hidden.seen_from(with_shortcut(run).moment, 2) is None


def test_a_path_breaks_at_an_edit_and_has_no_value_before_its_link_existed():
    run = trained(1, data="moons", hidden="2")
    run.apply(edits.add_unit, 1)
    run.train(1)
    structure = run.moment.structure
    links = [structure.link_id(structure.incoming(unit)[1]) for unit in structure.layer(1)[[0, 2]]]
    path = past.path_of(run, links, 50)
    (gap,) = np.flatnonzero(np.isnan(path[:, 0]))
    assert np.isnan(path[:gap, 1]).all() and np.isfinite(path[gap + 1 :]).all()
    assert len(path) < 60


def test_there_is_no_rate_for_the_epochs_under_newton():
    run = trained(3, data="sine", hidden="3", rule="newton")
    run.change(rule="sgd", rate=0.01)
    run.train(2)
    epochs, _, rates = past.rates_along(run)
    assert epochs.tolist() == [0, 1, 2, 3, 4, 5]
    np.testing.assert_array_equal(rates[:, 0], [np.nan] * 4 + [0.01] * 2)
