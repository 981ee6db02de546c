import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import subspace_angles
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import scale

from simulator.api import Lab
from simulator.data.dataset import TEST
from simulator.data.reader import read_table
from simulator.experiment import reduction
from simulator.experiment.forecasting import autoregression
from simulator.experiment.prediction import forecast
from simulator.locations import RESOURCES

SUNSPOTS = RESOURCES / "datasets" / "sunspots.csv"
SPOTS = np.loadtxt(SUNSPOTS, delimiter=",", skiprows=1)[:, 1]
WINE = load_wine().data


def written(path, values):
    header = ",".join(f"v{n}" for n in range(values.reshape(len(values), -1).shape[1]))
    np.savetxt(path, values, delimiter=",", header=header, comments="")
    return path


def nearly_of_rank_two():
    """Too large for Newton's method."""
    random = np.random.default_rng(0)
    mixed = random.normal(size=(300, 2)) * (1, 0.3) @ random.normal(size=(2, 90))
    return mixed + 0.02 * random.normal(size=mixed.shape)


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (WINE[:, :6], {}),
        (WINE[:, 6:], {"hidden": 3, "activation": "linear"}),
        (nearly_of_rank_two(), {}),
    ],
)
def test_by_default_an_auto_associator_does_as_well_as_pca(tmp_path, values, settings):
    lab = Lab.from_table(path := written(tmp_path / "t.csv", values), task="encode", **settings)
    summary, size = lab.train(), settings.get("hidden", 2)
    pca = PCA(size, svd_solver="full").fit(scaled := scale(values))
    floor = np.square(scaled - pca.inverse_transform(pca.transform(scaled))).sum(axis=1).mean() / 2
    misses = (lab.outputs(path) - values) / values.std(axis=0)
    assert summary["train"]["error"] == pytest.approx(np.square(misses).sum(axis=1).mean() / 2)
    assert floor <= summary["train"]["error"] * (1 + 1e-9) <= 1.01 * floor
    assert reduction.principal(lab.run.moment.data).error(size) == pytest.approx(floor)


def test_training_outlasts_the_saddle_between_close_eigenvalues(tmp_path):
    white = scale(PCA().fit_transform(WINE)[:, :2])
    path = written(tmp_path / "t.csv", white @ np.linalg.cholesky([[1, 0.02], [0.02, 1]]).T)
    for seed in range(4):
        error = Lab.from_table(path, task="encode", seed=seed).train()["train"]["error"]
        assert error <= 1.01 * (1 - 0.02) / 2


@pytest.mark.parametrize("epochs", [0, 5, 40])
def test_the_angle_to_pca_is_the_largest_principal_angle(tmp_path, epochs):
    lab = Lab.from_table(written(tmp_path / "t.csv", WINE), task="encode")
    lab.train(epochs)
    _, code, outputs = lab.layers
    decoder = np.array([[lab.weights[unit, output] for unit in code] for output in outputs])
    angles = subspace_angles(decoder, PCA(2).fit(scale(WINE)).components_.T)
    assert reduction.angle_to_principal(lab.run.moment) == pytest.approx(np.degrees(angles.max()))


def test_a_curved_decoder_has_no_angle():
    lab = Lab.from_lesson("autoassociator:nonlinear")
    assert np.isnan(reduction.angle_to_principal(lab.run.moment))


def test_autoregression_and_a_network_with_no_hidden_unit_are_least_squares():
    taps, targets = sliding_window_view(SPOTS[:-1], 12), SPOTS[12:]
    expected = LinearRegression().fit(taps[:-35], targets[:-35]).predict(taps[-35:])
    assert np.square(expected - targets[-35:]).mean() / 1535 == pytest.approx(0.126, abs=5e-4)
    lab = Lab.start("sunspots", hidden="0", rule="newton", validation=0)
    lab.train()
    data = lab.run.moment.data
    linear = data.outputs[0].to_own(autoregression(data)[data.parts[TEST].rows, 0])
    assert linear == pytest.approx(expected)
    assert lab.predict(SUNSPOTS)[-35:] == pytest.approx(expected, rel=1e-4)


def test_a_free_run_feeds_each_forecast_back(tmp_path):
    lab = Lab.from_table(path := written(tmp_path / "t.csv", SPOTS), task="forecast", window=5)
    lab.train(20)
    ahead = forecast(lab.run.moment, read_table(path), 8).values[:, 0]
    continued = written(tmp_path / "on.csv", np.append(SPOTS, ahead))
    assert lab.predict(continued)[-8:] == pytest.approx(ahead)


def test_default_settings_reach_the_mark_on_sunspots():
    errors = [Lab.start("sunspots", seed=seed).train()["test"]["rmse"] for seed in range(10)]
    assert np.square(errors).mean() / 1535 <= 0.100


def test_the_test_table_has_no_say_in_the_defaults_or_the_weights(tmp_path):
    early = written(tmp_path / "early.csv", SPOTS[:221])
    labs = [
        Lab.from_table(early, written(tmp_path / "late.csv", late), task="forecast")
        for late in (SPOTS[221:], 5 * SPOTS[:35])
    ]
    one, other = (lab.train(50) for lab in labs)
    assert labs[0].settings == labs[1].settings and labs[0].weights == labs[1].weights
    assert one["test"] != other["test"]


def test_a_short_series_keeps_a_validation_part_unless_it_has_a_test_part():
    assert Lab.from_table(SUNSPOTS, task="forecast").summary["validation"]
    assert Lab.start("sunspots", validation=0.2).summary["validation"]
    assert Lab.start("sunspots").summary["validation"] is None


@pytest.mark.parametrize(
    "lesson",
    ["autoassociator:nonlinear", "time-delay", "time-delay:shared"],
)
def test_stepping_rewinding_saving_and_pruning(tmp_path, lesson):
    straight, broken = Lab.from_lesson(lesson), Lab.from_lesson(lesson)
    straight.step(30)
    for _ in range(20):
        broken.step()
    broken.rewind(10)
    broken.save(tmp_path / "run.plab")
    resumed = Lab.load(tmp_path / "run.plab")
    resumed.step(20)
    assert resumed.weights == straight.weights
    resumed.train()
    resumed.save(tmp_path / "run.plab")
    before, after = resumed.summary, Lab.load(tmp_path / "run.plab", prune="obd").train()
    assert after["stopped"] == "tuned" and after["weights"] < before["weights"]
    assert after["train"]["error"] < straight.summary["train"]["error"] / 2
