"""What the open network, or every compared one, makes of an image."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.engine import measures
from simulator.experiment.moment import Moment
from simulator.experiment.snapshot import Snapshot

_MOST = 8


class Reading(NamedTuple):
    name: str
    entrant: int | None
    values: Floats  # the output for each class
    choice: int | None  # None while there is no image


def readings_of(snapshot: Snapshot, point: Floats | None) -> list[Reading]:
    """`point` is one row of pixels. Of a variant that was run many times, the first run answers."""
    if snapshot.comparison is None or snapshot.entrant is None:
        return [Reading("", None, *_read(snapshot.moment, point))]
    moments = [entrant.run.moment for entrant in snapshot.comparison.entrants]
    moments[snapshot.entrant] = snapshot.moment  # it may have been rewound
    here = snapshot.moment.data
    return [
        Reading(entrant.label, number, *_read(moment, point))
        for number, (entrant, moment) in enumerate(
            zip(snapshot.comparison.entrants, moments, strict=True)
        )
        if entrant.repeat == 0
        and (moment.data.classes, len(moment.data.axes)) == (here.classes, len(here.axes))
    ][:_MOST]


def _read(moment: Moment, point: Floats | None) -> tuple[Floats, int | None]:
    if point is None:
        return np.zeros(len(moment.data.classes)), None
    net, out = measures.respond(moment.network, moment.data.inputs_for(point))
    values = np.append(1 - out, out) if len(out) == 1 else out[:, 0]
    return values, int(measures.classes_of(net)[0])
