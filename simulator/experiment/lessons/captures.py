"""Work kept whole inside a step: its data, network, past and compared runs."""

from dataclasses import replace

from simulator.errors import InputError
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import _with_timelines, objects
from simulator.experiment.storage.checks import check
from simulator.experiment.storage.faults import Unreadable
from simulator.experiment.timeline import Timeline

_LOOSE_BYTES, _LOOSE_CHECKPOINTS = 2**19, 64  # few, since a lesson has many steps to hand out


def capture(snapshot: Snapshot) -> bytes:
    def lightened(timeline: Timeline, among: int) -> Timeline:
        return timeline.lightened(_LOOSE_BYTES // among, max(_LOOSE_CHECKPOINTS // among, 2))

    return objects.packed(_with_timelines(replace(snapshot, place=None), lightened))


def restore(captured: bytes) -> Snapshot:
    """It is checked as a saved file is."""
    try:
        snapshot = replace(objects.unpacked(captured, Snapshot), place=None)
        check(snapshot)
    except Unreadable as fault:
        raise InputError(f"A step of this lesson {fault}") from None
    return _with_timelines(
        snapshot, lambda t, _: Timeline.of(t.checkpoints, t.head, t.history, t.marks)
    )
