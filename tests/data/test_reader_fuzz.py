import contextlib
import csv
import io
import json

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.data.describe import describe
from simulator.data.reader import read_table, table_from_text
from simulator.data.tabular import dataset_from_table
from simulator.errors import InputError

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)
NUMBERS = st.floats(-1e12, 1e12)
LABELS = st.sampled_from(["red", "New York", "a, b", "c; d", '5" nail', "St John's", "Zoë"])
PIECES = [*",,;\t \n\n\n\"'#?.-%|é²\0", "1", "2", "0,5", "1.234", "1e400", "a", "b", "NA", "total"]


@st.composite
def columns(draw):
    rows = draw(st.integers(2, 12))
    kinds = [NUMBERS, *draw(st.lists(st.sampled_from([NUMBERS, LABELS]), min_size=1, max_size=4))]
    return [draw(st.lists(kind, min_size=rows, max_size=rows)) for kind in kinds]


@seeded
@given(columns(), st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", "|."]), st.booleans())
def test_what_is_written_is_read_back_exactly(written, marks, has_header):
    delimiter, decimal = marks
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows([[f"name {place}" for place in range(len(written))]] * has_header)
    for row in zip(*written, strict=True):
        writer.writerow(c if isinstance(c, str) else f"{c:.17e}".replace(".", decimal) for c in row)
    table = table_from_text(text.getvalue(), "fuzz")
    assert table.has_header == has_header
    assert written == [
        column.values.tolist() or [column.cell(row) for row in range(table.rows)]
        for column in table.columns
    ]


def assert_usable(table):
    assert table.is_sound()
    assert json.dumps(describe(table), allow_nan=False)
    dataset = dataset_from_table(table, validation=0.3, seed=0)
    dataset.origin.check()
    assert np.isfinite(dataset.points).all()
    assert np.isfinite(dataset.targets).all()


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_is_usable_or_refused_plainly(text):
    with contextlib.suppress(InputError):
        assert_usable(table_from_text(text, "fuzz"))


@seeded
@given(st.lists(st.tuples(st.integers(0, 60), st.binary(max_size=3)), max_size=4))
def test_a_damaged_file_is_usable_or_refused_plainly(tmp_path_factory, damage):
    data = bytearray(b'x,size,kind\n1.5,big,a\n-2,"small",b\n3e2,?,a\n,big,b\n7,small,b\n')
    for place, replacement in damage:
        data[place : place + 1] = replacement
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(data)
    with contextlib.suppress(InputError):
        assert_usable(read_table(path))
