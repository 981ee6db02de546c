import re

import numpy as np
import pytest

from simulator.data.sequences import LANGUAGES, sequence_dataset
from simulator.engine.recurrence import each_sequence

# The grammar as a regular expression, worked out from its published diagram.
REBER = re.compile(r"B(TS*X(S|XT*V(PXT*V)*(V|PS))|PT*V(PXT*V)*(V|PS))E")


def sequences(key):
    data = sequence_dataset(key, 200, 12, 3, 0.3, seed=0)
    return data, [
        (LANGUAGES[key].text(data.points[rows]), rows) for rows in each_sequence(data.points)
    ]


@pytest.mark.parametrize("key", LANGUAGES)
def test_sequences_differ_in_length_and_are_never_split(key):
    data, found = sequences(key)
    assert len(found) == 200 and len({len(text) for text, _ in found}) > 4
    assert [np.ptp(data.membership[rows]) for _, rows in found] == [0] * 200
    assert sum(data.membership[rows.start] for _, rows in found) == 60


def test_parity_and_recall_have_the_right_targets():
    data, found = sequences("running-parity")
    for text, rows in found:
        assert data.labels[rows].tolist() == [
            text[: n + 1].count("1") % 2 for n in range(len(text))
        ]
    data, found = sequences("recall")
    for text, rows in found:
        assert "".join(map(str, data.labels[rows])) == "000" + text[:-3]


def test_reber_words_are_grammatical_and_each_target_is_the_next_letter():
    data, found = sequences("reber")
    for text, rows in found:
        assert REBER.fullmatch(text)
        assert "".join(data.classes[label] for label in data.labels[rows]) == text[1:] + "B"
