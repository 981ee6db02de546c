"""The list of lessons, which can be read without loading the engine."""

from pathlib import Path

import msgspec

from simulator.locations import RESOURCES


class Named(msgspec.Struct, frozen=True):
    id: str
    title: str


class Heading(Named, frozen=True):
    """The part of a lesson file that a list shows."""

    topic: str
    summary: str
    order: int = 0
    variants: list[Named] = []


def lesson_files() -> dict[str, Path]:
    return {path.stem: path for path in (RESOURCES / "lessons").glob("*.toml")}


def headings() -> list[Heading]:
    """In teaching order."""
    files = lesson_files().values()
    found = (msgspec.toml.decode(path.read_bytes(), type=Heading) for path in files)
    return sorted(found, key=lambda heading: heading.order)
