from dataclasses import replace

import numpy as np
import pytest

from simulator.data import encoding as encoding_module
from simulator.data.bundled import BUNDLED, bundled_dataset
from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.data.reader import table_from_text
from simulator.data.tabular import dataset_from_table
from simulator.errors import InputError

PETS = "x,colour,kind\n1,red,cat\n3,blue,dog\n?,red,dog\n5,,cat\n"


def read(text):
    return table_from_text(text, "pets.csv")


def build(text, validation=0.0, **roles):
    return dataset_from_table(read(text), validation=validation, seed=1, **roles)


def names(axes):
    return [axis.name for axis in axes]


def test_numbers_are_standardised_categories_one_hot_and_gaps_filled():
    dataset = build(PETS)
    step = 1.5**0.5
    assert names(dataset.axes) == ["x", "colour = blue", "colour = red"]
    np.testing.assert_allclose(dataset.points, [[-step, 0, 1], [0, 1, 0], [0, 0, 1], [step, 0, 1]])
    np.testing.assert_allclose(dataset.axes[0].to_own(dataset.points[:, 0]), [1, 3, 3, 5])
    assert (dataset.classes, dataset.labels.tolist()) == (("cat", "dog"), [0, 1, 1, 0])
    assert "2 gaps" in dataset.notices[0]


@pytest.mark.parametrize("task", ["classify", "regress"])
def test_only_training_rows_are_fitted(task):
    rows = [f"{row * row},{'ab'[row % 2]},{(row * 7) % 12}\n" for row in range(60)]
    first = build("x,c,y\n" + "".join(rows), 0.3, task=task)
    for row in np.flatnonzero(first.membership == VALIDATION):
        rows[row] = "1e6,z," + rows[row].split(",")[2]
    second = build("x,c,y\n" + "".join(rows), 0.3, task=task, test=read("x,c,y\n-9,q,3\n"))
    assert second.origin.encoding == first.origin.encoding
    assert second.membership.tolist() == [*first.membership, TEST]
    assert second.parts[TRAIN].inputs[:, 0].mean() == pytest.approx(0)
    assert second.parts[TRAIN].inputs[:, 0].std() == pytest.approx(1)


def test_the_task_follows_the_target():
    text = "x,two,three\n1,2,10\n2,4,9\n4,2,-1\n"
    assert build(text).classes == ()
    assert build(text, target=("2",)).classes == ("2", "4")
    assert build(text, target=("two",), task="regress").classes == ()
    assert build(text, task="classify").classes == ("-1", "9", "10")
    assert build(text, categorical=("THREE",)).classes == ("-1", "9", "10")
    assert build("x,y\n1,c10\n2,c2\n4,B\n").classes == ("B", "c2", "c10")


def test_several_regression_targets_keep_their_units():
    dataset = build("x,a,b\n1,2,10\n2,4,9\n4,2,-1\n", target=("b", "a"))
    assert names(dataset.outputs) == ["b", "a"]
    np.testing.assert_allclose(dataset.outputs[0].to_own(dataset.targets[:, 0]), [10, 9, -1])


def test_ids_text_and_dates_are_left_out_with_a_notice_each():
    rows = (f"{n},{7 * n},note {n},2024-01-{n + 10},{n % 3},{n % 2}\n" for n in range(12))
    text = ",PatientId,note,day,x,y\n" + "".join(rows)
    dataset = build(text)
    assert (names(dataset.axes), len(dataset.notices)) == (["x"], 4)
    assert names(build(text, keep=("PatientId",)).axes) == ["PatientId", "x"]


def test_a_counting_input_is_not_taken_for_an_id():
    text = "x,z,y\n" + "".join(f"{n},{n % 3},{n * n}\n" for n in range(12))
    assert names(build(text).axes) == ["x", "z"]


def test_a_constant_column_gives_zeros_and_a_notice():
    dataset = build("c,x,y\n0.1,1,a\n0.1,2,b\n0.1,4,a\n")
    assert not dataset.points[:, 0].any()
    assert 'no help: "c"' in dataset.notices[0]


def test_rows_without_a_usable_target_are_set_aside_and_counted():
    dataset = build(PETS + "7,red,\n8,red,?\n", test=read("x,colour,kind\n1,red,cat\n2,red,eel\n"))
    assert dataset.membership.tolist() == [TRAIN] * 4 + [TEST]
    assert dataset.axes[0].offset == 3
    assert "Set aside 2 rows with no target." in dataset.notices
    assert '"eel"' in dataset.notices[-1]


@pytest.mark.parametrize(
    ("text", "roles", "message"),
    [
        ("x,y\n1,a\n2,a\n", {}, 'only one value, "a"'),
        ("x,y\n1,\n2,\n", {}, "is empty"),
        ("y\n1\n2\n", {}, "no column to use as an input"),
        (PETS, {"target": ("4",)}, 'no column "4". It has 3 columns'),
        (PETS, {"target": ("x",), "ignore": ("1",)}, "both a target and ignored"),
        (PETS, {"task": "regress"}, "needs numbers"),
        (PETS, {"target": ("x", "kind"), "task": "classify"}, "one target column"),
        ("x,y\n" + "".join(f"1,{n}.5\n" for n in range(30)), {"task": "classify"}, "too many"),
        ("x,y\n1,a\n2,b\n3o,a\n4,b\n", {}, 'Row 4, column "x"'),
    ],
)
def test_what_cannot_be_learnt_is_refused(text, roles, message):
    with pytest.raises(InputError, match=message):
        build(text, **roles)


def test_too_many_coded_cells_names_the_widest_column(monkeypatch):
    monkeypatch.setattr(encoding_module, "MAX_CELLS", 11)
    with pytest.raises(InputError, match='"colour" makes 2'):
        build(PETS)


def test_a_given_encoding_is_used_as_it_stands():
    encoding = build(PETS).origin.encoding
    dataset = build("kind,x,colour\ndog,3,blue\ndog,3,red\n", encoding=encoding)
    assert dataset.points.tolist() == [[0, 1, 0], [0, 0, 1]]
    assert (dataset.classes, dataset.labels.tolist()) == (("cat", "dog"), [1, 1])


@pytest.mark.parametrize(
    "text", ["COLOUR,x\nBlue,3\n", "3,blue\n", "3,blue,cat\n", "kind,colour,z,x\n,blue,1,\n"]
)
def test_prediction_matches_columns_by_name_or_else_position(text):
    points, _ = build(PETS).origin.encoding.points(read(text))
    assert points.tolist() == [[0, 1, 0]]


def test_an_unseen_category_sets_no_input():
    points, notices = build(PETS).origin.encoding.points(read("x,colour\n3,green\n"))
    assert points.tolist() == [[0, 0, 0]]
    assert '"green"' in notices[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,shade\n1,red\n", 'lacks the column "colour"'),
        ("1,2,3,4,5,6\n", "has 6 columns, but the network reads 2"),
        ("colour,x\nred,big\nblue,huge\n", 'data row 1 has "big"'),
    ],
)
def test_prediction_refuses_tables_that_do_not_fit(text, message):
    with pytest.raises(InputError, match=message):
        build(PETS).origin.encoding.points(read(text))


def test_a_damaged_origin_is_refused():
    origin = build(PETS).origin
    origin.check()
    table, encoding = origin.table, origin.encoding
    x, colour, kind = table.columns
    damaged_columns = [
        (),
        (x, colour),
        (replace(x, values=x.values[:2]), colour, kind),
        (replace(x, values=np.array(1.0)), colour, kind),
        (x, replace(colour, codes=colour.codes + 5), kind),
        (x, replace(colour, codes=colour.codes * 1.0), kind),
    ]
    damaged_inputs = [
        (),
        (replace(encoding.inputs[0], scale=0.0),),
        (replace(encoding.inputs[0], offset=np.nan),),
        (replace(encoding.inputs[1], commonest=2),),
    ]
    for damaged in (
        *(replace(origin, table=replace(table, columns=columns)) for columns in damaged_columns),
        *(replace(origin, encoding=replace(encoding, inputs=inputs)) for inputs in damaged_inputs),
    ):
        with pytest.raises(InputError, match="damaged"):
            damaged.check()


def test_bundled_sets():
    datasets = {key: bundled_dataset(key, 0.3, 0) for key in BUNDLED}
    shapes = {key: dataset.points.shape for key, dataset in datasets.items()}
    assert shapes.items() >= {"penguins": (342, 2), "penguins-all": (342, 4)}.items()
    assert datasets["penguins"].classes == ("Adelie", "Chinstrap", "Gentoo")
    iris = datasets["iris"]
    assert np.bincount(iris.labels[iris.membership == VALIDATION]).tolist() == [15, 15, 15]
    assert not iris.notices


def test_a_count_is_an_input_where_nothing_else_varies():
    text = "a,b,y\n" + "".join(f"{n},1,{2 * n}\n" for n in range(12))
    data = dataset_from_table(table_from_text(text, "t"), validation=0, seed=0)
    assert data.input_names == ("a", "b")
