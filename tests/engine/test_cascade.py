import numpy as np
import pytest

from simulator.engine import cascade, growth
from tests.engine import reference


@pytest.fixture(params=range(6))
def problem(request):
    random = np.random.default_rng(request.param)
    network = reference.random_network(random, reference.OUTPUTS[request.param], largest=4)
    examples = reference.random_examples(random, network, 40)
    course = cascade.course_for(network, examples, "tanh", biases=True)
    return network, examples, course, cascade.Race.starting(course, 3, random)


def fahlman_score(network, examples, weights):
    out = reference.forward(network, examples.inputs)[1]
    first_output = network.structure.starts[-2]
    value, errors = (
        np.tanh(out[:, :first_output] @ weights),
        out[:, first_output:] - examples.targets,
    )
    return np.abs((value - value.mean()) @ (errors - errors.mean(axis=0))).sum() / (errors**2).sum()


def test_scores_and_their_slopes_follow_the_paper(problem):
    network, examples, course, race = problem
    scores, slopes = cascade.scores_and_slopes(course, race.weights)
    for weights, score, slope in zip(race.weights, scores, slopes, strict=True):
        assert score == pytest.approx(fahlman_score(network, examples, weights))
        expected = reference.differences(lambda w: fahlman_score(network, examples, w), weights)
        assert slope == pytest.approx(expected, abs=1e-7)


def test_a_race_climbs_and_does_not_depend_on_how_it_is_divided(problem):
    *_, course, race = problem
    whole, pieces = race.later(course, 30), race.later(course, 7).later(course, 23)
    assert np.array_equal(whole.scores, pieces.scores)
    assert np.array_equal(whole.weights, pieces.weights)
    assert whole.scores[-1].max() > race.scores[-1].max()


def test_the_winner_is_installed_frozen_and_changes_no_output(problem):
    network, examples, course, race = problem
    grown = cascade.installed(network, race, "tanh")
    s, out = grown.structure, reference.forward(grown, examples.inputs)[1]
    newcomer = s.layer(-2)[0]
    assert out[:, newcomer] == pytest.approx(np.tanh(race.weights[race.leader] @ course.feeds))
    assert (
        s.sources[s.incoming(newcomer)].tolist() == growth.feeders(network.structure, True).tolist()
    )
    assert s.frozen[s.entries[s.targets <= newcomer]].all()
    assert s.trainable[s.entries[s.outgoing(newcomer)]].all()
    assert reference.error(grown, examples) == pytest.approx(reference.error(network, examples))
