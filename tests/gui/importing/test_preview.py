import gzip
import math
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from simulator.data.dataset import TEST
from simulator.data.reader import read_table, table_from_text
from simulator.gui.importing import dialog as dialogs
from simulator.gui.importing.choices import suggested
from simulator.gui.importing.entries import GAPS, KIND, NAME, ROLE, VALUES
from simulator.gui.importing.preview import Preview

SHARED = Path(__file__).resolve().parents[4] / "shared" / "data"


def shown(preview, part):
    cells = preview.columns.cells
    return [cells.index(row, part).data() for row in range(cells.rowCount())]


def switch(desk, row, part, label):
    columns = desk.dialog().columns
    desk.user.click(columns.viewport(), columns.position_of(row, part, label).center())
    return desk.dialog()


def test_enter_accepts_the_defaults_and_leaves_the_window_ready_to_train(desk, fruit):
    user, preview = desk.user, desk.paste(fruit)
    assert preview.summary.text() == "60 rows, 3 inputs, predicting fruit"
    assert shown(preview, NAME) == ["id", "<b>x</b> & y", "=1+1", "shelf", "fruit"]
    assert shown(preview, ROLE) == ["Ignored", "Input", "Input", "Input", "Target"]
    assert shown(preview, GAPS) == ["–", "1", "–", "–", "–"]
    assert shown(preview, VALUES)[:3] == [
        "Left out: it looks like a row id · 1 to 60",
        "100 to 690",
        "red, green",
    ]
    assert [preview.rows.text(row, "<b>x</b> & y") for row in (1, 7)] == ["470", "?"]
    assert "Filled 1 gap" in preview.notices.text.text()
    desk.accept()
    assert user.moment.data.classes == ("=apple", "melon")
    assert user.window.banner.text.text().startswith("60 rows, 3 inputs, predicting fruit")
    assert user.lab.frame.status.pace < math.inf
    user.run_to_pause()
    assert user.moment.update > 0


def test_roles_and_kinds_are_set_by_mouse_and_by_keys(desk, fruit):
    desk.paste(fruit)
    switch(desk, 1, ROLE, "Target")
    switch(desk, 3, KIND, "Category")
    switch(desk, 0, ROLE, "Input")
    desk.user.press("Down", "Down", "X")
    assert desk.dialog().summary.text() == "60 rows, 3 inputs, predicting <b>x</b> & y"
    desk.accept()
    data = desk.user.moment.data
    shelves, fruits = [f"shelf = {n}" for n in range(3)], ["fruit = =apple", "fruit = melon"]
    assert list(data.input_names) == ["id", *shelves, *fruits]
    assert (data.outputs[0].name, len(data.points)) == ("<b>x</b> & y", 59)


def test_a_problem_marks_its_column_until_it_is_dealt_with(desk, fruit):
    preview = desk.paste(fruit.replace(",470,", ",heavy,"))
    assert preview.problem.text().startswith('Row 3, column "<b>x</b> & y": "heavy"')
    assert [entry.is_at_fault for entry in preview.columns.cells.entries] == [0, 1, 0, 0, 0]
    desk.user.press("Return")
    assert preview.isVisible() and not preview.use.isEnabled()
    assert shown(preview, ROLE)[0] == "Ignored"
    switch(desk, 1, ROLE, "Ignored")
    assert not preview.problem.isVisible() and preview.use.isEnabled()
    switch(desk, 1, ROLE, "Input")
    desk.user.click("Count words as gaps")
    assert 'Made 1 gap of "heavy"' in desk.dialog().notices.text.text()
    desk.accept()
    masses = desk.user.moment.data.origin.table.columns[1]
    assert [masses.cell(row) for row in range(3)] == ["100", "", "240"]


@pytest.mark.parametrize("meaning", ["1200", "1.2"])
def test_the_user_says_what_an_ambiguous_comma_means(desk, meaning):
    desk.paste("x\ty\n1,200\t1\n3,400\t0\n?\t1\n")
    desk.user.click(f"Read 1,200 as {meaning}")
    preview = desk.dialog()
    assert [preview.rows.text(row, "x") for row in (0, 2)] == [meaning, "?"]
    assert preview.plan and "read as text" not in preview.notices.text.text()


def test_a_file_dropped_on_the_window_or_on_a_preview_is_previewed(desk, fruit):
    desk.drop(desk.user.window, "first.csv", fruit)
    preview = desk.drop(desk.dialog(), "second.csv", "a,b\n1,2\n3,5\n4,7")
    assert shown(preview, NAME) == ["a", "b"]


def test_the_plot_opens_on_components_only_where_two_inputs_would_hide_the_rows(desk, fruit):
    desk.paste("a,b,c,y\n" + "".join(f"{n % 2},{n % 3},{n}.5,{n % 5}\n" for n in range(30)))
    desk.accept()
    assert desk.user.lab.frame.plane.axes[0].name == "Principal component 1"
    desk.paste(fruit)
    desk.accept()
    assert desk.user.lab.frame.plane.axes[0].name == "<b>x</b> & y"


def test_the_data_panel_leads_from_a_file_to_its_plot_and_its_answers(desk, fruit):
    user = desk.user
    user.click("Open a table…")
    desk.pick("fruit.csv.gz", gzip.compress(fruit.encode()))
    desk.accept()
    user.choose("Input across", "shelf")
    assert user.lab.frame.plane.axes[0].name == "shelf"
    assert "held at their training means" in user.lab.frame.plane.held
    user.choose("Input across", "Principal components")
    assert user.lab.frame.plane.axes[1].name == "Principal component 2"
    user.click("Columns…")
    assert shown(desk.dialog(), ROLE)[-1] == "Target"
    desk.accept()
    user.click("Predict…")
    assert len(desk.drop(desk.dialog(), "new.csv", fruit).answers.prediction.labels) == 60


def test_a_second_look_adds_a_test_table_and_keeps_the_weights(desk, fruit):
    user = desk.user
    desk.paste(fruit)
    desk.accept()
    user.press("Shift+Right")
    trained = user.moment
    user.press("Ctrl+Shift+T")
    user.click(desk.dialog().add_test)
    assert "lacks the column" in desk.pick("other.csv", b"a,b\n1,2\n").problem.text()
    user.click(desk.dialog().add_test)
    desk.pick("test.csv", "\n".join(fruit.splitlines()[:6]).encode())
    desk.accept()
    assert (user.moment.data.membership == TEST).sum() == 5
    assert (user.moment.network.weights == trained.network.weights).all() and trained.update > 0
    user.press("Ctrl+Shift+T")
    switch(desk, 3, ROLE, "Ignored")
    desk.accept()
    assert "shelf" not in user.moment.data.input_names
    user.press("Ctrl+Z")
    assert "shelf" in user.moment.data.input_names


def test_forecasting_and_encoding(desk):
    rows = (f"{1900 + n}-01-01,{math.sin(n):.4f},{math.cos(n):.4f}" for n in range(80))
    preview = desk.paste("\n".join(["day,a,b", *rows]))
    desk.user.choose("Task", "Encode")
    assert desk.dialog().summary.text() == "80 rows, 2 inputs, reproducing them"
    desk.user.choose("Task", "Forecast")
    desk.dialog().steps.setFocus()
    desk.user.press("Down")
    assert desk.dialog().summary.text() == "80 rows, forecasting b from the last 11 rows"
    assert shown(preview, ROLE) == ["Ignored", "Ignored", "Target"]
    switch(desk, 1, ROLE, "Input")
    desk.accept()
    assert len(desk.user.moment.data.axes) == 22


def test_two_thousand_columns_are_set_at_once(desk):
    rows = (
        [f"c{n}" for n in range(2000)],
        *([f"{r * n % 7}.5" for n in range(2000)] for r in range(4)),
    )
    desk.paste("\n".join(map("\t".join, rows)))
    desk.user.press("Ctrl+A", "X")
    assert "No column is the target" in desk.dialog().problem.text()
    desk.user.press("Ctrl+Home", "Shift+Down", "I", "Down", "T")
    assert desk.dialog().summary.text() == "4 rows, 2 inputs, predicting c2"


def test_the_alphabet_can_be_chosen(desk):
    desk.user.press("Ctrl+T")
    preview = desk.pick("cyrillic.csv", "рост;вес\n1;2\n3;5\n4;7\n".encode("cp1251"))
    assert "Read as Western European" in preview.notices.text.text()
    desk.user.choose("Alphabet", "Cyrillic alphabet")
    assert shown(desk.dialog(), NAME) == ["рост", "вес"]
    desk.user.press("Escape")
    desk.wait_for_window()
    desk.user.press("Ctrl+T")
    preview = desk.pick("czech.csv", "šťáva;čaj\n1;2\n3;5\n4;7\n".encode("cp1250"))
    assert "letters cannot be read" in preview.problem.text()
    desk.user.choose("Alphabet", "Central European alphabet")
    assert shown(desk.dialog(), NAME) == ["šťáva", "čaj"]


def test_reading_shows_progress_and_is_cancelled(desk, monkeypatch):
    ended, before = threading.Event(), desk.user.moment

    def endless(text, name, progress):
        try:
            while not ended.wait(0.001):
                progress(0.25)
        finally:
            ended.set()

    monkeypatch.setattr(dialogs, "table_from_text", endless)
    QApplication.clipboard().setText("1,2")
    desk.user.press("Ctrl+V")
    preview = desk.user.window.findChild(Preview)
    desk.user.until(lambda: preview.bar.isVisible() and preview.bar.value() == 250)
    desk.user.click("Cancel")
    desk.user.until(ended.is_set)
    assert desk.user.moment is before


def test_bad_input_and_second_thoughts_lose_nothing(desk, fruit):
    user = desk.user
    user.press("U")
    before = user.moment
    QApplication.clipboard().clear()
    user.press("Ctrl+V")
    assert "no table to paste" in user.window.banner.text.text()
    assert "Row 3 has 1 cell" in desk.paste("x,y\n1,2\n3\n4,5\n6,7").problem.text()
    user.press("Escape")
    desk.wait_for_window()
    desk.paste(fruit)
    user.press("Return")
    user.window.findChild(QMessageBox).button(QMessageBox.StandardButton.Cancel).click()
    assert desk.dialog().plan and user.moment is before


@pytest.mark.parametrize(
    ("text", "target", "task"),
    [
        ("x,y,note\n" + "".join(f"{n % 5},{n % 7},note {n}\n" for n in range(30)), "y", "auto"),
        ("Class,x,y\n1,2,3\n4,5,6\n", "Class", "auto"),
        ("".join(f"{n % 2},0.{n},{n},{n}.5\n" for n in range(30)), "column 1", "auto"),
        ("day,heat\n2024-01-01,3\n2024-01-02,5\n", "heat", "forecast"),
    ],
)
def test_the_suggested_target(text, target, task):
    choices = suggested(table_from_text(text, "pasted"))
    assert (choices.target, choices.task) == ((target,), task)


@pytest.mark.skipif(not SHARED.exists(), reason="../shared is absent")
@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("usps/zip.test.gz", "column 1"),
        ("monks/monks-1.train", "column 1"),
        ("lecun-style-480.csv", "digit"),
        ("tables/breast-cancer-wisconsin.data", "column 11"),
        ("tables/winequality-red.csv", "quality"),
    ],
)
def test_the_suggested_target_of_published_tables(name, target):
    assert suggested(read_table(SHARED / name)).target == (target,)
