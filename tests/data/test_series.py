import numpy as np
import pytest

from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.data.reader import table_from_text
from simulator.data.tabular import dataset_from_table
from simulator.errors import InputError


def table(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return table_from_text("\n".join([header, *rows]), "series.csv")


def series(source, window=3, validation=0.25, seed=0, **options):
    return dataset_from_table(
        source, task="forecast", window=window, validation=validation, seed=seed, **options
    )


def examples(data, part=None):
    """The taps and then the target of each example, in the table's own units."""
    values = np.hstack([data.points, data.targets])
    own = [axis.to_own(v) for axis, v in zip(data.axes + data.outputs, values.T, strict=True)]
    rows = np.column_stack(own).round(9)
    return (rows if part is None else rows[data.membership == part]).tolist()


@pytest.mark.parametrize("seed", [0, 1])
def test_each_value_is_forecast_from_those_before_it_and_the_latest_are_held_out(seed):
    data = series(table("x", range(10, 21)), seed=seed)
    assert examples(data) == [list(range(first, first + 4)) for first in range(10, 18)]
    assert data.membership.tolist() == [TRAIN] * 6 + [VALIDATION] * 2
    assert data.input_names == ("x(t−3)", "x(t−2)", "x(t−1)")


def test_nothing_that_is_held_out_reaches_the_training_examples():
    values = np.random.default_rng(0).normal(size=43)
    changed = np.append(values[:33], 1000 + values[33:])
    one, other = (series(table("x", v), test=table("x", v[::-1])) for v in (values, changed))
    assert np.array_equal(one.parts[TRAIN].inputs, other.parts[TRAIN].inputs)
    assert np.array_equal(one.parts[TRAIN].targets, other.parts[TRAIN].targets)
    assert one.outputs[0].to_own(np.array([0, 1])) == pytest.approx(
        values[:33].mean() + np.array([0, values[:33].std()])
    )


@pytest.mark.parametrize("gap", ["", -999])
def test_a_gap_is_never_a_target_and_holds_the_value_before_it(gap):
    data = series(table("t,x", range(8), [1, 2, 3, gap, 5, gap, 7, 8]), window=2)
    assert examples(data) == [[1, 2, 3], [3, 3, 5], [5, 5, 7], [5, 7, 8]]


def test_a_low_value_among_its_like_is_no_gap():
    data = series(table("x", [-150, -200, -180, -200, 20]), window=1)
    assert [target for _, target in examples(data)] == [-200, -180, -200, 20]


@pytest.mark.parametrize(
    "dates",
    [
        ["2020-03-01", "2020-02-15", "2020-01-20", "2019-12-31"],
        ["01/03/2020", "15/02/2020", "20/01/2020", "31/12/2019"],
        ["03/01/2020", "02/15/2020", "01/20/2020", "12/31/2019"],
    ],
)
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [2, 0, 3, 1]])
def test_rows_are_put_in_order_of_their_dates(dates, order):
    source = table("day,x", np.take(dates, order), np.take([4, 3, 2, 1], order))
    data = series(source, window=1)
    assert examples(data) == [[1, 2], [2, 3], [3, 4]]
    assert any('"day"' in notice for notice in data.notices)


@pytest.mark.parametrize(("first_year", "first"), [(2006, [5, 6, 7]), (2050, [7, 8, 9])])
def test_a_test_table_reads_the_end_of_the_series_only_if_it_follows_on(first_year, first):
    early = table("year,x", range(2000, 2006), range(1, 7))
    late = table("year,x", range(first_year, first_year + 4), range(7, 11))
    assert examples(series(early, window=2, test=late), TEST)[0] == first


def test_a_kept_column_lends_its_past_and_not_its_present():
    source = table("rain,flow", [10, 20, 30, 40], [1, 2, 3, 4])
    data = series(source, window=2, target=("flow",), keep=("rain",))
    assert examples(data) == [[1, 2, 10, 20, 3], [2, 3, 20, 30, 4]]


def test_a_window_as_long_as_the_series_is_refused():
    with pytest.raises(InputError, match="shorter window"):
        series(table("x", range(5)), window=5)
