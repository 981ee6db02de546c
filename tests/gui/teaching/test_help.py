from PySide6.QtWidgets import QToolTip

from simulator import __version__
from simulator.experiment.settings import SPECS
from simulator.gui.actions import ACTIONS
from simulator.gui.help import HelpSheets
from tests.gui.teaching.helpers import return_to_window, showing, write


def test_the_sheets_hold_every_shortcut_setting_and_credit(lab_window):
    user = lab_window()
    user.press("?")
    page = showing(user, HelpSheets).text.toPlainText
    assert [
        a.name for a in ACTIONS.values() if (a.keys or a.clicker) and a.name not in page()
    ] == []
    user.click("About")
    assert all(words in page() for words in (__version__, "Gorman", "Fahlman", "errors.log"))
    user.press("Esc")
    return_to_window(user)

    user.press("Shift+F1")
    page = showing(user, HelpSheets).text.toPlainText
    for spec in SPECS.values():
        assert spec.help.endswith(".") and spec.help.replace("`", "") in page()
    write(user, "momentum")
    assert SPECS["momentum"].help in page() and SPECS["noise"].help not in page()
    user.press("Esc")
    return_to_window(user)

    user.window.stage.sidebar.fields["noise"].editor.widget.setFocus()
    user.press("F1")
    assert SPECS["noise"].help in QToolTip.text()
    QToolTip.hideText()
