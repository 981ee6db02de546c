import numpy as np
import pytest

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine.saliency import PRUNERS
from simulator.errors import InputError
from simulator.experiment import edits
from simulator.experiment.run import Run
from simulator.experiment.tuning import cuts, readings
from tests.experiment.sameness import assert_same


@pytest.fixture
def run():
    trained = Run.start(points=80, hidden=(5, 3), rule="newton", decay=0.001)
    trained.train(20)
    return trained


@pytest.mark.parametrize("pruner", PRUNERS)
def test_the_slider_gives_the_same_network_from_either_side(run, pruner):
    whole, seen = run.moment.network, {}
    for count in (30, 18, 5, 0, 5, 30, 18, 37):
        run.apply(cuts.prune_to, pruner, count)
        assert run.moment.structure.weight_count <= count
        assert_same(run.moment.network, seen.setdefault(count, run.moment.network))
        assert readings.most_weights(run.moment) == 37
        curve = readings.pruning_curve(run.moment)
        assert (np.diff(curve.weights) < 0).all()
        assert (curve.weights[0], curve.weights[-1]) == (37, run.moment.structure.weight_count)
        assert curve.validation_error[-1] == run.moment.score(VALIDATION).error
    assert sum(seen[5].structure.hidden) < 8
    assert_same(run.moment.network, whole)


@pytest.mark.parametrize("pruner", PRUNERS)
def test_one_cut_takes_the_least_salient_as_previewed_and_can_be_restored(run, pruner):
    moment, structure = run.moment, run.moment.structure
    entry = np.nanargmin(readings.weight_saliency(moment, pruner))
    link = structure.link_id(structure.first_links[entry])
    run.apply(cuts.prune_link, pruner)
    assert_same(run.moment.network, cuts.without_link(moment, pruner, link))
    assert run.moment.structure.pruned[entry]
    run.apply(cuts.restore_link, link)
    assert_same(run.moment.network, moment.network)

    unit = int(structure.ids[np.nanargmin(readings.unit_saliency(moment, pruner))])
    run.apply(cuts.prune_unit, pruner)
    assert_same(run.moment.network, cuts.without_unit(moment, pruner, unit))
    assert run.moment.structure.position(unit) is None
    run.apply(cuts.restore_all)
    assert_same(run.moment.network, moment.network)


def test_restoring_after_more_training_keeps_what_was_learnt(run):
    run.apply(cuts.prune_to, "obs", 14)
    run.train(5)
    error, hidden = run.moment.score(TRAIN).error, run.moment.structure.hidden
    run.apply(cuts.restore_all)
    assert hidden != run.moment.structure.hidden == (5, 3)
    assert run.moment.structure.weight_count == 37
    assert run.moment.score(TRAIN).error == pytest.approx(error)


def test_automatic_pruning_can_be_restored_and_reset_gives_the_first_network(run):
    first = run.moment.network.restarted()
    run.change(prune="obd")
    run.train()
    pruned, curve = run.moment.network, readings.pruning_curve(run.moment)
    assert curve.weights[-1] == pruned.structure.weight_count < 37
    run.apply(cuts.prune_to, "obd", 37)
    assert run.moment.score(TRAIN).error == curve.train_error[0]
    run.apply(cuts.prune_to, "obd", pruned.structure.weight_count)
    assert_same(run.moment.network, pruned)
    run.apply(edits.reset)
    assert_same(run.moment.network, first)


def test_a_unit_cut_off_by_hand_can_be_cleared(run):
    structure = run.moment.structure
    for link in structure.incoming(structure.layer(1)[0])[1:]:
        run.apply(edits.remove_link, structure.link_id(link))
    error = run.moment.score(TRAIN).error
    run.apply(cuts.clear_units)
    assert run.moment.structure.hidden == (4, 3)
    assert run.moment.score(TRAIN).error == pytest.approx(error)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ((cuts.restore_all,), "Nothing has been pruned"),
        ((cuts.restore_link, (1, 3)), "not pruned"),
        ((cuts.prune_link, "obs", (1, 2)), "not in the network"),
        ((cuts.prune_unit, "obd", 1), "Only hidden units"),
        ((cuts.prune_to, "obd", -1), "negative"),
        ((cuts.prune_to, "axe", 3), "no pruning method"),
        ((cuts.clear_units,), "No hidden unit is cut off"),
    ],
)
def test_what_cannot_be_done_is_refused(run, edit, message):
    with pytest.raises(InputError, match=message):
        run.apply(*edit)
