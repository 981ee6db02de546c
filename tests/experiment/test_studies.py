import pytest

from simulator.errors import InputError
from simulator.experiment import studies
from simulator.experiment.comparison import Comparison, Study
from simulator.experiment.run import Run


@pytest.mark.parametrize(
    ("key", "text", "values"),
    [
        ("hidden", "8, 1-3; 5 to 6", (1, 2, 3, 5, 6, 8)),
        ("decay", "1e-3 0 0,5", (0, 0.001, 0.5)),
        ("batch", "all 10 1", (1, 10, 0)),
    ],
)
def test_a_sweep_is_read_as_people_type_it(key, text, values):
    assert studies.read_sweep(key, text) == values


@pytest.mark.parametrize("text", ["", "4", "4 4", "1,2 3", "one two", "1-999999999999", "1 nan"])
def test_a_sweep_that_cannot_be_read_is_refused(text):
    with pytest.raises(InputError):
        studies.read_sweep("hidden", text)


def test_variants_are_read_from_values_and_from_lines():
    assert studies.read_variants("hidden", "4, 8,8") == {
        "Hidden 4": {"hidden": (4,)},
        "Hidden 8,8": {"hidden": (8, 8)},
    }
    assert studies.read_mixtures("Fast: rate = 0.3, hidden=2,2\n\nrule=adam") == {
        "Fast": {"rate": 0.3, "hidden": (2, 2)},
        "rule=adam": {"rule": "adam"},
    }
    for text in ("A: rate", "A: rat=1", "A: rate=1\nA: rate=2"):
        with pytest.raises(InputError):
            studies.read_mixtures(text)


@pytest.mark.parametrize("settings", [{}, {"data": "sine", "rule": "adaptive"}, {"data": "parity"}])
def test_the_values_offered_for_every_setting_can_be_started(settings):
    run = Run.start(**settings)
    for key in studies.variable_settings(run.moment, numeric=False):
        variants = studies.read_variants(key, studies.usual_values(run.moment, key, sweep=False))
        assert len(Comparison.start(run, Study(1, variants)).entrants) >= 2, key
    for key in studies.variable_settings(run.moment, numeric=True):
        values = studies.read_sweep(key, studies.usual_values(run.moment, key, sweep=True))
        assert len(Comparison.start(run, Study(1, sweep=key, values=values)).entrants) >= 2, key
