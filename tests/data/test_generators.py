from pathlib import Path

import numpy as np
import pytest

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.data.generators import GENERATORS, Request, generate

MONKS = Path(__file__).parents[3] / "shared" / "data" / "monks"


def made(key, points=200, noise=0.0, validation=0.0, seed=0, classes=2, bits=3):
    request = Request(points, noise, classes, bits, np.random.default_rng(seed))
    return generate(key, request, validation, seed)


@pytest.mark.parametrize("key", GENERATORS)
def test_every_generator_is_repeatable_and_names_its_columns(key):
    one, other = made(key, noise=0.1, validation=0.3), made(key, noise=0.1, validation=0.3)
    assert np.array_equal(one.points, other.points)
    assert np.array_equal(one.targets, other.targets)
    assert np.isfinite(one.points).all()
    assert len(set(one.input_names)) == one.points.shape[1]
    assert len(one.outputs) == one.targets.shape[1]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_monks_rules_give_the_published_test_sets(number):
    if not MONKS.exists():
        pytest.skip("../shared is absent")
    table = np.loadtxt(MONKS / f"monks-{number}.test", usecols=range(7), dtype=int)
    codes = [np.eye(size)[table[:, i + 1] - 1] for i, size in enumerate((3, 3, 2, 3, 4, 2))]
    data = made(f"monks-{number}", validation=0.99)
    held_out = data.membership == VALIDATION
    assert np.array_equal(data.points, np.hstack(codes))
    assert np.array_equal(data.labels[held_out], table[held_out, 0])


def test_monks_3_mislabels_one_training_example_in_twenty_and_no_other():
    data = made("monks-3", validation=1 - 122 / 432)
    has = dict(zip(data.input_names, data.points.T == 1, strict=True))
    truth = has["jacket = green"] & has["holding = sword"]
    truth |= ~has["jacket = blue"] & ~has["body = octagon"]
    assert data.membership[data.labels != truth].tolist() == [TRAIN] * 6


def test_only_the_inputs_not_named_noise_explain_the_target():
    data = made("irrelevant", points=5000)
    correlations = np.abs(np.corrcoef(data.points.T, data.targets.T)[-1, :-1])
    is_noise = np.array([name.startswith("noise") for name in data.input_names])
    assert is_noise.tolist() == [False] * 3 + [True] * 7
    assert correlations[is_noise].max() < 0.05 < 0.2 < correlations[~is_noise].min()
    assert data.points.std(axis=0) == pytest.approx(1, abs=0.03)


def test_spirals_are_those_of_lang_and_witbrock():
    data, i = made("spirals", points=194), np.arange(97)
    arm = 6.5 * (104 - i) / 104 * np.array([np.sin(i * np.pi / 16), np.cos(i * np.pi / 16)])
    assert 2.7 * data.points[data.labels == 1] == pytest.approx(arm.T)
    assert 2.7 * data.points[data.labels == 0] == pytest.approx(-arm.T)


def test_parity_counts_the_positive_bits():
    data = made("parity", bits=5)
    assert len(np.unique(data.points, axis=0)) == 32
    assert np.array_equal(data.labels, (data.points > 0).sum(axis=1) % 2)
