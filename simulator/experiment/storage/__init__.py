"""The saved experiment: one file from which training resumes and rewinds exactly."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path

from simulator.errors import InputError
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import container, objects
from simulator.experiment.storage.atomic import write_whole
from simulator.experiment.storage.checks import check
from simulator.experiment.storage.faults import Unreadable
from simulator.experiment.timeline import SEEKABLE, Timeline

SUFFIX = ".plab"
_LOOSE_BYTES = 16 * 2**20  # for checkpoints that replay could make again; a comparison has as much


def save(snapshot: Snapshot, path: str | PathLike[str]) -> None:
    """If it fails or is interrupted, whatever was at `path` stays whole."""
    lighter = _with_timelines(
        snapshot, lambda timeline, among: timeline.lightened(_LOOSE_BYTES // among, SEEKABLE)
    )
    write_whole(Path(path), container.wrapped(objects.packed(lighter)))


def load(path: str | PathLike[str]) -> Snapshot:
    path = Path(path)
    try:
        snapshot = objects.unpacked(container.read_payload(path), Snapshot)
        check(snapshot)
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from None
    except Unreadable as fault:
        raise InputError(f"{path.name} {fault}") from None
    return _with_timelines(
        snapshot, lambda t, _: Timeline.of(t.checkpoints, t.head, t.history, t.marks)
    )


def _with_timelines(snapshot: Snapshot, change: Callable[[Timeline, int], Timeline]) -> Snapshot:
    """`change` is also told how many runs the timeline's run is one of."""

    def changed(run: Run, among: int) -> Run:
        return replace(run, timeline=change(run.timeline, among))

    comparison = snapshot.comparison
    if comparison:
        count = len(comparison.entrants)
        entrants = tuple(e._replace(run=changed(e.run, count)) for e in comparison.entrants)
        comparison = replace(comparison, entrants=entrants)
    return replace(snapshot, run=changed(snapshot.run, 1), comparison=comparison)
