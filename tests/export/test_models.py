"""onnxruntime and the exported script against `predict`."""

import csv
import io
import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

from simulator.data.derived import DERIVED
from simulator.data.reader import read_table
from simulator.engine import edits
from simulator.engine.draft import Draft
from simulator.engine.kernels.activations import ACTIVATIONS
from simulator.experiment.prediction import predict
from simulator.experiment.settings.images import LE_CUN
from simulator.experiment.settings.network import HIDDEN_UNITS, OUTPUTS
from simulator.experiment.sources import Source
from simulator.export.layers import layers_of
from simulator.export.onnx_model import onnx_file
from simulator.export.script import script_file
from simulator.spreadsheet import write_csv

ODD = '<b>x</b> & y\'s """ \\N{'


def write(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def homes(seed, towns=("Ash", "Élm", "=1+1")):
    """A header and rows, with gaps in a number and in a category."""
    random = np.random.default_rng(seed)
    rows = [[ODD, "town", "stamp", "price", "tax", "kind", "sold"]]
    for row in range(90):
        area, town = round(random.uniform(30, 200), 1), random.choice(towns)
        price = round(1e6 + 3e3 * area + random.normal(0, 1e4), 2)
        stamp = round(1.7e9 + random.uniform(0, 9), 3)  # single precision would lose all of it
        kind, sold = ("=flat", "house", "villa")[int(area // 70)], ("no", "yes")[area > 99]
        cells = ["NA" if row % 9 == 4 else area, "" if row % 7 == 3 else town, stamp]
        rows.append([*cells, price, round(area**0.5, 3), kind, sold])
    return rows


def trained_on_homes(folder, target, **settings):
    others = [name for name in ("price", "tax", "kind", "sold") if name not in target]
    table = read_table(write(folder / "homes.csv", homes(0)))
    given = {"target": target, "ignore": tuple(others), **settings}
    run = Source(table=table, settings=given).open().snapshot.run
    run.train(3)
    return run.moment


def new_homes():
    """With an unseen town, one in other letters, and the columns in another order."""
    return [row[::-1] for row in homes(1, ("Ash", "ÉLM", "=1+1", "Oak"))]


def from_onnx(moment, rows):
    """The input is built from the file's metadata alone, as a user would have to."""
    data = b"".join(onnx_file(moment))
    onnx.checker.check_model(onnx.load_from_string(data), full_check=True)
    session = onnxruntime.InferenceSession(data)
    about = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}

    def number(name, cell):
        if cell in ("", "NA"):
            return np.nan
        labels = [label.lower() for label in about["categories"].get(name, [])]
        return [*labels, cell.lower()].index(cell.lower()) if labels else cell

    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    matrix = [[number(name, record[name]) for name in about["inputs"]] for record in records]
    return about, session.run(None, {"inputs": np.array(matrix, dtype=np.float64)})


def script_of(moment, folder):
    (folder / "network.py").write_bytes(b"".join(script_file(moment)))
    return folder / "network.py"


def assert_both_reproduce_predict(moment, rows, folder):
    path = write(folder / "new.csv", rows)
    expected = predict(moment, read_table(path))
    about, (values, *labels) = from_onnx(moment, rows)
    np.testing.assert_allclose(values, expected.values, rtol=0, atol=1e-5)
    assert about["outputs"] == list(expected.names)
    assert [label for column in labels for label in column] == expected.labels
    script = runpy.run_path(script_of(moment, folder))
    cells = script["read_rows"](path)
    # Relative above 1, since doubles near a million are 1e-10 apart.
    assert script["predict"](cells) == pytest.approx(expected.values, rel=1e-12, abs=1e-12)
    assert not expected.classes or script["classify"](cells) == expected.labels


def generated(**settings):
    run = Source(settings=settings).open().snapshot.run
    run.train(3)
    return run.moment


def points_for(moment):
    names = [axis.name for axis in moment.data.axes]
    return [names, *np.random.default_rng(2).normal(size=(60, len(names))).tolist()]


@pytest.mark.parametrize("target", [("price",), ("price", "tax"), ("kind",), ("sold",)])
def test_tables_with_categories_gaps_and_own_units(tmp_path, target):
    assert_both_reproduce_predict(trained_on_homes(tmp_path, target), new_homes(), tmp_path)


@pytest.mark.parametrize("activation", sorted(set(ACTIVATIONS) - {"softmax"}))
def test_every_hidden_unit_and_derived_input(tmp_path, activation):
    moment = generated(derived=tuple(DERIVED), hidden=(5, 3))
    kinds = (activation, activation, "sigmoid")
    moment = moment.with_network(edits.with_activations(moment.network, kinds, True))
    assert_both_reproduce_predict(moment, points_for(moment), tmp_path)


@pytest.mark.parametrize("output", OUTPUTS)
def test_every_output(tmp_path, output):
    for classes in {"softmax": [3], "sigmoid": [2]}.get(output, [2, 3]):
        moment = generated(data="blobs", classes=classes, output=output, hidden=())
        assert_both_reproduce_predict(moment, points_for(moment), tmp_path)


@pytest.mark.parametrize(
    "settings",
    [
        {"layers": LE_CUN["Net-3"]},
        {"layers": ("shared 3x3 maps 2 pad 1", "average 2x2", "full 5")},
        {"canonical": True},
        {"canonical": True, "max_shift": 0, "max_turn": 10, "max_scale": 0.1},
        {"canonical": True, "max_turn": 10, "max_scale": 0.1, "layers": LE_CUN["Net-5"]},
    ],
)
def test_images_with_padding_and_canonical_form(tmp_path, settings):
    moment = generated(data="digits", images=30, **settings)
    axes, images = moment.data.axes, np.vstack([moment.data.points[:12], np.zeros(256)])
    rows = [[axis.to_own(v) for axis, v in zip(axes, row, strict=True)] for row in images.tolist()]
    assert_both_reproduce_predict(moment, [[axis.name for axis in axes], *rows], tmp_path)


@pytest.mark.parametrize(
    "settings",
    [
        {"task": "forecast", "window": 4, "target": ("rain", "flow")},
        {"task": "forecast", "window": 2, "target": ("rain", "flow"), "loops": "hidden,output"},
        {"task": "encode"},
    ],
)
def test_forecasts_auto_associators_and_gap_markers(tmp_path, settings):
    values = np.random.default_rng(3).normal(50, 9, (80, 2)).round(2).tolist()
    rows = [["rain", "flow"], ["NA", 40.5], *values]
    rows[9][0], rows[10][0], rows[20][1], rows[30][0] = "NA", -999, "NA", -999
    table = read_table(write(tmp_path / "river.csv", rows))
    run = Source(table=table, settings=settings).open().snapshot.run
    run.train(3)
    markers = [coding.marker for coding in run.moment.data.origin.encoding.inputs]
    assert markers == [-999 if "window" in settings else None, None]
    assert_both_reproduce_predict(run.moment, rows, tmp_path)


@pytest.mark.parametrize(
    ("data", "loops"), [("reber", "self,hidden,output"), ("recall", "self"), ("recall", "output")]
)
def test_recurrent_networks_take_rows_as_steps(tmp_path, data, loops):
    moment = generated(data=data, loops=loops, hidden=(7, 3), points=12)
    rows = [[axis.name for axis in moment.data.axes], *moment.data.points.tolist()]
    assert moment.structure.is_recurrent
    assert_both_reproduce_predict(moment, rows, tmp_path)


def test_a_grown_cascade(tmp_path):
    run = Source(settings={"data": "spirals", "grow": "cascade"}).open().snapshot.run
    while len(run.moment.structure.hidden) < 3:
        run.advance(100)
    assert_both_reproduce_predict(run.moment, points_for(run.moment), tmp_path)


def tangle(random, inputs):
    """Shortcuts, shared weights, missing biases and pruned links, in full and in sparse layers."""
    draft = Draft(cross_entropy=True)
    earlier = [0, *draft.add_layer(0, inputs, "linear")]
    pool = draft.add_entries(random.normal(size=40))
    kinds = [*random.choice(list(HIDDEN_UNITS), 3), "sigmoid"]
    for size, fan_in, kind in zip((30, 12, 3, 1), (2, 3, 20, 25), kinds, strict=True):
        units = draft.add_layer(len(draft.layers), size, str(kind))
        for unit in units:
            sources = random.choice(earlier, random.integers(1, fan_in + 1), replace=False)
            draft.add_links(sources, unit, random.choice(pool, len(sources)))
        earlier += units
    network = draft.finish()
    return edits.prune(network, np.flatnonzero(random.random(len(network.weights)) < 0.2))


@pytest.mark.parametrize("seed", range(8))
def test_any_tangle_of_links(tmp_path, seed):
    moment = generated().with_network(tangle(np.random.default_rng(seed), 2))
    assert_both_reproduce_predict(moment, points_for(moment), tmp_path)


def test_a_sparse_layer_stays_small_and_a_bare_one_works(tmp_path):
    draft = Draft(cross_entropy=True)
    below = draft.add_layer(0, 2, "linear")
    for size, kind in ((3000, "tanh"), (3000, "tanh"), (1, "sigmoid")):
        units = draft.add_layer(len(draft.layers), size, kind)
        weights = draft.add_entries(np.linspace(0.5, 2, size))
        draft.add_links(np.resize(below, size), units, weights)
        below = units
    network = draft.finish()
    assert layers_of(network)[1].links.weights.shape == (3000, 1)
    for variant in (network, edits.prune(network, np.arange(3000))):
        moment = generated().with_network(variant)
        assert_both_reproduce_predict(moment, points_for(moment), tmp_path)


def test_huge_net_inputs_stay_finite(tmp_path):
    moment = generated(data="blobs", classes=3, activation="sigmoid")
    moment = moment.with_network(moment.network.with_weights(1e4 * moment.network.weights))
    with np.errstate(over="raise", invalid="raise"):
        assert_both_reproduce_predict(moment, points_for(moment), tmp_path)


def test_versions_are_old_enough_for_most_runtimes():
    model = onnx.load_from_string(b"".join(onnx_file(generated())))
    assert (model.ir_version, [opset.version for opset in model.opset_import]) == (8, [17])


def test_the_script_runs_alone_on_a_table_and_names_what_is_wrong(tmp_path):
    moment = trained_on_homes(tmp_path, ("kind",))
    script, rows = script_of(moment, tmp_path), new_homes()

    def run(rows):
        command = [sys.executable, "-I", script, write(tmp_path / "new.csv", rows)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)

    printed = list(csv.reader(io.StringIO(run(rows).stdout)))
    write_csv(text := io.StringIO(), predict(moment, read_table(tmp_path / "new.csv")).rows())
    expected = list(csv.reader(io.StringIO(text.getvalue())))
    assert printed[0] == expected[0]
    assert [row[0] for row in printed] == [row[0] for row in expected]
    numbers = (np.array([row[1:] for row in table[1:]], float) for table in (printed, expected))
    np.testing.assert_allclose(*numbers, rtol=0, atol=1e-12)
    failed = run([row[:-2] + row[-1:] for row in rows])
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "lacks the columns ['town']" in failed.stderr
    assert "simulator" not in script.read_text(encoding="utf-8")


def test_the_script_takes_lists_dictionaries_and_tables_with_no_header(tmp_path):
    script = runpy.run_path(script_of(trained_on_homes(tmp_path, ("price",)), tmp_path))
    expected = script["predict"]([["NA", "Ash", "1700000001"]])
    assert script["predict"]([[None, "ash", 1.7e9 + 1]]) == expected
    assert script["predict"]([{"stamp": 1.7e9 + 1, "town": "Ash", ODD: np.nan}]) == expected
    bare = write(tmp_path / "bare.csv", [["?", "Ash", 1.7e9 + 1]])
    assert script["predict"](script["read_rows"](bare)) == expected
    with pytest.raises(ValueError, match="'stamp' should hold numbers, not 'soon'"):
        script["predict"]([[1, "Ash", "soon"]])
    with pytest.raises(ValueError, match="list of rows"):
        script["predict"]([1, "Ash", 2])
