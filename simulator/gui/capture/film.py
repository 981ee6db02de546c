"""A run, from its start to the present, as an animated GIF."""

from collections.abc import Generator, Iterator
from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from simulator.errors import InputError
from simulator.experiment.comparison import Entrant
from simulator.experiment.experiment import Experiment
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.gui.capture import gif
from simulator.gui.capture.formats import Size, as_image
from simulator.gui.capture.studio import Studio, WindowStudio
from simulator.gui.capture.tasks import Task, in_background

FRAMES = 60
MOST_PIXELS = 1920 * 1200  # in a frame, since all are held until the file is written
_STRETCH = 100  # the last step between frames is about this many times the first


def updates_to_show(first: int, last: int) -> list[int]:
    """Ever further apart, since most of the learning is early."""
    shares = (np.geomspace(1, _STRETCH, FRAMES) - 1) / (_STRETCH - 1)
    count = min(FRAMES, last - first + 1)
    spare = last - first - (count - 1)  # beyond one update a frame
    return [first + n + round(spare * share) for n, share in enumerate(shares[:count].tolist())]


def filming(studio: Studio, size: Size | None) -> Task[bytes]:
    whole = studio.subject.snapshot
    updates = updates_to_show(_pacemaker(whole).timeline.horizon, _pacemaker(whole).moment.update)
    if len(updates) < 2:
        raise InputError("There is no training to animate yet. Run first, or give --epochs.")
    if size and size[0] * size[1] > MOST_PIXELS:
        raise InputError("A GIF can have as many pixels as 1920x1200. Give a smaller --size.")
    width, height = studio.usual_size
    share = 3 / 4 if isinstance(studio, WindowStudio) else 1 / 2
    yield from studio.open(size or (int(share * width), int(share * height)))
    last, frames, palette = as_image(studio.shot), [], None
    for update in updates:
        yield from studio.change(partial(_rewind, whole=whole, update=update))
        image = as_image(studio.shot)
        if palette is None:
            palette = yield from in_background(partial(gif.palette_for, image, last))
        frames.append((yield from in_background(partial(gif.indexed, image, palette))))
        yield len(frames) / (len(updates) + 1)
    return (yield from in_background(partial(gif.gif_of, frames)))


def _pacemaker(whole: Snapshot) -> Run:
    """The run whose updates time the frames: of compared runs, the one that got furthest."""
    if whole.comparison is None or whole.entrant is None:
        return whole.run
    return max(
        (entrant.run for entrant in whole.comparison.entrants), key=lambda r: r.moment.epochs
    )


def _rewind(experiment: Experiment, whole: Snapshot, update: int) -> Iterator[float]:
    """Going on from the last frame saves replaying from a checkpoint."""
    last, pacemaker = experiment.snapshot, _pacemaker(whole)
    if update == pacemaker.moment.update:
        experiment.snapshot = whole
    elif whole.comparison and last.comparison and whole.entrant is not None:
        epoch, entrants = update / pacemaker.moment.update * pacemaker.moment.epochs, []
        for entrant, shown in zip(whole.comparison.entrants, last.comparison.entrants, strict=True):
            entrants.append((yield from _at_epoch(entrant, shown.run.moment, epoch)))
        comparison, run = (
            replace(whole.comparison, entrants=tuple(entrants)),
            entrants[whole.entrant].run,
        )
        experiment.snapshot = replace(whole, run=run, comparison=comparison, cursor=None)
    else:
        run = copy(last.run)
        yield from run.seeking(update)
        experiment.snapshot = replace(whole, run=run, cursor=None)


def _at_epoch(entrant: Entrant, near: Moment, epoch: float) -> Generator[float, None, Entrant]:
    """As it was then, with no future for the views to give away."""
    end = entrant.run.moment
    if epoch >= end.epochs:
        return entrant
    run = replace(entrant.run, moment=near)
    yield from run.seeking(round(end.update * epoch / end.epochs))
    run.timeline = run.timeline.edited(run.moment, "")
    return entrant._replace(run=run, end=None)
