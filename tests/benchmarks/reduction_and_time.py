"""Default auto-associators against PCA, and default forecasts against linear autoregression.

python -m tests.benchmarks.reduction_and_time [pca] [sunspots] [forecasts]

Every network is trained by the command line. NumPy reads the tables for the baselines, which are
scikit-learn's.
"""

import io
import json
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.stats import random_correlation
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from simulator.cli import main
from simulator.locations import RESOURCES

OUTSIDE = Path(__file__).resolve().parents[3] / "shared" / "data" / "tables"
BUNDLED = RESOURCES / "datasets"
SUNSPOT_VARIANCE = 1535  # Weigend, Huberman and Rumelhart's divisor
WINDOW = 12


def train(*options):
    printed = io.StringIO()
    with redirect_stdout(printed), redirect_stderr(io.StringIO()) as said:
        code = main(["train", "--json", *map(str, options)])
    assert code == 0, said.getvalue()
    return json.loads(printed.getvalue())


def numbers(path, columns, delimiter=",", header=1):
    lines = [line for line in path.read_text().splitlines() if line.strip(";")]
    lines = [line.replace(",", ".") for line in lines] if delimiter == ";" else lines
    return np.genfromtxt(lines, delimiter=delimiter, skip_header=header, usecols=columns)


def written(folder, values):
    path, names = folder / "table.csv", ",".join(f"v{n}" for n in range(values.shape[1]))
    np.savetxt(path, values, delimiter=",", header=names, comments="")
    return path, values


def with_variances(variances, rows):
    """Columns of equal variance, so that scaling them leaves the eigenvalues as they are."""
    random, variances = np.random.default_rng(0), np.array(variances, float)
    variances *= len(variances) / variances.sum()
    wanted = random_correlation.rvs(variances, random_state=random, tol=1e-9)
    white = PCA(whiten=True).fit_transform(random.normal(size=(rows, len(variances))))
    return white @ np.linalg.cholesky(wanted).T


def tables_to_encode(folder):
    for path, *reading in (
        (BUNDLED / "iris.csv", range(4)),
        (BUNDLED / "penguins.csv", range(4)),
        (OUTSIDE / "winequality-red.csv", range(12), ";"),
        (OUTSIDE / "breast-cancer-wisconsin.data", range(1, 11), ",", 0),
        (OUTSIDE / "AirQualityUCI.csv", range(2, 15), ";"),
    ):
        if path.exists():
            yield path.name, path, numbers(path, *reading)
        else:
            print(f"{path.name}: skipped, since it is absent")
    for name, values in {
        "diabetes": datasets.load_diabetes().data,
        "diagnostic breast cancer": datasets.load_breast_cancer().data,
        "8×8 digits": datasets.load_digits().data,
        "variances 10, 5, 4.8, 0.1, 0.1": with_variances([10, 5, 4.8, 0.1, 0.1], 500),
        "variances 1.1, 1.05, 1, 0.95": with_variances([1.1, 1.05, 1, 0.95], 500),
        "variances 100, 0.02, 0.01, 0.01": with_variances([100, 0.02, 0.01, 0.01], 500),
        "40 columns: 9, 5, 4.5, 0.01 …": with_variances([9, 5, 4.5, *[0.01] * 37], 3000),
        "40 columns: 50, 9, 0.001 …": with_variances([50, 9, *[0.001] * 38], 3000),
        "40 columns: 50, 0.1, 0.001 …": with_variances([50, 0.1, *[0.001] * 38], 3000),
        "80 columns: 50, 9, 0.00001 …": with_variances([50, 9, *[1e-5] * 78], 1000),
        "200 columns of noise": np.random.default_rng(0).normal(size=(300, 200)),
    }.items():
        yield name, *written(folder, values)


def pca(seeds=3):
    print(f"Training error over PCA's with 2 components, the worst of {seeds} seeds")
    with TemporaryDirectory() as folder:
        for name, path, values in tables_to_encode(Path(folder)):
            scaled = make_pipeline(StandardScaler(), SimpleImputer()).fit_transform(values)
            model = PCA(2, svd_solver="full").fit(scaled)
            misses = scaled - model.inverse_transform(model.transform(scaled))
            floor, started = np.square(misses).sum(axis=1).mean() / 2, time.process_time()
            options = ("--data", path, "--task", "encode", "--hidden", 2)
            runs = [train(*options, "--activation", "linear", "--seed", n) for n in range(seeds)]
            seconds = (time.process_time() - started) / seeds
            worst = max(run["train"]["error"] for run in runs)
            unasked = train(*options)["train"]["error"]
            print(
                f"  {name}: {worst / floor:.5f} in {seconds:.1f} s;"
                f" without --activation {unasked / floor:.5f}"
            )


def autoregression(values, held_out):
    """The RMSE on the last examples. A gap is not forecast, and holds the value before it."""
    known = ~np.isnan(values)
    filled = values[np.maximum.accumulate(np.where(known, np.arange(len(values)), 0))]
    taps = sliding_window_view(filled[:-1], WINDOW)[known[WINDOW:]]
    targets = values[WINDOW:][known[WINDOW:]]
    model = LinearRegression().fit(taps[:-held_out], targets[:-held_out])
    return np.sqrt(np.square(model.predict(taps[-held_out:]) - targets[-held_out:]).mean())


def split_in_time(folder, path, rows):
    """The last rows become a test table."""
    header, *lines = [line for line in path.read_text().splitlines() if line.strip(";")]
    early, late = folder / "early.csv", folder / "late.csv"
    early.write_text("\n".join([header, *lines[:-rows]]))
    late.write_text("\n".join([header, *lines[-rows:]]))
    return "--data", early, "--test", late, "--task", "forecast", "--window", WINDOW


def held_out_errors(options, seeds):
    return np.array([train(*options, "--seed", seed)["test"]["rmse"] for seed in range(seeds)])


def sunspots(seeds=10):
    print(f"Sunspots 1921-1955: mean squared error / {SUNSPOT_VARIANCE}, mean of {seeds} seeds")
    path = BUNDLED / "sunspots.csv"
    linear = autoregression(numbers(path, 1), 35) ** 2 / SUNSPOT_VARIANCE
    print(f"  linear autoregression: {linear:.4f}")
    with TemporaryDirectory() as folder:
        for name, options in {
            "the lesson": ("--lesson", "time-delay:sunspots"),
            "the data set's defaults": ("--set", "data=sunspots"),
            "as a user's table": split_in_time(Path(folder), path, 35),
        }.items():
            errors = held_out_errors(options, seeds) ** 2 / SUNSPOT_VARIANCE
            print(f"  {name}: {errors.mean():.4f} ({errors.min():.4f} to {errors.max():.4f})")


def forecasts(seeds=5):
    print(f"One-step RMSE on the last fifth, mean of {seeds} seeds, against linear autoregression")
    for file, target, *reading in (
        ("daily-min-temperatures.csv", "Temp", 1),
        ("AirQualityUCI.csv", "CO(GT)", 2, ";"),
        ("AirQualityUCI.csv", "NO2(GT)", 9, ";"),
        ("AirQualityUCI.csv", "T", 12, ";"),
        ("AirQualityUCI.csv", "AH", 14, ";"),
    ):
        if not (OUTSIDE / file).exists():
            print(f"  {file}: skipped, since it is absent")
            continue
        values = numbers(OUTSIDE / file, *reading)
        values[values == -200] = np.nan
        rows = len(values) // 5
        linear = autoregression(values, int((~np.isnan(values[-rows:])).sum()))
        with TemporaryDirectory() as folder:
            options = split_in_time(Path(folder), OUTSIDE / file, rows)
            own = held_out_errors((*options, "--target", target), seeds).mean()
        print(f"  {file}, {target}: {own:.4g} against {linear:.4g}, ratio {own / linear:.3f}")


if __name__ == "__main__":
    threadpool_limits(1)
    for part in (pca, sunspots, forecasts):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
