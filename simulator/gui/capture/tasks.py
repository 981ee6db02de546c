"""Long work as a generator, so that the window lives between its steps and closing it cancels."""

import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QApplication

from simulator.experiment.storage.atomic import write_whole

Result = TypeVar("Result")
Task = Generator[float | None, None, Result]  # yields its progress, or None while it waits


def in_background(work: Callable[[], Result]) -> Task[Result]:
    """`work` touches no widget. If the task is closed, its result is dropped."""
    lane = ThreadPoolExecutor(1, "export")
    future = lane.submit(work)
    lane.shutdown(wait=False)
    while not future.done():
        yield None
    return future.result()


def writing(path: Path, pieces: Iterable[bytes]) -> Task[None]:
    """The pieces are made in the background too. Cancelled, it leaves the file as it was."""
    cancelled = threading.Event()

    def until_cancelled() -> Iterator[bytes]:
        for piece in pieces:
            yield piece
            if cancelled.is_set():
                raise CancelledError

    try:
        yield from in_background(lambda: write_whole(path, until_cancelled()))
    finally:
        cancelled.set()


def finish(task: Task[None]) -> None:
    """Where no event loop is running."""
    with closing(task):
        for progress in task:
            QApplication.processEvents()
            time.sleep(0.002 * (progress is None))
