"""Weights, gradients and step sizes along a run, up to its present moment and no further."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.engine import measures
from simulator.engine.kernels import epochs as log
from simulator.engine.kernels.rules import DAMPING
from simulator.engine.method import NEWTON
from simulator.engine.network import LinkId, Structure
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.sampling import sample_of
from simulator.experiment.timeline import Checkpoint

GRADIENT_EFFORT = 2e6
_gradients: WeakKeyDictionary[Moment, Floats] = WeakKeyDictionary()


class Series(NamedTuple):
    epochs: Floats
    updates: Ints
    values: Floats  # [time, line], NaN where a line has no value


def checkpoints_until(run: Run) -> list[Checkpoint]:
    """Ending with the present moment."""
    points = list(run.timeline.checkpoints[: run.timeline.place(run.moment.update)])
    is_kept = points and points[-1].moment.update == run.moment.update
    return points if is_kept else [*points, Checkpoint(run.moment, False)]


def moments_until(run: Run, most: int) -> list[Moment]:
    """Evenly spaced in time. The spacing doubles now and then, so the same ones come back."""
    points = checkpoints_until(run)
    updates = np.array([point.moment.update for point in points])
    spacing = 1 << int((updates[-1] - updates[0]) // most).bit_length()
    chosen = np.union1d(np.unique(updates // spacing, return_index=True)[1], len(points) - 1)
    return [points[i].moment for i in chosen]


def _series(moments: list[Moment], values: Floats) -> Series:
    return Series(
        np.array([m.epochs for m in moments]), np.array([m.update for m in moments]), values
    )


def weights_along(moments: list[Moment], links: list[LinkId]) -> Series:
    """NaN while a link was not in the network."""
    values = np.empty((len(moments), len(links)))
    entries: dict[Structure, Ints] = {}
    for row, moment in zip(values, moments, strict=True):
        structure = moment.structure
        if structure not in entries:
            found = map(structure.find, links)
            entries[structure] = np.array(
                [-1 if i is None else structure.entries[i] for i in found], dtype=np.int64
            )
        at = entries[structure]
        row[:] = np.where(at < 0, np.nan, moment.network.weights[at])
    return _series(moments, values)


def path_of(run: Run, links: list[LinkId], most: int) -> Floats:
    """[point, link]. NaN breaks it at each edit, which is a jump and not a step of training."""
    points = checkpoints_until(run)
    stride = 1 << (len(points) // most).bit_length()
    stretch = np.cumsum([point.pinned for point in points])
    firsts = np.flatnonzero(np.diff(stretch, prepend=0))[-most:]
    kept = np.union1d(np.r_[0 : len(points) : stride, firsts], (firsts - 1) % len(points))
    kept = np.union1d(kept, len(points) - 1)
    path = weights_along([points[i].moment for i in kept], links).values
    return np.insert(path, 1 + np.flatnonzero(np.diff(stretch[kept])), np.nan, axis=0)


def gradient_sizes(moment: Moment) -> Floats:
    """For each layer, the root mean square of ∂E/∂w over the unpruned weights into it."""
    if (known := _gradients.get(moment)) is None:
        structure, count = moment.structure, len(moment.structure.activations)
        gradient = measures.gradient(moment.network, sample_of(moment, GRADIENT_EFFORT).examples)
        layers = structure.layer_of[structure.targets[structure.first_links]][~structure.pruned] - 1
        squares = np.bincount(layers, np.square(gradient[~structure.pruned]), count)
        known = np.sqrt(squares / np.maximum(np.bincount(layers, minlength=count), 1))
        _gradients[moment] = known
    return known


def gradients_along(moments: list[Moment]) -> Series:
    """From when the network last gained or lost a layer."""
    depths = np.array([len(moment.structure.sizes) for moment in moments])
    moments = moments[1 + np.flatnonzero(depths != depths[-1]).max(initial=-1) :]
    return _series(moments, np.array([gradient_sizes(moment) for moment in moments]))


def is_damped(moment: Moment) -> bool:
    """Whether the rule is Newton's, which has a damping μ in place of a rate η."""
    return moment.settings.method.kind.kernel == NEWTON


def _damping(moment: Moment) -> float:
    memory = moment.learner.memory
    return memory.scalars[DAMPING] if memory else moment.settings.damping


def dampings_along(moments: list[Moment]) -> Series:
    return _series(moments, np.array([[_damping(m) if is_damped(m) else np.nan] for m in moments]))


def history_until(run: Run) -> Floats:
    history = run.timeline.history
    return history[: np.searchsorted(history[:, log.UPDATE], run.moment.update, side="right")]


def rates_along(run: Run) -> Series:
    """η after each epoch, and now."""
    rows, now = history_until(run), run.moment
    rows = rows[rows[:, log.UPDATE] < now.update]
    updates = np.append(rows[:, log.UPDATE].astype(np.int64), now.update)
    rates = np.append(rows[:, log.STEP_SIZE], now.learner.rate(now.settings.method))
    points = checkpoints_until(run)
    edits = [point.moment for point in points if point.pinned or point is points[0]]
    ruling = np.maximum(np.searchsorted([m.update for m in edits], updates[:-1]) - 1, 0)
    rates[:-1][np.array([is_damped(m) for m in edits])[ruling]] = np.nan
    return Series(np.append(rows[:, log.EPOCH], now.epochs), updates, rates[:, None])
