from PySide6.QtCore import QPoint

from simulator.gui import preferences, theme
from simulator.gui.symbols import ALPAYDIN, BISHOP
from tests.gui.teaching.helpers import take


def seen(user):
    stage = user.window.stage
    is_open = stage.sidebar.sections["Data"].heading.isChecked()
    return theme.colours, user.lab.focus.notation, is_open, stage.cards["network"].width()


def test_preferences_outlast_the_window_until_they_are_reset(lab_window, tmp_path):
    user = lab_window()
    usual = seen(user)
    handle = user.window.stage.cards["network"].parentWidget().handle(2)
    user.drag(handle, QPoint(3, 50), QPoint(-120, 50))
    user.click(user.window.stage.sidebar.sections["Data"].heading)
    take(user, "bishop")
    take(user, "theme-dark")
    chosen = seen(user)
    assert chosen[:3] == (theme.DARK, BISHOP, False) and chosen[3] < usual[3] - 100
    preferences.add_recent(tmp_path / "work.plab")
    user.window.leave()

    user = lab_window()
    assert seen(user) == chosen
    take(user, "reset-layout")
    user.window.resize(1400, 900)
    user.settle()
    assert seen(user) == usual and preferences.recall("theme", "none") == "none"
    assert preferences.recent_files() == [tmp_path / "work.plab"]


def test_damaged_preferences_give_the_usual_ones(lab_window, home):
    keys = ("theme", "geometry", "layout", "decimals", "notation", "display", "folder")
    (home / "config").mkdir()
    lines = (f"{key}=what, ever" for key in keys)
    (home / "config" / "preferences.ini").write_text("\n".join(["[General]", *lines]))
    user = lab_window()
    assert seen(user)[:3] == (theme.LIGHT, ALPAYDIN, True) and user.lab.focus.decimals == 6
