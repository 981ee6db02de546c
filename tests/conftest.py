import os

import pytest

from simulator.locations import USER

# Set QT_QPA_PLATFORM=xcb to run the window's tests on a real display.
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test touches the user's preferences, autosaves or log. The kernels' cache is shared."""
    folder = tmp_path_factory.mktemp("home")
    for kind in ("config", "state", "data", "log"):
        monkeypatch.setattr(type(USER), f"user_{kind}_dir", str(folder / kind))
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(folder / kind))
    return folder
