"""Where autosaves go. Whoever writes one holds its lock, so an unlocked one was left by a crash."""

import os
import secrets
from pathlib import Path

from simulator.experiment.storage import SUFFIX
from simulator.locations import USER


def new_autosave() -> Path:
    """A path for one window to keep. Process numbers are used again, so one is not enough."""
    _folder().mkdir(parents=True, exist_ok=True)
    return _folder() / f"{os.getpid()}-{secrets.token_hex(4)}{SUFFIX}"


def lock_of(autosave: Path) -> Path:
    return autosave.with_suffix(".lock")


def autosaves() -> list[Path]:
    """Newest first, those of running programs included: their locks tell them apart."""
    found = []
    for path in _folder().glob(f"*{SUFFIX}"):
        try:
            found.append((path.stat().st_mtime_ns, path))
        except FileNotFoundError:
            continue  # its program has just closed
    return [path for _, path in sorted(found, reverse=True)]


def _folder() -> Path:
    return USER.user_state_path / "autosave"
