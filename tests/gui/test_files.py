import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from simulator.experiment import storage
from simulator.experiment.storage import recovery
from simulator.gui import preferences

Button = QMessageBox.StandardButton


def answer_file_dialog(user, path):
    (dialog,) = (d for d in user.window.findChildren(QFileDialog) if d.isVisible())
    field = dialog.findChild(QLineEdit)
    field.setText(str(path))
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.window.activateWindow()
    user.settle()


def answer_prompt(user, button):
    (box,) = (box for box in user.window.findChildren(QMessageBox) if box.isVisible())
    user.qtbot.mouseClick(box.button(button), Qt.MouseButton.LeftButton)


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *nothing))
    user.settle()


@pytest.fixture
def edited(lab_window):
    user = lab_window(data="xor", hidden=2)
    user.press("U", "Right")
    assert user.window.isWindowModified()
    return user


def test_save_then_open_through_the_dialogs(edited, lab_window, tmp_path):
    edited.press("Ctrl+S")
    answer_file_dialog(edited, tmp_path / "mine")
    assert not edited.window.isWindowModified() and edited.window.windowTitle().startswith(
        "mine.plab"
    )
    other = lab_window()
    other.press("Ctrl+O")
    answer_file_dialog(other, tmp_path / "mine.plab")
    assert np.array_equal(other.moment.network.weights, edited.moment.network.weights)
    assert not other.window.isWindowModified()
    assert preferences.recent_files() == [tmp_path / "mine.plab"]


def test_a_truncated_file_gets_a_message_and_the_work_is_kept(edited, tmp_path):
    path, before = tmp_path / "cut.plab", edited.moment
    storage.save(edited.snapshot, path)
    path.write_bytes(path.read_bytes()[:300])
    drop(edited, path)
    answer_prompt(edited, Button.Discard)
    edited.until(edited.window.banner.isVisible)
    assert edited.window.banner.text.text().startswith("cut.plab")
    assert edited.moment is before and edited.window.isWindowModified()


def test_closing_asks_first_and_cancel_keeps_the_window(edited, tmp_path):
    edited.window.close()
    answer_prompt(edited, Button.Cancel)
    edited.settle()
    assert edited.window.isVisible()
    edited.window.close()
    answer_prompt(edited, Button.Save)
    weights = edited.moment.network.weights
    (dialog,) = edited.window.findChildren(QFileDialog)
    dialog.findChild(QLineEdit).setText(str(tmp_path / "last.plab"))
    dialog.accept()
    edited.until(lambda: not edited.window.isVisible())
    assert np.array_equal(storage.load(tmp_path / "last.plab").moment.network.weights, weights)
    assert recovery.autosaves() == []


def test_a_failed_save_says_so_and_the_work_stays_unsaved(edited, tmp_path):
    edited.window.files.save_to(tmp_path / "no such folder" / "x.plab")
    edited.settle()
    assert "no such folder" in edited.window.banner.text.text() and edited.window.isWindowModified()


def test_an_untouched_lesson_closes_without_a_question(lab_window):
    user = lab_window()
    user.press("Space", "R", "N")
    assert user.window.close() and user.lab.worker.isFinished()


PROGRAM = """
import sys
from PySide6.QtCore import QTimer
from simulator.experiment import edits
from simulator.gui import app

def opened(*args, open_window=app.open_window):
    window = open_window(*args)
    def running(frame):
        if frame.moment.update > 1000:
            window.lab.advanced.disconnect(running)
            {then}
    window.lab.advanced.connect(running)
    return window

app.open_window = opened
sys.exit(app.launch(None, None, True))
"""


def start(then):
    program = PROGRAM.replace("{then}", then)
    return subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("delay", [0, 3, 40])
def test_closing_mid_run_exits_cleanly(delay):
    process = start(f"QTimer.singleShot({delay}, window.close)")
    errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0 and "Traceback" not in errors and "QThread" not in errors


@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's folders by XDG variables")
def test_work_is_offered_again_after_a_kill(lab_window, home, monkeypatch):
    monkeypatch.setattr(recovery, "_folder", lambda: home / "state/perceptron-lab/autosave")
    process, deadline = start("window.lab.edit(edits.add_layer)"), time.monotonic() + 120
    while not recovery.autosaves() and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not lab_window().window.banner.isVisible()  # its program is still running
    os.kill(process.pid, signal.SIGKILL)
    process.communicate()
    user = lab_window()
    user.click("Recover")
    assert len(user.moment.structure.hidden) == 3 and user.moment.update > 1000
    assert user.window.isWindowModified()
