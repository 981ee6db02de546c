from itertools import product

import numpy as np
import pytest

from simulator.data.dataset import TRAIN
from simulator.data.truth_tables import is_truth_table
from simulator.experiment.tuning.noise import is_clear_cut
from tests.benchmarks.tuning import HARD_TABLES, opened_table


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", HARD_TABLES)
def test_a_cascade_with_its_defaults_solves_a_hard_table(name, seed):
    run = opened_table(*HARD_TABLES[name](), grow="cascade", seed=seed)
    run.train()
    assert run.moment.score(TRAIN).accuracy == 1


def test_only_a_table_of_every_case_is_trained_on_whole():
    cases = np.array(list(product((0, 1, 2), repeat=4)))
    labels = cases.sum(axis=1) % 2
    assert opened_table(cases, labels).moment.training_size == 81
    assert opened_table(cases, labels, validation=0.2).moment.has_validation
    assert opened_table(cases[1:], labels[1:]).moment.has_validation
    assert not is_truth_table(opened_table(np.r_[cases[1:], cases[-1:]], labels).moment.data)


@pytest.mark.parametrize("seed", range(3))
def test_flipped_labels_are_told_from_detail_and_are_not_learnt_by_heart(seed):
    random = np.random.default_rng(seed)
    points = random.uniform(-2, 2, (400, 2))
    flipped = ((points.prod(axis=1) > 0) ^ (random.random(400) < 0.15)).astype(int)
    assert not is_clear_cut(points, flipped)
    assert not is_clear_cut(points, random.integers(2, size=400))
    assert is_clear_cut(points, np.floor(points).sum(axis=1).astype(int) % 2)
    run = opened_table(points, flipped, grow="cascade")
    run.train()
    assert run.moment.score(TRAIN).accuracy < 0.97


def test_node_creation_keeps_what_it_learns_of_the_spirals():
    run = opened_table(*HARD_TABLES["Two spirals"](), grow="dnc")
    run.train()
    assert run.moment.score(TRAIN).accuracy > 0.9


def test_pruning_everything_away_says_that_nothing_was_learnt():
    run = opened_table(*HARD_TABLES["6-bit parity"](), prune="obd", hidden=0)
    assert "learnt nothing" in run.train().message
