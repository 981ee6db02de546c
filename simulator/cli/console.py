"""Results go to standard output, and everything else to standard error."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

SUCCESS, FAILED, BAD_INPUT = 0, 1, 2
INTERRUPTED, CLOSED_PIPE = 130, 141  # as a shell reports SIGINT and SIGPIPE

_SECONDS_BETWEEN_REPORTS = 0.5


@contextmanager
def prepared() -> Iterator[None]:
    """With UTF-8 output, and Ctrl-C ending the program at once."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    previous = signal.signal(signal.SIGINT, _interrupted)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)


def _interrupted(*_: object) -> None:
    # Qt's loop swallows KeyboardInterrupt and Numba can wrap it. Files are replaced atomically.
    os._exit(INTERRUPTED)


def abandon_output(code: int) -> int:
    """Python would try once more to write what is left, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return code


def say(*messages: str) -> None:
    for message in messages:
        print(message, file=sys.stderr)


def print_json(value: Any) -> None:
    """NaN and infinity, which JSON lacks, are written as null."""
    import msgspec

    print(msgspec.json.format(msgspec.json.encode(value)).decode())


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


@contextmanager
def progress(status: Callable[[], str]) -> Iterator[None]:
    """On a terminal, keep one line up to date while slow work is done."""
    done = threading.Event()

    def report() -> None:
        line = ""
        while not done.wait(_SECONDS_BETWEEN_REPORTS) and sys.stderr.isatty():
            line = status().ljust(len(line))
            print(line, end="\r", file=sys.stderr, flush=True)
        if line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)

    reporter = threading.Thread(target=report, name="progress")
    reporter.start()
    try:
        yield
    finally:
        done.set()
        reporter.join()
