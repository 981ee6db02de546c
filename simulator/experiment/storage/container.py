"""The header, which is the same in every version: what the file is, and whether it is whole."""

import stat
import struct
import zlib
from pathlib import Path

from simulator.experiment.storage.faults import Unreadable, damaged, newer

VERSION = 1
MAGIC = b"\x89PLAB\r\n\x1a"  # as in PNG, a transfer as text would spoil it visibly
HEADER = struct.Struct("<8sIQI")  # magic, version, the payload's length and its CRC-32


def wrapped(payload: bytes) -> tuple[bytes, bytes]:
    return HEADER.pack(MAGIC, VERSION, len(payload), zlib.crc32(payload)), payload


def read_payload(path: Path) -> bytes:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Unreadable("is not a file. Choose a saved experiment (.plab).")
    with path.open("rb") as file:
        length, checksum = _read_header(file.read(HEADER.size), status.st_size)
        payload = file.read(length)
    if zlib.crc32(payload) != checksum:
        raise damaged("its contents do not match their checksum")
    return payload


def _read_header(header: bytes, file_size: int) -> tuple[int, int]:
    if not header:
        raise Unreadable("is empty. Open another copy of it.")
    if not MAGIC.startswith(header[: len(MAGIC)]):
        raise Unreadable("is not a Perceptron Lab experiment. Choose a saved one (.plab).")
    if len(header) < HEADER.size:
        raise _truncated("it ends within its header")
    _, version, length, checksum = HEADER.unpack(header)
    if version > VERSION:
        raise newer(f"it has format {version}, and this version reads up to format {VERSION}")
    if file_size < HEADER.size + length:
        raise _truncated(f"it has {file_size:,} of its {HEADER.size + length:,} bytes")
    if version == 0 or file_size > HEADER.size + length:
        raise damaged("its header does not match its contents")
    return length, checksum


def _truncated(detail: str) -> Unreadable:
    return Unreadable(f"is truncated: {detail}. Copy or download it again.")
