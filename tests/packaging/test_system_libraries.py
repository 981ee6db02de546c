import re
import shutil
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest

import system_libraries
from environment import SetupError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks libraries")


@pytest.fixture
def system(tmp_path, monkeypatch):
    """A PATH whose package manager only writes down what it is asked to install."""
    log = tmp_path / "installed"
    log.touch()

    def lacking(*libraries, manager="apt-get", user=1000):
        (tmp_path / manager).write_text(f'#!/bin/sh\necho "$@" >> "{log}"\n')
        (tmp_path / manager).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.setattr("os.geteuid", lambda: user)
        monkeypatch.setattr(
            system_libraries, "can_load", lambda name: name not in libraries or log.read_text()
        )
        return log

    return lacking


def test_root_installs_only_what_is_missing(system):
    log = system("libEGL.so.1", "libxcb-cursor.so.0", user=0)
    system_libraries.provide()
    assert log.read_text() == "update\ninstall -y --no-install-recommends libegl1 libxcb-cursor0\n"


@pytest.mark.parametrize(
    ("manager", "advice"),
    [
        ("apt-get", "sudo apt-get install -y --no-install-recommends libegl1"),
        ("dnf", "sudo dnf install -y 'libEGL.so.1()(64bit)'"),
        ("another", "packages that provide libEGL.so.1"),
    ],
)
def test_anyone_else_is_told_the_command(system, manager, advice):
    log = system("libEGL.so.1", manager=manager)
    with pytest.raises(SetupError, match=re.escape(advice)):
        system_libraries.provide()
    assert not log.read_text()


def test_work_without_a_window_goes_on(system, capsys):
    system("libxcb-cursor.so.0")
    system_libraries.provide()
    assert "libxcb-cursor0" in capsys.readouterr().err


def test_a_library_is_found_by_loading_it():
    assert system_libraries.can_load("libc.so.6")
    assert not system_libraries.can_load("libnot-there.so.1")


@pytest.mark.skipif(not shutil.which("readelf"), reason="needs binutils")
def test_the_table_covers_what_qt_links_to():
    qt = Path(PySide6.__file__).parent / "Qt"
    used = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "DBus", "Network", "XcbQpa")
    files = [qt / f"lib/libQt6{name}.so.6" for name in used] + [qt / "plugins/platforms/libqxcb.so"]
    listing = subprocess.check_output(["readelf", "--dynamic", *files], text=True)
    needed = set(re.findall(r"\(NEEDED\).*\[(.+)]", listing))
    assert "libxcb-cursor.so.0" in needed
    # These come with Qt, with the C library, or with a package that is in the table.
    given = (
        r"libQt6|libicu|ld-|lib(c|m|dl|rt|pthread|resolv|gcc_s|xcb|gthread-2.0|brotlicommon)\.so"
    )
    assert {name for name in needed if not re.match(given, name)} <= set(system_libraries.PACKAGES)
