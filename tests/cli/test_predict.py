import csv
from pathlib import Path

import numpy as np
import pytest


def rows(text):
    return list(csv.reader(text.splitlines()))


def test_predictions_in_own_units_give_the_reported_rmse(lab):
    summary = lab("train --data homes.csv --test more.csv --epochs 9 --save a.plab --json").json
    header, *answers = rows(lab("predict a.plab more.csv").out)
    prices = np.loadtxt("more.csv", delimiter=",", skiprows=1, usecols=2)
    misses = np.array(answers, dtype=float)[:, 0] - prices
    assert header == ["price"]
    assert np.sqrt(np.mean(misses**2)) == pytest.approx(summary["test"]["rmse"], rel=1e-12)


def test_columns_are_matched_by_name_and_oddities_are_named(lab):
    lab("train --data homes.csv --epochs 9 --save a.plab")
    Path("in.csv").write_text("area,town\n50,Ash\n90,Oak\n,Elm\n")
    Path("swapped.csv").write_text("Town,area\nAsh,50\nOak,90\nElm,\n")
    Path("short.csv").write_text("area\n50\n")
    result = lab("predict a.plab in.csv")
    assert len(rows(result.out)) == 4
    assert result.out == lab("predict a.plab swapped.csv").out
    assert "Oak" in result.err
    refused = lab("predict a.plab short.csv")
    assert refused.code == 2
    assert "town" in refused.err


def test_labels_come_first_and_formulas_stay_text(lab):
    Path("odd.csv").write_text("x,=1+1\n" + "".join(f"{x},=A1\n{-x},-1\n" for x in (1, 2, 3)))
    lab("train --data odd.csv --save a.plab")
    header, *answers = rows(lab("predict a.plab odd.csv").out)
    assert header == ["'=1+1", "p(-1)", "p(=A1)"]
    assert [answer[0] for answer in answers] == ["'=A1", "-1"] * 3
    assert float(answers[0][2]) == pytest.approx(1 - float(answers[0][1])) == pytest.approx(1, 0.1)


def test_a_network_of_generated_data_predicts_by_position(lab):
    lab("train --lesson playground --save a.plab")
    Path("two.csv").write_text("0,0\n1.7,0\n")
    Path("six.csv").write_text("1,2,3,4,5,6\n1,2,3,4,5,7\n")
    assert [row[0] for row in rows(lab("predict a.plab two.csv").out)] == ["class", "1", "0"]
    refused = lab("predict a.plab six.csv").err
    assert "6 columns" in refused
    assert "2 input" in refused


def test_inspect_describes_each_column(lab):
    Path("t.csv").write_text("\ufeffx1;kind\n0,5;a\n?;b\n1,5;a\n", encoding="utf-8")
    assert lab("inspect t.csv --json").json == {
        "rows": 3,
        "columns": [
            {"name": "x1", "kind": "number", "missing": 1, "mean": 1.0},
            {"name": "kind", "kind": "category", "missing": 0},
        ],
    }
    assert "3 rows, 2 columns" in lab("inspect t.csv").out
