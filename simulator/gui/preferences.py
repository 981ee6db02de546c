"""What the window remembers between launches."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

from simulator.locations import USER

MAX_RECENT = 8


def _store() -> QSettings:
    return QSettings(str(USER.user_config_path / "preferences.ini"), QSettings.Format.IniFormat)


def recall(key: str, default: Any) -> Any:
    """The default too in place of a damaged entry."""
    value = _store().value(key, default, type(default))
    return value if isinstance(value, type(default)) else default


def remember(key: str, value: Any) -> None:
    _store().setValue(key, value)


def forget_all() -> None:
    """But for the recent files, which are no preference."""
    store = _store()
    for key in set(store.allKeys()) - {"recent"}:
        store.remove(key)


def recent_files() -> list[Path]:
    return [Path(str(name)) for name in recall("recent", [])]


def add_recent(path: Path) -> None:
    paths = dict.fromkeys([path.resolve(), *recent_files()])
    remember("recent", [str(path) for path in paths][:MAX_RECENT])
