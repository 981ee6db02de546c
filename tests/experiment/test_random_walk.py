from copy import copy

import numpy as np
import pytest

from simulator.errors import InputError
from simulator.experiment.run import replayed
from simulator.experiment.storage import load, save
from tests.experiment.sameness import assert_same
from tests.experiment.walks import act, small_experiment


def assert_replayable(run):
    """The present is what the recorded past leads to."""
    base = run.timeline.checkpoints[run.timeline.place(run.moment.update) - 1].moment
    assert_same(replayed(base, run.moment.update).learner, run.moment.learner)


@pytest.mark.parametrize("seed", range(8))
def test_anything_a_user_does_either_works_or_is_refused_without_a_trace(seed, tmp_path):
    random, experiment = np.random.default_rng(seed), small_experiment()
    refusals = 0
    for count in range(250):
        before, labels = experiment.snapshot, experiment.undo_stack.labels
        run, weights = copy(before.run), before.moment.network.weights.copy()
        try:
            act(random, experiment)
        except InputError:
            refusals += 1
            assert experiment.snapshot is before
            assert experiment.undo_stack.labels == labels
        assert vars(before.run) == vars(run)
        assert np.array_equal(before.moment.network.weights, weights)
        assert_replayable(experiment.snapshot.run)
        if count % 25 == 0:
            save(experiment.snapshot, tmp_path / "walk.plab")
            assert_same(load(tmp_path / "walk.plab"), experiment.snapshot, skip=("size", "cursor"))
    assert 0 < refusals < 125
