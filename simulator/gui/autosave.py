"""A copy of unsaved work, kept in case the program is killed."""

import contextlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QLockFile

from simulator.errors import InputError
from simulator.experiment import storage
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import recovery


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(str(recovery.lock_of(path)))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock


class Autosave:
    def __init__(self) -> None:
        self.path = recovery.new_autosave()
        self._lock = _lock_for(self.path)
        self._writer = ThreadPoolExecutor(1, "autosave")

    def keep(self, snapshot: Snapshot) -> None:
        self._writer.submit(self._write, snapshot)

    def _write(self, snapshot: Snapshot) -> None:
        # With nowhere to write, the work is still on screen, and Save will say what is wrong.
        with contextlib.suppress(OSError, InputError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                storage.save(snapshot, self.path)

    def rescue(self, snapshot: Snapshot, path: Path, done: Callable[[bool], None]) -> None:
        """A copy that stays until the user deletes it. `done` hears whether it was written."""
        written = self._writer.submit(storage.save, snapshot, path)
        written.add_done_callback(lambda future: done(future.exception() is None))

    def adopt(self, orphan: Path) -> None:
        """Recovered work is this program's to guard now."""
        self._lock.tryLock(0)
        self._writer.submit(orphan.replace, self.path)

    def discard(self) -> None:
        self._writer.submit(self.path.unlink, missing_ok=True)

    def close(self) -> None:
        self._writer.shutdown()
        self._lock.unlock()

    def orphans(self) -> list[Path]:
        """Copies left by programs that are no longer running, the newest first."""
        return [path for path in recovery.autosaves() if _lock_for(path).tryLock(0)]
