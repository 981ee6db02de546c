import numpy as np
import pytest

from simulator.errors import InputError
from simulator.experiment import changes
from simulator.experiment.settings import SPECS, read_value, write_value
from tests.experiment.walks import small_run


def test_every_default_and_offered_value_is_read_back_from_its_text():
    for key, default in small_run().values.items():
        for value in (default, *SPECS[key].usual, *SPECS[key].words):
            assert read_value(key, write_value(key, value)) == value


@pytest.mark.parametrize(
    ("key", "given", "value"),
    [
        ("rate", " 0,5 ", 0.5),
        ("rate", np.float32(0.5), 0.5),
        ("hidden", "8, 8", (8, 8)),
        ("hidden", 0, ()),
        ("batch", "ALL", 0),
        ("shuffle", "off", False),
        ("target", 3, ("3",)),
    ],
)
def test_values_are_read_as_people_type_them(key, given, value):
    assert read_value(key, given) == value


@pytest.mark.parametrize(
    ("key", "given", "message"),
    [
        ("rate", "nan", "a number from 0"),
        ("rate", float("inf"), "a number from 0"),
        ("rate", None, "a number from 0"),
        ("momentum", 1, "to 0.9999"),
        ("hidden", "8,0", "whole numbers"),
        ("batch", 1.5, "or all"),
        ("rule", "magic", "one of sgd"),
        ("momentun", 1, "Try 'momentum'"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_wanted(key, given, message):
    with pytest.raises(InputError, match=message):
        read_value(key, given)


def test_new_weights_keep_the_draw_in_its_range():
    run = small_run(draw=SPECS["draw"].high)
    assert run.apply(changes.new_weights).moment.settings.draw == 0
