"""Work done off the window's thread, of which only the latest request counts."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from simulator.data.reader import Progress
from simulator.errors import InputError
from simulator.gui.messages import unexpected

_POLL_MILLISECONDS = 15


@dataclass
class _Watch:
    share: float = 0.0
    is_cancelled: bool = False

    def report(self, share: float) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.share = share


class Errand(QObject):
    progressed = Signal(float)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "tables")
        self._watch = _Watch()
        self._pending: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def is_busy(self) -> bool:
        return self._pending is not None

    def start(self, work: Callable[[Progress], Any], then: Callable[[Any], object]) -> None:
        """`work` must hold no widget. `then` gets its result, in the window's thread."""
        self.cancel()
        self._watch = _Watch()
        self._pending = self._pool.submit(work, self._watch.report), then
        self._timer.start()

    def cancel(self) -> None:
        """It does not wait: the work ends when it next reports its progress."""
        if self._pending:
            self._pending[0].cancel()
        self._watch.is_cancelled, self._pending = True, None
        self._timer.stop()

    def close(self) -> None:
        self.cancel()
        self._pool.shutdown(wait=False)

    def _poll(self) -> None:
        assert self._pending
        future, then = self._pending
        if not future.done():
            self.progressed.emit(self._watch.share)
            return
        self.cancel()
        if (error := future.exception()) is None:
            then(future.result())
        else:
            self.failed.emit(
                str(error) if isinstance(error, InputError) else unexpected(error).text
            )
