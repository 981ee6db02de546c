import numpy as np
import pytest
from sklearn.datasets import make_friedman1

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.data.reader import read_table, table_from_text
from simulator.data.table import Tables
from simulator.engine.method import RULES
from simulator.experiment.array_tables import table_from_arrays
from simulator.experiment.pauses import Reason
from simulator.experiment.run import Run
from simulator.experiment.summary import summarise
from simulator.experiment.tables import table_defaults
from simulator.locations import RESOURCES

PENGUINS = Tables(read_table(RESOURCES / "datasets" / "penguins.csv"))
XOR = Tables(table_from_text("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0", "xor"))


def started(tables, **given):
    return Run.start(tables, **table_defaults(tables, given))


@pytest.mark.parametrize("seed", range(5))
def test_a_truth_table_is_trained_on_whole_and_learnt(seed):
    run = started(XOR, seed=seed)
    run.train()
    assert (run.moment.training_size, run.moment.score(TRAIN).accuracy) == (4, 1)


@pytest.mark.parametrize("given", [*({"rule": r} for r in RULES), {"momentum": 0.9}, {"batch": 1}])
def test_each_rule_gets_settings_that_work(given):
    run = started(PENGUINS, **given)
    assert run.train().reason in (Reason.EARLY, Reason.EPOCHS)
    assert run.moment.score(VALIDATION).accuracy > 0.9


@pytest.mark.parametrize(
    ("key", "values"), [("rate", (0.01, 0.02)), ("momentum", (0.5, 0.9)), ("batch", (1, 2))]
)
def test_one_setting_alone_takes_effect(key, values):
    runs = [started(PENGUINS, **{key: value}) for value in values]
    for run in runs:
        run.train(1)
    assert all(key in run.moment.settings.method.kind.uses for run in runs)
    assert [run.values[key] for run in runs] == list(values)
    assert not np.allclose(*(run.moment.network.weights for run in runs))


def test_sgd_is_plain_and_the_perceptron_has_no_hidden_layer():
    plain = table_defaults(PENGUINS, {"rule": "sgd"})
    assert (plain["momentum"], plain["decay"]) == (0, 0)
    assert table_defaults(PENGUINS, {"rule": "perceptron"})["hidden"] == ()
    assert table_defaults(PENGUINS, {"rule": "perceptron", "hidden": "3"})["hidden"] == (3,)


def test_the_defaults_replace_those_of_another_table():
    run = started(PENGUINS, target="species", ignore="body_mass_g")
    run.change(XOR, **table_defaults(XOR, {}))
    assert run.moment.data.input_names == ("a", "b")


def test_regression_nears_the_noise_and_no_decay_means_no_penalty():
    inputs, targets = make_friedman1(800, noise=1.0, random_state=0)
    tables = Tables(*map(table_from_arrays, np.split(inputs, [600]), np.split(targets, [600])))
    run = started(tables)
    run.train()
    assert summarise(run.moment)["test"]["rmse"] < 1.6  # a linear fit leaves 2.6
    assert run.values["l1"] > 0 == started(tables, decay=0).values["l1"]
