"""What the window has to tell the user."""

import contextlib
import threading
import time
import traceback
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from simulator import __version__
from simulator.experiment.pauses import Reason
from simulator.locations import USER

LOG_BYTES = 2**20  # past this it becomes the one older log that is kept
_QUIET = 10.0  # seconds without a fault, after which it is news again
_one_at_a_time = threading.Lock()  # the worker has faults too
_seen: dict[object, tuple[int, float]] = {}  # how often each fault has happened, and when last


class Message(NamedTuple):
    text: str
    alert: bool = False
    about: str = ""  # the setting beside which it belongs
    reason: Reason | None = None  # if it says why the run paused
    is_fault: bool = False  # of the program, so the work should be put somewhere safe
    is_repeat: bool = False  # of a fault that the user has just been told of


def log_path() -> Path:
    return USER.user_log_path / "errors.log"


def unexpected(error: BaseException) -> Message:
    """Log a fault of the program's own, and say where. One that recurs is only counted."""
    log, name, now = log_path(), type(error).__name__, time.monotonic()
    lines = tuple((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))
    with _one_at_a_time:
        count, last = _seen.get(fault := (log, name, lines), (0, -_QUIET))
        _seen[fault] = (count := count + 1), now
        if count == 1:
            _write(log, "".join(traceback.format_exception(error)))
        elif str(count).rstrip("0") == "1":
            _write(log, f"The same {name} has now happened {count:,} times.\n")
    where = f"The details are in {log}." if log.is_file() else f"{log} could not be written."
    text = f"Something unexpected went wrong ({name}). {where}"
    return Message(text, alert=True, is_fault=True, is_repeat=now - last < _QUIET)


def _write(log: Path, details: str) -> None:
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        if log.exists() and log.stat().st_size > LOG_BYTES:
            log.replace(log.with_suffix(".old.log"))
        with log.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}, version {__version__}\n{details}\n")
