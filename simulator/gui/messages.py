"""What the window has to tell the user."""

import contextlib
import traceback
from datetime import datetime
from typing import NamedTuple

from simulator import __version__
from simulator.experiment.pauses import Reason
from simulator.locations import USER


class Message(NamedTuple):
    text: str
    alert: bool = False
    about: str = ""  # the setting beside which it belongs
    reason: Reason | None = None  # if it says why the run paused
    is_fault: bool = False  # of the program, so the work should be put somewhere safe


def unexpected(error: BaseException) -> Message:
    """Log a fault of the program's own, and say where the log is."""
    log = USER.user_log_path / "errors.log"
    details = "".join(traceback.format_exception(error))
    with contextlib.suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}, version {__version__}\n{details}\n")
    text = f"Something unexpected went wrong ({type(error).__name__}). The details are in {log}."
    return Message(text, alert=True, is_fault=True)
