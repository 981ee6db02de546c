import re
from pathlib import Path

import numpy as np
import pytest

from simulator.api import InputError, Lab
from simulator.locations import RESOURCES

MANUAL = Path(__file__).parents[1] / "docs" / "api.md"


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len(examples) == 4
    exec(compile("\n".join(examples), str(MANUAL), "exec"), {})


def test_the_weights_reproduce_the_outputs():
    lab = Lab.start("moons", hidden=3)
    lab.train(5)
    point, (inputs, hidden, (output,)), w = [0.3, -0.8], lab.layers, lab.weights
    z = np.tanh([w[0, h] + np.dot([w[i, h] for i in inputs], point) for h in hidden])
    y = 1 / (1 + np.exp(-w[0, output] - np.dot([w[h, output] for h in hidden], z)))
    assert lab.outputs([point])[0] == pytest.approx([1 - y, y], rel=1e-12)


def test_arrays_and_a_table_of_the_same_cells_train_alike():
    path = RESOURCES / "datasets" / "iris.csv"
    cells = np.loadtxt(path, delimiter=",", skiprows=1, dtype=str)
    inputs = cells[:, :4].astype(float)
    of_arrays, of_table = Lab.from_arrays(inputs, cells[:, 4]), Lab.from_table(path)
    assert of_arrays.train(20) == of_table.train(20)
    assert list(of_arrays.predict(inputs)) == list(of_table.predict(path))


def test_steps_and_rewinding_agree_with_a_run():
    lab = Lab.from_lesson("playground")
    lab.step(30)
    then = lab.weights
    lab.train(2)
    lab.rewind(30)
    assert lab.weights == then


@pytest.mark.parametrize(
    ("inputs", "targets", "message"),
    [
        ([[1], [2]], [1, 2, 3], "2 rows of inputs but 3"),
        ([[1], [2, 3]], [1, 2], "one length"),
        ([[1], [np.inf]], [1, 2], "Use NaN"),
        ([], [], "a row for each example"),
    ],
)
def test_bad_arrays_are_refused(inputs, targets, message):
    with pytest.raises(InputError, match=message):
        Lab.from_arrays(inputs, targets)
