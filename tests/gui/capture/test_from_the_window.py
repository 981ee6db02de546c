import csv
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu

from simulator.experiment.sources import Source
from simulator.gui import theme
from simulator.gui.capture.progress import Progress


def trained(epochs=6, **settings):
    snapshot = Source(settings=settings).open().snapshot
    snapshot.run.train(epochs)
    return snapshot


def choose(user, *names):
    """Click through the File menu."""
    menu = next(m for m in user.window.menuBar().findChildren(QMenu) if m.title() == "&File")
    for name in names:
        menu.popup(user.window.pos())
        (action,) = (action for action in menu.actions() if action.text() == name)
        if action.menu():
            menu.hide()
            menu = action.menu()
    user.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def begin(user, path, *names):
    choose(user, *names)
    (dialog,) = (d for d in user.window.findChildren(QFileDialog) if d.isVisible())
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    user.messages.clear()
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.window.activateWindow()


def exported(user, path, *names):
    begin(user, path, *names)
    user.until(lambda: user.messages)
    assert [message.text for message in user.messages] == [f"Exported to {path}."]
    return path


def texts_in(svg):
    return [text.text for text in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_a_view_keeps_its_choices_and_the_window_is_untouched(lab_window, tmp_path):
    user = lab_window(trained(data="iris"))
    user.click("Accuracy")
    user.choose("Input up", user.moment.data.axes[3].name)
    plot = user.view("errors").plot
    user.point(plot.viewport(), plot.rect().center())
    snapshot, focus, hovering = user.snapshot, user.lab.focus, plot.callout
    texts = texts_in(exported(user, tmp_path / "a.svg", "Export a picture of", "Error…"))
    assert "Accuracy, %" in texts and hovering and hovering[0] not in texts
    texts = texts_in(exported(user, tmp_path / "b.svg", "Export a picture of", "Data…"))
    names = [axis.name for axis in user.moment.data.axes]
    assert [texts.count(name) for name in names] == [1, 0, 0, 1]
    assert (user.snapshot, user.lab.focus) == (snapshot, focus)
    assert not user.window.files.is_unsaved


def test_pictures_follow_the_theme_but_worksheets_suit_paper(lab_window, tmp_path):
    user = lab_window("backprop")
    user.window.set_theme("dark")
    user.settle()
    for name in ("The window…", "Network…"):
        path = exported(user, tmp_path / f"{name[:3]}.png", "Export a picture of", name)
        with Image.open(path) as image:
            assert np.asarray(image).mean() < 70
    user.press("Right")
    path = exported(user, tmp_path / "a.pdf", "Export a worksheet with answers…")
    page = pypdfium2.PdfDocument(path.read_bytes())[0]
    assert "update 1" in page.get_textpage().get_text_range()
    assert (page.render().to_numpy().max(axis=2) < 90).mean() < 0.02
    assert theme.colours is theme.DARK


def test_copying(lab_window):
    user = lab_window()
    choose(user, "Copy a picture of", "Error")
    user.until(lambda: user.messages)
    assert QApplication.clipboard().image().size().toTuple() == (1920, 1080)
    choose(user, "Copy a picture of", "The window")
    assert QApplication.clipboard().image().width() == 2 * user.window.width()
    QApplication.clipboard().clear()


def test_the_history_is_what_hovering_shows(lab_window, tmp_path):
    user = lab_window(trained(data="sine"))
    path = exported(user, tmp_path / "a.csv", "Export the history as CSV…")
    plot, rows = user.view("errors").plot, list(csv.DictReader(path.read_text().splitlines()))
    assert len(rows) == 7
    for row in rows:
        user.point(plot.viewport(), user.on_plot(plot, float(row["epoch"]), 0))
        errors = (
            f"{part} {float(row[f'{part.lower()}_error']):.9g}"
            for part in ("Training", "Validation")
        )
        assert plot.callout == [f"Epoch {row['epoch']}", *errors]


@pytest.mark.parametrize("stop", ["cancel", "close"])
def test_an_animation_lets_the_run_go_on_and_can_be_stopped(lab_window, tmp_path, stop):
    user = lab_window(trained())
    begin(user, tmp_path / "a.gif", "Export an animation of", "The window…")
    progress = user.window.findChild(Progress)
    user.until(lambda: progress.isVisible() and progress.bar.value() > 0)
    assert not progress.isModal()
    before = user.moment.update
    user.lab.seek(0)
    user.until(lambda: user.moment.update == 0 < before)
    if stop == "cancel":
        user.qtbot.mouseClick(progress.cancel, Qt.MouseButton.LeftButton)
    else:
        user.window.leave()
    user.until(lambda: user.window.findChild(Progress) is None)
    assert not list(tmp_path.iterdir()) and not user.messages


def test_a_refusal_is_said_in_the_window(lab_window, tmp_path):
    user = lab_window(trained(0, hidden=(50,)))
    for path, name, message in (
        ("a.pdf", "Export a worksheet…", "room for 120"),
        ("a.plab", "Export the network as ONNX…", "End its name in .onnx"),
    ):
        begin(user, tmp_path / path, name)
        user.until(lambda: user.messages)
        assert user.messages[0].alert and message in user.window.banner.text.text()
    assert not list(tmp_path.iterdir())
