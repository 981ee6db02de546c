"""Writing a file so that it is either all there or as it was."""

import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from simulator.errors import InputError


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    try:
        _write(Path(os.path.realpath(path)), pieces)  # through a link, and not over it
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot write {path}: {cause}. Choose another name or folder.") from None


def _write(target: Path, pieces: Iterable[bytes]) -> None:
    _require_replaceable(target)
    partial = target.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                with suppress(OSError):  # memory sticks and shared drives may have no permissions
                    shutil.copymode(target, partial)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _require_replaceable(target: Path) -> None:
    """Renaming would replace a device or a read-only file without complaint."""
    if not target.parent.is_dir():
        raise OSError(f"there is no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("the file is read-only")
