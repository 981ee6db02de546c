"""What a comparison's plot holds, whether it is of a race or of a sweep."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.engine.kernels import epochs as log
from simulator.experiment.standings import Standing
from simulator.gui.views.curves import logarithm
from simulator.gui.views.legend import Key
from simulator.notation import significant

Curve = tuple[Floats, Floats]
NO_CURVE: Curve = (np.empty(0), np.empty(0))
PARTS = {log.TRAIN_ERROR: "Training", log.VALIDATION_ERROR: "Validation"}


class Scales(NamedTuple):
    column: int  # of the history
    log_error: bool
    log_epochs: bool

    def up(self, errors: Floats) -> Floats:
        return logarithm(errors) if self.log_error else errors


class Stroke(NamedTuple):
    """One bold curve, and what belongs with it."""

    key: Key
    line: Curve
    dots: Curve
    band: Curve = NO_CURVE  # an outline


def run_name(run: Standing, repeats: int) -> str:
    return run.entrant.label + f", run {run.entrant.repeat + 1} of {repeats}" * (repeats > 1)


def readings(row: Floats) -> list[str]:
    return [
        f"{name} {significant(row[column], 6)}"
        for column, name in PARTS.items()
        if not np.isnan(row[column])
    ]
