import csv
from pathlib import Path

import numpy as np
import pytest

from simulator.cli import main
from simulator.engine import edits
from simulator.experiment import storage
from simulator.experiment.run import Run
from simulator.export.tables import history_file, weights_file


def records(pieces):
    return list(csv.DictReader(b"".join(pieces).decode().splitlines()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("xor.csv").write_text("=1+1,<b>x</b> & y,out\n0,0,n\n0,1,y\n1,0,y\n1,1,n\n")


def test_weights_read_back_exactly_and_names_stay_text():
    assert main(["train", "--data", "xor.csv", "--hidden=2", "--epochs=5", "--save=a.plab"]) == 0
    assert main(["export", "a.plab", "--to", "w.csv", "--view", "weights"]) == 0
    rows = records([Path("w.csv").read_bytes()])
    weights = storage.load("a.plab").moment.network.weights
    assert [float(row["weight"]) for row in rows] == weights.tolist()
    assert [row["from_name"] for row in rows[:3]] == ["bias", "'=1+1", "<b>x</b> & y"]
    assert list(rows[-1].values())[:6] == ["1", "2", "", "2", "1", "y"]


def test_frozen_and_pruned_weights_are_marked():
    moment = Run.start(hidden=()).moment
    network = edits.prune(edits.freeze(moment.network, np.array([0])), np.array([2]))
    rows = records(weights_file(moment.with_network(network)))
    assert [row["frozen"] + row["pruned"] for row in rows] == ["10", "00", "01"]


def test_history_has_each_epoch_and_the_present_moment():
    run, expected = Run.start(), []
    for updates in (0, 210, 210, 105):
        run.train(updates=updates)
        expected.append([run.moment.epochs, *run.moment.score(0), *run.moment.score(1)])
    assert run.moment.epochs % 1
    rows = records(history_file(run))
    found = [[float(cell) for name, cell in row.items() if name != "update"] for row in rows]
    assert all(row in found for row in expected)
    assert (rows[0]["epoch"], rows[-1]["update"]) == ("0", "525")


def test_history_of_a_regression_has_no_accuracy_and_gaps_are_empty():
    (row,) = records(history_file(Run.start(data="sine", validation=0)))
    assert list(row) == ["epoch", "update", "training_error", "validation_error"]
    assert row["validation_error"] == ""


@pytest.mark.parametrize("name", ["a.onnx", "a.py", "a.CSV"])
def test_the_ending_picks_the_format(name):
    assert main(["export", "--data", "xor.csv", "--epochs", "2", "--to", name]) == 0
    sign = {"a.onnx": b"MatMul", "a.py": b"import numpy", "a.CSV": b"from_layer"}[name]
    assert sign in Path(name).read_bytes()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--to a.csv --view data", "--view weights or --view history"),
        ("--to a.onnx --view history", "--view network"),
        ("--to a.py --size 99x99", "for pictures"),
        ("--data xor.csv --to xor.csv", "replace the table"),
    ],
)
def test_what_does_not_go_together_is_refused(capsys, line, message):
    assert main(["export", *line.split()]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["xor.csv"]
