"""What pruning would cost, for the graph's colours and for previews in the data plot."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine.network import LinkId
from simulator.errors import InputError
from simulator.experiment.moment import Moment
from simulator.experiment.tuning import cuts, readings
from simulator.gui.focus import Frame
from simulator.notation import percent, significant


class Saliency(NamedTuple):
    ranks: Floats  # by entry: 0 for the first to go, 1 for the last; NaN if it cannot go
    lines: list[str]  # about the part under the pointer


def without_hovered(frame: Frame) -> Moment | None:
    """The moment as it would be with the link or unit under the pointer pruned."""
    part, moment = frame.focus.hovered, frame.moment
    if not frame.focus.saliency or not part:
        return None
    try:
        if isinstance(part, LinkId):
            return moment.with_network(cuts.without_link(moment, frame.pruner, part))
        return moment.with_network(cuts.without_unit(moment, frame.pruner, part))
    except InputError:
        return None  # an input, an output, or something that has gone already


def saliency_of(frame: Frame) -> Saliency | None:
    if not frame.focus.saliency:
        return None
    try:
        values = readings.weight_saliency(frame.moment, frame.pruner)
    except InputError:
        return None  # the tuning view says why
    free, ranks = np.flatnonzero(~np.isnan(values)), np.full(len(values), np.nan)
    ranks[free[np.argsort(values[free], kind="stable")]] = np.linspace(0, 1, len(free))
    return Saliency(ranks, _about(frame, values))


def _about(frame: Frame, of_weights: Floats) -> list[str]:
    moment, part, pruned = frame.moment, frame.focus.hovered, without_hovered(frame)
    if pruned is None or part is None:
        return []
    if isinstance(part, LinkId):
        value = of_weights[moment.structure.entries[moment.structure.find(part)]]
    else:
        value = readings.unit_saliency(moment, frame.pruner)[moment.structure.position(part)]
    lines = [f"Saliency {significant(float(value), 3)}. Without it:"]
    for name, examples in (("Training", TRAIN), ("Validation", VALIDATION))[
        : 1 + moment.has_validation
    ]:
        now, then = moment.score(examples), pruned.score(examples)
        accuracy = f", {percent(now.accuracy)} → {percent(then.accuracy)}" * bool(
            moment.data.classes
        )
        lines.append(f"{name} {significant(now.error, 3)} → {significant(then.error, 3)}{accuracy}")
    return lines
