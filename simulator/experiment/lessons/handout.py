"""A lesson as one file: saved from the window, or written as text."""

from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

import msgspec

from simulator.errors import InputError
from simulator.experiment import storage
from simulator.experiment.experiment import opening
from simulator.experiment.lessons import limits
from simulator.experiment.lessons.model import Lesson
from simulator.experiment.settings import SPECS, read_values
from simulator.experiment.snapshot import Place, Snapshot

TEXT_SUFFIX = ".toml"
SUFFIXES = (storage.SUFFIX, TEXT_SUFFIX)
_LONGEST_REASON = 600


def first_place(lesson: Lesson) -> Place:
    return Place(lesson).at(0) if lesson.steps else Place(lesson)


def saving(lesson: Lesson, path: Path) -> Generator[float, None, None]:
    """As an ordinary saved experiment, at the lesson's first step."""
    place = first_place(lesson)
    snapshot = yield from opening(place)
    storage.save(replace(snapshot, place=place._replace(is_handout=True)), path)


def loading(path: Path) -> Generator[float, None, Snapshot]:
    """A lesson or any saved experiment, by the file's ending."""
    if path.suffix.lower() == TEXT_SUFFIX:
        return (yield from opening(first_place(read_text(path))._replace(is_handout=True)))
    snapshot = storage.load(path)
    if snapshot.place and snapshot.place.is_handout:
        return (yield from opening(snapshot.place))
    return snapshot


def as_work(snapshot: Snapshot) -> Snapshot:
    """What a student saves is to be opened as they left it, and not as the lesson begins."""
    place = snapshot.place
    return replace(snapshot, place=place._replace(is_handout=False)) if place else snapshot


def read_text(path: Path) -> Lesson:
    try:
        lesson = msgspec.toml.decode(_contents(path).decode("utf-8-sig"), type=Lesson)
        for scene in (lesson, *lesson.variants, *lesson.steps):
            read_values(scene.settings)
            if unknown := [key for key in scene.controls or () if key not in SPECS]:
                raise InputError(f"'controls' names '{unknown[0]}', which is not a setting")
        for step in lesson.steps:
            lesson.variant(step.variant)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    except RecursionError:
        raise _not_a_lesson(path, "its brackets are nested too deeply") from None
    except UnicodeDecodeError:
        raise _not_a_lesson(path, "it is not text in UTF-8") from None
    except (msgspec.DecodeError, ValueError) as error:
        raise _not_a_lesson(path, str(error).replace(" - at `$.", ", in `")) from None
    # Claims are checked only for the program's own lessons.
    return msgspec.structs.replace(lesson, claims=[])


def _contents(path: Path) -> bytes:
    size = path.stat().st_size
    if not path.is_file():
        raise InputError("it is not a file")
    if size > limits.TEXT_FILE:
        raise InputError(f"it has {size:,} bytes, and may have {limits.TEXT_FILE:,} at most")
    return path.read_bytes()


def _not_a_lesson(path: Path, reason: str) -> InputError:
    reason = reason[:_LONGEST_REASON].rstrip(".")
    return InputError(
        f"{path.name} cannot be opened as a lesson: {reason}. Mend it, or ask for another copy."
    )
