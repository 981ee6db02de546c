import pytest
from PySide6.QtCore import QPoint, QSize
from PySide6.QtTest import QTest

from simulator.gui import preferences, theme
from simulator.gui.presenter import scale_for
from tests.gui.teaching.helpers import take


def lightness(user, at):
    return user.window.grab().toImage().pixelColor(at).lightness()


def test_a_lecture_from_the_keys(lab_window, monkeypatch):
    monkeypatch.setattr("simulator.gui.presenter.scale_for", lambda display: 1.5)
    user = lab_window("backprop", size=(780, 700))
    window, usual_type = user.window, user.window.stage.lesson.text.document().defaultFont()
    preferences.remember("display", "a projector that is unplugged")
    user.press("F5")
    stage = window.stage
    assert window.isFullScreen() and not window.menuBar().isVisible()
    assert stage.view_keys() == ["network", "weight-table"] and not stage.sidebar.isVisible()
    assert stage.lesson.text.document().defaultFont().pixelSize() > 1.3 * usual_type.pixelSize()

    steps = []
    for key in ("PgDown", "Down", "Up", "Right", "PgUp"):
        user.press(key)
        steps.append(user.snapshot.place.step)
    assert steps == [1, 2, 1, 1, 0]
    user.press(".")
    assert window.presenter.blank
    user.press("PgUp")  # though there is no step before
    assert window.presenter.blank is None
    take(user, "sideways")
    user.press("Right")
    assert user.snapshot.place.step == 1

    user.press("Shift+F", "Shift+F")
    assert stage.view_keys() == ["step"] and not stage.lesson.isVisible()
    user.press("Esc")
    QTest.mouseMove(window.windowHandle(), stage.cards["network"].mapTo(window, QPoint(30, 60)))
    user.press("F")
    assert stage.view_keys() == ["network"]

    near, far = QPoint(4, 200), QPoint(4, 600)
    lit = lightness(user, near)
    user.press("O")
    QTest.mouseMove(window.windowHandle(), near)
    assert lightness(user, near) == lit and lightness(user, far) < 0.6 * lit
    user.press("B")
    assert lightness(user, near) == 0
    user.press("PgDown")  # it only brings the picture back
    assert lightness(user, near) == lit and user.snapshot.place.step == 1

    user.press("Esc", "Esc")  # the spotlight, and the enlarged view
    assert window.isFullScreen()
    user.press("Esc")
    assert not window.isFullScreen() and window.menuBar().isVisible() and theme.scale == 1


@pytest.mark.parametrize(
    ("display", "scale"), [((800, 600), 1), ((1024, 768), 1.1), ((1920, 1080), 1.55)]
)
def test_type_grows_with_the_display(display, scale):
    assert scale_for(QSize(*display)) == scale
