import csv

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from simulator.errors import InputError
from simulator.gui.importing.answers import typed_number

NEW_ROWS = "shelf\t=1+1\t<b>x</b> & y\n1\tred\t120\n2\tblue\t680\n"


def chance_of_melon(moment, mass, colour, shelf):
    """From the links, one at a time."""
    mass_axis, *_, shelf_axis = moment.data.axes
    structure, weights = moment.structure, moment.network.weights
    values = np.ones(len(structure.ids))
    inputs = (
        mass_axis.from_own(mass),
        colour == "green",
        colour == "red",
        shelf_axis.from_own(shelf),
    )
    values[structure.layer(0)] = inputs
    for unit in (*structure.layer(1), *structure.layer(2)):
        links = structure.targets == unit
        net = weights[structure.entries[links]] @ values[structure.sources[links]]
        values[unit] = max(net, 0)
    return 1 / (1 + np.exp(-net))


@pytest.fixture
def predictor(desk, fruit):
    desk.paste(fruit)
    desk.accept()
    desk.user.run_to_pause()
    desk.user.press("Ctrl+P")
    return desk.dialog()


def test_a_pasted_table_is_answered_copied_and_saved(desk, predictor):
    user = desk.user
    QApplication.clipboard().setText(NEW_ROWS)
    user.click("Paste")
    assert [desk.dialog().rows.text(row, "predicted fruit") for row in (0, 1)] == [
        "=apple",
        "melon",
    ]
    assert '"blue"' in predictor.notices.text.text()
    user.click("Save as CSV…")
    desk.pick("answers.csv")
    header, *rows = csv.reader((desk.folder / "answers.csv").read_text().splitlines())
    assert header == ["shelf", "'=1+1", "<b>x</b> & y", "predicted fruit", "p(=apple)", "p(melon)"]
    assert [row[:4] for row in rows] == [
        ["1", "red", "120", "'=apple"],
        ["2", "blue", "680", "melon"],
    ]
    expected = chance_of_melon(user.moment, 120, "red", 1), chance_of_melon(user.moment, 680, "", 2)
    assert [float(row[5]) for row in rows] == pytest.approx(expected, rel=1e-9)
    user.click("Copy")
    desk.dialog()
    copied = QApplication.clipboard().text().splitlines()
    assert [line.split("\t") for line in copied] == [header, *rows]

    user.click("Open…")
    desk.pick("short.csv", b"shelf,other\n1,2\n")
    assert "lacks the columns" in predictor.problem.text() and not predictor.rows.isVisible()


def test_a_typed_example_is_answered_as_the_network_changes(desk, predictor):
    user, verdict = desk.user, predictor.example.verdict

    def enter(name, text):
        user.find(name, QLineEdit).setFocus()
        user.press("Ctrl+A")
        user.type(text)

    def chance():
        return next(share for name, _, share, _ in verdict.lines if name == "melon")

    enter("<b>x</b> & y", "450,5")
    enter("shelf", "2")
    user.choose("=1+1", "red")
    desk.dialog()
    assert chance() == pytest.approx(chance_of_melon(user.moment, 450.5, "red", 2))
    user.lab.seek(0)
    user.settle()
    assert "not been trained" in desk.dialog().status.text()
    assert chance() == pytest.approx(chance_of_melon(user.moment, 450.5, "red", 2))
    enter("shelf", "top")
    texts = [label.text() for label in predictor.findChildren(QLabel) if label.isVisible()]
    assert verdict.text == "–" and "'top' is not a number." in texts


def test_typed_numbers():
    assert list(map(typed_number, ["−1.5", "1,5", " 2e3", "1.234"])) == [-1.5, 1.5, 2000, 1.234]
    for text in ("", "?", "inf", "1,234", "1 2"):
        with pytest.raises(InputError):
            typed_number(text)
