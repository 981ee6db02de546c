import pytest

from simulator.spreadsheet import as_text


@pytest.mark.parametrize("cell", ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t=1", "=\n1"])
def test_a_formula_is_marked_as_text(cell):
    assert as_text(cell) == f"'{cell}"


@pytest.mark.parametrize("cell", ["-1", "+1", "-2.5e-3", "+", "-", "<=50K", "<b>x</b> & y", ""])
def test_other_text_is_left_alone(cell):
    assert as_text(cell) == cell
