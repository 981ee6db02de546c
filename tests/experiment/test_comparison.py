import pytest

from simulator.errors import InputError
from simulator.experiment.comparison import Comparison, Study
from simulator.experiment.pauses import Reason
from tests.experiment.sameness import assert_same
from tests.experiment.walks import small_experiment, small_run, train

VARIANTS = {
    "plain": {},
    "momentum": {"momentum": 0.9, "batch": 4},
    "adam": {"rule": "adam"},
    "newton": {"rule": "newton"},
    "wide": {"hidden": [6], "derived": ["x1*x2"]},
    "relu": {"activation": "relu", "initial_range": 0.5},
    "noisy": {"noise": 0.5},
}


@pytest.mark.parametrize(
    "study", [Study(12, VARIANTS, 3), Study(5, sweep="hidden", values=(0, 1, 4))]
)
@pytest.mark.parametrize("seconds", [0, 60])
def test_compared_runs_equal_the_same_runs_made_alone(study, seconds):
    trained = small_run(stop_mistake=True)
    trained.train(2)
    comparison = Comparison.start(trained, study)
    while not comparison.is_finished:
        comparison = comparison.advanced(seconds=seconds)
    assert comparison.progress == 1
    assert len(comparison.entrants) == len(study.changes()) * study.repeats
    for label, repeat, run, end in comparison.entrants:
        alone = small_run(draw=repeat, **study.changes()[label])
        alone.train(study.epochs)
        assert end.reason is Reason.EPOCHS
        assert_same(run.moment.learner, alone.moment.learner, skip=("ids", "next_id"))
        assert_same(run.timeline.history, alone.timeline.history)


def test_paced_runs_arrive_at_an_epoch_together():
    comparison = Comparison.start(small_run(), Study(10, VARIANTS))
    for epoch in (0.3, 0.95, 2.9, 3):
        comparison = comparison.advanced(epoch)
        assert comparison.epochs <= epoch
    assert {entrant.run.moment.epochs for entrant in comparison.entrants} == {3}


def test_a_run_that_diverges_leaves_the_others_to_finish():
    study = Study(50, {"calm": {}, "wild": {"rate": 100}})
    comparison = Comparison.start(small_run(data="line"), study).advanced()
    assert [entrant.end.reason for entrant in comparison.entrants] == [
        Reason.EPOCHS,
        Reason.DIVERGED,
    ]


@pytest.mark.parametrize(
    "study",
    [
        Study(0),
        Study(5, repeats=10**9),
        Study(5, {"a": {"rte": 1}}),
        Study(5, sweep="rate"),
        Study(5, sweep="x"),
    ],
)
def test_a_senseless_study_is_refused(study):
    with pytest.raises(InputError):
        Comparison.start(small_run(), study)


def test_undo_brings_back_the_run_from_before_the_comparison():
    experiment = small_experiment()
    train(experiment, 30)
    before = experiment.snapshot
    experiment.compare(Study(3, VARIANTS))
    assert experiment.advance_comparison()
    experiment.select_entrant(2)
    assert experiment.snapshot.moment.settings.rule == "adam"
    experiment.undo()
    assert_same(experiment.snapshot, before)
