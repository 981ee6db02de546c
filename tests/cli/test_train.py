from pathlib import Path

import numpy as np
import pytest

from simulator.experiment import storage


def weights(path):
    return storage.load(path).moment.network.weights


def test_the_summary_counts_what_was_asked_for(lab):
    result = lab("train --data xor.csv --hidden 3,2 --batch 3 --epochs 5 --json")
    summary = result.json
    assert result.code == 0
    assert summary.pop("train").keys() == {"error", "accuracy"}
    assert summary == {
        "epochs": 5,
        "updates": 10,
        "hidden_units": 5,
        "links": 3 * 3 + 4 * 2 + 3,
        "weights": 20,
        "stopped": "epochs",
        "validation": None,
        "test": None,
    }


def test_a_truth_table_is_learnt_with_no_options(lab):
    assert "100%" in lab("train --data xor.csv").out


def test_a_table_stops_early_at_its_best_weights(lab):
    summary = lab("train --data homes.csv --test more.csv --save a.plab --json").json
    history = storage.load("a.plab").run.timeline.history
    assert summary["stopped"] == "early-stopping"
    assert summary["validation"]["error"] == pytest.approx(history[:, 4].min())
    assert summary["test"]["accuracy"] is None
    assert summary["test"]["rmse"] < 100  # of prices that spread over 5,000


def test_the_best_weights_are_kept_when_the_last_epoch_comes_first(lab):
    line = "train --data homes.csv --rate 0.3 --set stop_epoch=40 --save a.plab --json"
    summary = lab(line).json
    errors = storage.load("a.plab").run.timeline.history[:, 4]
    assert (summary["stopped"], len(errors)) == ("epochs", 41)
    assert summary["epochs"] == errors.argmin() < 40


def test_resuming_a_file_equals_one_longer_run(lab):
    lab("train --data homes.csv --momentum 0.9 --epochs 10 --save whole.plab")
    lab("train --data homes.csv --momentum 0.9 --epochs 4 --save part.plab")
    assert lab("train part.plab --epochs 6 --save part.plab --json").json["epochs"] == 10
    assert np.array_equal(weights("whole.plab"), weights("part.plab"))


@pytest.mark.parametrize(
    ("options", "restarts"),
    [
        ("--seed 5", True),
        ("--hidden 2", True),
        ("--ignore town", True),
        ("--data xor.csv", True),
        ("--rate 0.01", False),
        ("--data more.csv", False),
        ("--test more.csv", False),
    ],
)
def test_options_over_a_file_keep_its_weights_or_say_why_not(lab, options, restarts):
    lab("train --data homes.csv --target price --epochs 3 --save a.plab")
    result = lab(f"train a.plab {options} --epochs 0 --json")
    assert result.json["epochs"] == (0 if restarts else 3)
    assert ("new weights" in result.err) == restarts


def test_a_lesson_lends_its_network_to_a_table(lab):
    summary = lab("train --lesson playground --data homes.csv --epochs 1 --json").json
    assert summary["links"] == 4 * 5 + 6 * 3 + 4
    assert summary["train"]["rmse"] > 0


def test_a_procedure_runs_to_its_end_and_epochs_caps_its_phases(lab):
    summary = lab("train --data xor.csv --grow cascade --epochs 50 --save a.plab --json").json
    assert (summary["stopped"], summary["train"]["accuracy"]) == ("tuned", 1)
    assert storage.load("a.plab").moment.settings.phase_epochs == 50
    pruned = lab("train --lesson playground --prune obs --json").json
    assert pruned["stopped"] == "tuned"
    assert pruned["weights"] < 37


def test_divergence_fails_with_valid_json_and_saves_nothing(lab):
    result = lab("train --data homes.csv --rule lms --rate 50 --save a.plab --json")
    assert (result.code, result.json["stopped"]) == (1, "diverged")
    assert "Lower the learning rate" in result.err
    assert not Path("a.plab").exists()


def test_a_setting_that_the_rule_ignores_gets_a_notice(lab):
    assert "no effect" in lab("train --data xor.csv --rule adam --momentum 0.5 --epochs 0").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train --data absent.csv", "absent.csv"),
        ("train --data xor.csv --target c", 'no column "c"'),
        ("train --data xor.csv --rate nan", "must be a number"),
        ("train --data xor.csv --rule sgd --rate 1 --decay 2", "2 or more"),
        ("train --data xor.csv --save xor.csv", "replace the table"),
        ("train --data xor.csv --save no/a.plab", "folder is missing"),
        ("train --hidden 99999,99999", "links"),
        ("train --epochs -1", "whole number"),
        ("train --set patince=3", "Try 'patience'"),
        ("train --set patience", "KEY=VALUE"),
        ("train --test xor.csv", "training table"),
        ("train --lesson absent", "no lesson"),
        ("train --lesson playground:absent", "no variant"),
        ("train xor.csv", "xor.csv"),
        ("train xor.csv --lesson playground", "not both"),
        ("trian", "Did you mean the command 'train'"),
        ("export --to a.doc", ".png"),
        ("export --to a.png --size 9", "1600x900"),
        ("lessons --check absent", "no lesson"),
    ],
)
def test_bad_input_is_refused_with_its_cause(lab, line, message):
    result = lab(line)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_options_that_another_overrules_get_a_notice(lab):
    assert "growing finds its own" in lab("train --data xor.csv --grow cascade --hidden 4").err
    exact = lab("train --data xor.csv --epochs 9 --set stop_error=100 --json")
    assert exact.json["epochs"] == 9 and "stop_error has no effect" in exact.err
