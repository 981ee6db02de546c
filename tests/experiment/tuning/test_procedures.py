from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine.kernels.epochs import EPOCH, TRAIN_ERROR
from simulator.engine.method import RULES
from simulator.errors import InputError
from simulator.experiment import edits
from simulator.experiment.pauses import Reason
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import load, save
from simulator.experiment.tuning import cuts, procedures, readings
from tests.benchmarks import tuning as benchmark
from tests.experiment import walks
from tests.experiment.sameness import assert_same

METHODS = [
    *({"grow": grower} for grower in ("dnc", "cascade", "simple")),
    *({"prune": pruner} for pruner in ("magnitude", "obd", "obs")),
    {"prune": "obs", "prune_units": True},
    {"grow": "cascade", "prune": "obd"},
]
SMALL = {"data": "moons", "points": 60, "noise": 0.3, "hidden": (4,), "max_units": 3}


def named(values):
    return "-".join(map(str, values.values()))


def ended(**settings):
    run = Run.start(**settings)
    assert run.train().reason is Reason.TUNED
    return run


def mid_race(**settings):
    run = Run.start(grow="cascade", **SMALL | settings)
    while not (race := readings.race(run.moment)) or race.epochs < 5:
        run.advance(1)
    return run


@pytest.mark.parametrize("seed", range(3))
def test_cascade_correlation_solves_two_spirals_with_fewer_units_than_the_paper(seed):
    moment = ended(grow="cascade", validation=0, seed=seed, **benchmark.SPIRALS).moment
    assert moment.score(TRAIN).accuracy == 1
    assert len(moment.structure.hidden) <= 15


@pytest.mark.parametrize("number", benchmark.MONKS)
def test_the_surgeon_reaches_the_published_monks_networks(number):
    if not benchmark.SHARED.exists():
        pytest.skip("../shared is absent")
    _, weights, accuracy = benchmark.MONKS[number]
    ends = benchmark.monks_ends(number, "obs", seeds=8)
    assert ((ends[:, 0] <= weights) & (ends[:, 1] >= accuracy)).any()


@pytest.mark.parametrize("method", METHODS, ids=named)
@pytest.mark.parametrize("data", ["circles", "iris", "sine"])
def test_defaults_learn_each_kind_of_problem(method, data):
    run = ended(data=data, points=150, **method)
    error, accuracy = run.moment.score(VALIDATION)
    assert accuracy > 0.85 if run.moment.data.classes else error < 0.03
    assert readings.status(run.moment) == run.timeline.marks[-1].label
    if "grow" not in method:
        assert run.moment.structure.weight_count < run.moment.untuned.structure.weight_count


@pytest.mark.parametrize("grower", ["dnc", "cascade"])
def test_growth_goes_back_to_a_small_network_when_more_units_only_fit_noise(grower):
    runs = [ended(data="gaussians", grow=grower, seed=seed) for seed in range(3)]
    assert all(len(run.timeline.marks) > 6 for run in runs)
    assert np.median([sum(run.moment.structure.hidden) for run in runs]) <= 1


@pytest.mark.parametrize("method", METHODS, ids=named)
@pytest.mark.parametrize("rule", [{}, {"rule": "adam", "batch": 8, "phase_epochs": 15}], ids=named)
def test_slicing_rewinding_and_saving_change_nothing(method, rule, tmp_path):
    settings = SMALL | method | rule
    whole, run, random = ended(**settings), Run.start(**settings), np.random.default_rng(0)
    seen = {}
    while procedures.is_active(run.moment):
        run.advance(int(random.integers(1, 12)))
        seen[run.moment.update] = run.moment
        if random.random() < 0.04:
            save(Snapshot(run), tmp_path / "run.plab")
            run = load(tmp_path / "run.plab").run
    assert_same(run.moment, whole.moment)
    assert_same(run.timeline.history, whole.timeline.history)
    assert run.timeline.marks == whole.timeline.marks
    for update in random.choice(list(seen), 8).tolist():
        whole.seek(update)
        assert_same(whole.moment, seen[update])


def test_a_race_counts_epochs_leaves_the_network_alone_and_resumes_from_a_file(tmp_path):
    run = mid_race(rule="adam", batch=8)
    before = run.moment
    save(Snapshot(run), tmp_path / "race.plab")
    opened = load(tmp_path / "race.plab").run
    run.train(3), opened.train(3)
    assert_same(opened.moment, run.moment)
    assert (run.moment.update, run.moment.epochs) == (before.update + 3, before.epochs + 3)
    assert run.moment.network is before.network
    assert (run.timeline.history[-4:, TRAIN_ERROR] == before.score(TRAIN).error).all()
    assert not procedures.backpropagates(run.moment)
    assert f"candidate {readings.race(run.moment).leader + 1} leads" in readings.status(run.moment)


def test_a_saved_state_that_does_not_fit_is_refused():
    moment = mid_race().moment
    tuning = moment.tuning
    tuning.check(moment)
    assert tuning.nbytes > tuning.race.scores.nbytes
    for fault in (
        {"phase": None},
        {"stage": "other"},
        {"grow": "dnc"},
        {"phase": replace(tuning.phase, best=np.zeros(1))},
        {"race": replace(tuning.race, last_slopes=np.zeros(3))},
        {"race": replace(tuning.race, weights=tuning.race.weights[:, 1:])},
        {"search": replace(tuning.search, spared=(999,))},
    ):
        with pytest.raises(InputError, match="does not fit"):
            replace(tuning, **fault).check(moment)


def test_units_are_added_exactly_when_ashs_trigger_fires():
    recipe = {"batch": 0, "rate": 0.5, "momentum": 0.9, "trigger_window": 50}
    run = Run.start(data="parity", bits=4, grow="dnc", **recipe)
    for units in (1, 2, 3):
        assert run.moment.structure.hidden == (units,)
        errors = [run.moment.score(TRAIN).error]
        while len(errors) <= 50 or (errors[-51] - errors[-1]) / errors[0] >= 0.05:
            assert run.advance(1) is None
            errors.append(run.moment.score(TRAIN).error)
        trigger = readings.trigger(run.moment)
        assert trigger.value == pytest.approx((errors[-51] - errors[-1]) / errors[0])
        assert trigger.error_needed == pytest.approx(errors[-51] - 0.05 * errors[0])
        old = run.moment.network.weights
        assert run.advance(1).message == f"Add unit {units + 1}"
        assert np.isin(old, run.moment.network.weights).all()
        assert run.moment.structure.trainable.all()


def test_the_simple_cascade_trains_only_the_newcomers_weights():
    run = Run.start(grow="simple", **SMALL)
    while len(run.moment.structure.hidden) < 2:
        run.advance(100)
    s = run.moment.structure
    newcomer = s.layer(-2)[0]
    assert np.array_equal(s.trainable[s.entries], (s.sources == newcomer) | (s.targets == newcomer))


@pytest.mark.parametrize("method", METHODS, ids=named)
def test_phase_epochs_caps_every_phase_and_reset_starts_it_all_again(method):
    run = ended(**SMALL, **method, phase_epochs=3)
    assert np.diff([0, *(mark.epochs for mark in run.timeline.marks)]).max() <= 3
    assert np.diff(run.timeline.history[:, EPOCH]).max() == 1
    first = run.moment
    run.apply(edits.reset)
    run.train()
    assert_same(run.moment.network, first.network)


def test_a_grower_brings_its_own_network_only_before_training():
    run = Run.start(hidden=(5, 3))
    own = run.moment.network
    for grower, hidden in (("dnc", (1,)), ("cascade", ()), ("none", (5, 3))):
        run.change(grow=grower)
        assert run.moment.structure.hidden == hidden
    assert_same(run.moment.network, own)
    run.train(3)
    trained = run.moment.network.weights
    run.change(grow="cascade")
    assert np.array_equal(run.moment.network.weights, trained)
    assert run.train().reason is Reason.TUNED


def test_a_rule_is_replaced_only_where_it_would_not_do():
    def rule(**settings):
        return Run.start(grow="dnc", **settings).moment.settings.rule

    assert rule() == rule(rule="perceptron", choose_rule=False) == "newton"
    assert rule(points=100_000) == rule(rule="adam") == "adam"
    assert rule(momentum=0.9) == rule(choose_rule=False) == "sgd"
    assert Run.start(prune="obs", decay=0.01).moment.settings.decay == 0.01
    stepped = ended(data="xor", activation="threshold", rule="perceptron", grow="dnc")
    assert stepped.moment.score(TRAIN).accuracy == 1


def test_the_surgeon_is_refused_at_once_where_the_hessian_cannot_fit():
    with pytest.raises(InputError, match=r"Optimal Brain Damage \(obd\)"):
        Run.start(hidden=(300, 330), prune="obs")


@pytest.mark.parametrize("rule", RULES)
def test_pruned_weights_stay_at_zero_under_every_rule(rule):
    run = Run.start(**SMALL, rule=rule, decay=0.001, momentum=0.5)
    run.train(2)
    run.apply(cuts.prune_to, "obd", 12)
    before = run.moment.network
    run.train(3)
    assert before.structure.pruned.any()
    assert not run.moment.network.weights[before.structure.pruned].any()
    assert not np.array_equal(run.moment.network.weights, before.weights)


def some_cut(random, moment):
    pruner = walks.pick(random, ["magnitude", "obd", "obs"])
    link = moment.structure.link_id(random.integers(len(moment.structure.sources)))
    options = [(cuts.prune_link, pruner), (cuts.prune_unit, pruner), (cuts.restore_link, link)]
    options += [(cuts.prune_to, pruner, int(random.integers(20))), (cuts.restore_all,)]
    return walks.pick(random, [*options, (cuts.clear_units,)])


@pytest.mark.parametrize("seed", range(8))
def test_any_edit_can_land_in_the_middle_of_a_procedure(seed):
    random = np.random.default_rng(seed)
    run = Run.start(**SMALL | {"max_units": 8}, phase_epochs=4)
    for _ in range(80):
        with suppress(InputError):
            if not procedures.is_active(run.moment) or random.random() < 0.05:
                run.change(**{"grow": "none", "prune": "none"} | walks.pick(random, METHODS))
            elif (luck := random.random()) < 0.3:
                run.apply(*walks.pick(random, [walks.some_edit, some_cut])(random, run.moment))
            elif luck < 0.4:
                run.change(**walks.some_settings(random) | {"phase_epochs": 4})
        for _ in range(random.integers(4)):
            run.advance(int(random.integers(1, 6)))
            moment = run.moment
            moment.structure.check()
            if moment.tuning:
                moment.tuning.check(moment)
            assert readings.most_weights(moment) >= moment.structure.weight_count
            assert readings.status(moment) or not procedures.is_active(moment)
    if procedures.is_active(run.moment):
        assert run.train().reason is not Reason.DECISION
