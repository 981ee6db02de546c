import numpy as np
from PySide6.QtWidgets import QMessageBox

from simulator.experiment import storage
from simulator.gui.authoring.editor import Editor
from tests.gui.teaching.helpers import return_to_window, showing, take, write
from tests.gui.test_files import answer_file_dialog, answer_prompt, drop


def capture(user, title, text):
    user.press("Ctrl+K")
    user.until(lambda: user.window.author.editor and user.window.author.editor.isVisible())
    editor = showing(user, Editor)
    write(user, title)
    user.press("Tab")
    write(user, text)
    return editor


def titles(user):
    return [step.title for step in user.window.author.draft.lesson.steps]


def test_making_a_lesson_and_opening_it_as_a_student(lab_window, tmp_path):
    lecturer, path = lab_window(data="moons", points=30, hidden=3), tmp_path / "week-3.plab"
    first = lecturer.moment.network.weights
    editor = capture(lecturer, "Before", r"The rate is $\eta$, and **small**.")
    lecturer.until(lambda: "and small." in editor.writing.preview.toPlainText())
    assert "$" not in editor.writing.preview.toPlainText()

    return_to_window(lecturer)
    lecturer.press("U", "Shift+Right", "V")
    lecturer.view("hinton")
    later, update = lecturer.moment.network.weights, lecturer.moment.update
    capture(lecturer, "After", "One epoch on.")
    for button in ("Controls students see", "None", editor.picker.boxes["rate"], editor.save):
        lecturer.click(button)
    answer_file_dialog(lecturer, path)
    lecturer.until(lambda: "Saved" in editor.status.text())
    handed_out = path.read_bytes()

    student = lab_window()
    drop(student, path)
    student.settle()
    stage = student.window.stage
    assert stage.lesson.heading.text == "Before" and "and small." in stage.lesson.text.toPlainText()
    assert np.array_equal(student.moment.network.weights, first)
    assert [key for key, field in stage.sidebar.fields.items() if field.row.isVisible()] == ["rate"]
    student.press("PgDown")
    student.settle()
    assert np.array_equal(student.moment.network.weights, later) and student.moment.update == update
    assert "hinton" in stage.view_keys() and student.lab.focus.show_values

    student.press("Shift+Right", "Ctrl+S")  # asks for a name, and leaves the lesson alone
    answer_file_dialog(student, tmp_path / "mine.plab")
    assert storage.load(tmp_path / "mine.plab").moment.update == 2 * update
    assert path.read_bytes() == handed_out
    student.press("PgUp")
    assert np.array_equal(student.moment.network.weights, first)


def test_rearranging_a_copy_of_a_lesson_and_not_losing_it(lab_window):
    user = lab_window("boolean")
    take(user, "edit-lesson")
    showing(user, Editor)
    user.click("Move the step down")
    user.click("Show in the window")
    assert titles(user) == ["OR", "AND", "NAND", "XOR", "One more input"]
    assert user.snapshot.place[1:3] == ("and", 1)
    user.click("Delete the step")
    assert titles(user) == ["OR", "NAND", "XOR", "One more input"]
    user.click(user.window.author.editor.undo)
    assert titles(user) == ["OR", "AND", "NAND", "XOR", "One more input"]

    user.window.close()
    answer_prompt(user, QMessageBox.StandardButton.Cancel)
    assert user.window.isVisible()
    user.window.leave(keep_work=True)
    again = lab_window()
    again.click("Recover")
    again.until(lambda: titles(again) == ["OR", "AND", "NAND", "XOR", "One more input"])
