import sys
from pathlib import Path

import PySide6
import pytest

import trimming


@pytest.mark.parametrize(
    "place",
    [
        "PySide6/Qt/lib/libQt6VirtualKeyboard.so.6",
        "libQt6QuickTimeline.so.6",
        "PySide6/Qt6VirtualKeyboard.dll",
        "PySide6/Qt/lib/QtVirtualKeyboard.framework/Versions/A/Resources/Info.plist",
        "QtVirtualKeyboard",
        "PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll",
        "PySide6/Qt/lib/libQt6WaylandCompositor.so.6",
        "PySide6/Qt/translations/qt_de.qm",
    ],
)
def test_left_out(place):
    assert not trimming.is_wanted(place)


@pytest.mark.parametrize(
    "place",
    [
        "PySide6/Qt/plugins/platforms/libqxcb.so",
        "PySide6/Qt/plugins/platforms/libqcocoa.dylib",
        "PySide6/plugins/platforms/qwindows.dll",
        "PySide6/plugins/platforms/qoffscreen.dll",
        "PySide6/Qt6Core.dll",
        "PySide6/QtSvg.pyd",
        "PySide6/Qt/lib/QtGui.framework/Versions/A/QtGui",
        "pyqtgraph/Qt/QtCore/__init__.pyi",
        "simulator/resources/lessons/playground.toml",
    ],
)
def test_kept(place):
    assert trimming.is_wanted(place)


@pytest.mark.skipif(sys.platform != "linux", reason="reads the Linux wheel")
def test_no_gpl_part_of_the_real_wheel_is_kept():
    wheel = Path(PySide6.__file__).parent
    files = [*wheel.glob("Qt/lib/*"), *wheel.glob("Qt/plugins/*/*")]
    places = [str(file.relative_to(wheel.parent)) for file in files]
    barred = ("virtualkeyboard", "quicktimeline", "compositor", "lottie")
    assert any(word in place.lower() for word in barred for place in places)
    kept = " ".join(filter(trimming.is_wanted, places)).lower()
    assert "libqt6widgets" in kept
    assert not [word for word in barred if word in kept]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has libraries to leave")
def test_drivers_and_fonts_are_left_to_the_system():
    names = ("libEGL.so.1", "libfontconfig.so.1", "libstdc++.so.6", "libxcb-cursor.so.0")
    kept = trimming.trimmed([(name, f"/lib/{name}", "BINARY") for name in names])
    assert [place for place, *_ in kept] == ["libxcb-cursor.so.0"]
