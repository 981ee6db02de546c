"""Published files, read in place from beside the checkout."""

from pathlib import Path

import numpy as np
import pytest

from simulator.data.reader import read_table
from simulator.data.tabular import dataset_from_table

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")


@pytest.mark.parametrize(
    ("file", "rows", "columns", "numeric", "has_header"),
    [
        ("usps/zip.train.gz", 7291, 257, 257, False),
        ("usps/zip.test.gz", 2007, 257, 257, False),
        ("lecun-style-480.csv", 480, 259, 259, True),
        ("tables/winequality-red.csv", 1599, 12, 12, True),
        ("tables/breast-cancer-wisconsin.data", 699, 11, 11, False),
        ("tables/AirQualityUCI.csv", 9357, 15, 13, True),
        ("tables/daily-min-temperatures.csv", 3650, 2, 1, True),
    ],
)
def test_shapes(file, rows, columns, numeric, has_header):
    table = read_table(DATA / file)
    kinds = [column.kind for column in table.columns]
    assert (table.rows, table.has_header) == (rows, has_header)
    assert kinds == ["date"] * (columns - numeric) + ["number"] * numeric


def test_numbers_agree_with_numpy():
    file = DATA / "usps/zip.test.gz"
    values = np.column_stack([column.values for column in read_table(file).columns])
    np.testing.assert_array_equal(values, np.loadtxt(file))


def test_air_quality_loses_only_its_empty_rows_and_columns():
    table = read_table(DATA / "tables/AirQualityUCI.csv")
    assert table.notices == ("Left out 114 empty rows.", "Left out 2 empty columns.")
    assert not any(column.missing for column in table.columns)


@pytest.mark.parametrize(("problem", "rows"), [(1, 124), (2, 169), (3, 122)])
def test_monks_problems_have_seventeen_binary_inputs(problem, rows):
    train, test = (read_table(DATA / f"monks/monks-{problem}.{end}") for end in ("train", "test"))
    dataset = dataset_from_table(
        train, test=test, target=("1",), categorical=tuple("234567"), validation=0, seed=0
    )
    assert [part.inputs.shape for part in dataset.parts] == [(rows, 17), (0, 17), (432, 17)]
    assert (dataset.points.sum(axis=1) == 6).all()


def test_breast_cancer_loses_its_id_and_keeps_its_rows():
    table = read_table(DATA / "tables/breast-cancer-wisconsin.data")
    dataset = dataset_from_table(table, validation=0.3, seed=0)
    assert sum(column.missing for column in table.columns) == 16
    assert (dataset.points.shape, dataset.classes) == ((699, 9), ("2", "4"))
