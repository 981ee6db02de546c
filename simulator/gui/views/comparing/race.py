"""Variants against the epoch: a curve for each, or over many seeds a median and a band."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from simulator.arrays import Floats
from simulator.engine.kernels import epochs as log
from simulator.experiment import standings
from simulator.experiment.pauses import Reason
from simulator.experiment.plane import Box
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.standings import Standing
from simulator.gui import theme
from simulator.gui.views.comparing.figure import NO_CURVE, PARTS, Curve, Scales, Stroke
from simulator.gui.views.curves import box_around, thinned
from simulator.gui.views.legend import Key

MOST_VARIANTS = 12
_MOST_THREADS = 30
_START = np.log10(0.5)  # where epoch 0 goes on a logarithmic axis
_DEPTH = 2.5  # decades shown below the slowest variant, so that a plunge does not flatten the rest
_OVERSHOOT = 5  # a diverged run leaves the plot at so many times its first error


class Race(NamedTuple):
    variants: dict[str, list[Standing]]
    scales: Scales
    strokes: list[Stroke]
    threads: list[tuple[Standing, Curve]]  # single runs, which can be clicked
    opened: Curve  # the run that the other views show
    goal: float  # the height of the error to reach, or NaN
    box: Box
    note: str


def _across(epochs: Floats, scales: Scales) -> Floats:
    return np.log10(np.maximum(epochs, 0.5)) if scales.log_epochs else epochs


def _curve(run: Standing, scales: Scales, columns: int) -> Curve:
    x, y = thinned(_across(run.rows[:, log.EPOCH], scales), run.rows[:, scales.column], columns)
    return x, scales.up(y)


def _stroke(number: int, runs: list[Standing], scales: Scales) -> Stroke:
    label, band = runs[0].entrant.label, NO_CURVE
    text = f"{label}: {standings.verdict(runs, scales.column)}"
    colour, shape = theme.series_colour(number), theme.marker(number)
    key = Key(text, colour, shape, True, Qt.PenStyle.SolidLine, f"{label}: 0.00000", label)
    if len(runs) == 1:
        x, y = _curve(runs[0], scales, 80)
    else:
        epochs = standings.some_epochs(standings.shared_epochs(runs), 100)
        low, y, high = scales.up(standings.quartiles(runs, epochs, scales.column))
        x = _across(epochs, scales)
        band = np.append(x, x[::-1]), np.append(low, high[::-1])
    return Stroke(key, (x, y), (x[-1:], y[-1:]), band)


def _box(runs: list[Standing], heights: list[Floats], scales: Scales, epochs: int) -> Box:
    """Around the heights, except where runs have blown up."""
    ceiling = max(
        _OVERSHOOT * run.rows[0, scales.column]
        if run.reason is Reason.DIVERGED
        else run.rows[:, scales.column].max()
        for run in runs
    )
    top, end = scales.up(np.array(ceiling)), max(run.epoch for run in runs)
    end = (
        max(end, 10)
        if runs[0].has_goal or all(run.reason for run in runs)
        else min(epochs, max(4 * end, 10))
    )
    box = box_around(end, [np.minimum(y, top) for y in heights], scales.log_error)
    if scales.log_epochs:
        return box._replace(left=_START - 0.03, right=np.log10(box.right) + 0.05)
    return box


def race_of(snapshot: Snapshot, scales: Scales) -> Race:
    assert snapshot.comparison
    study, every = snapshot.comparison.study, standings.standings_of(snapshot)
    variants = dict(list(every.items())[:MOST_VARIANTS])
    strokes = [_stroke(number, runs, scales) for number, runs in enumerate(variants.values())]
    each = max(_MOST_THREADS // len(variants), 1)
    threads = [
        (run, stroke.line if study.repeats == 1 else _curve(run, scales, 24))
        for runs, stroke in zip(variants.values(), strokes, strict=True)
        for run in runs[:each]
    ]
    runs = [run for runs in variants.values() for run in runs]
    opened = next((_curve(r, scales, 80) for r in runs if r.number == snapshot.entrant), NO_CURVE)
    goals = {run.entrant.run.stops.stop_error for run in runs}
    goal = min(goals) if len(goals) == 1 else 0.0
    is_drawn = goal and scales.column == log.TRAIN_ERROR
    height = scales.up(np.array([goal if is_drawn else np.nan]))
    curves = [stroke.line for stroke in strokes] + [curve for _, curve in threads]
    floor = max(s.line[1].min() for s in strokes) - _DEPTH if scales.log_error else 0.0
    floor = floor if len(strokes) > 1 else -np.inf
    box = _box(runs, [height, *(np.maximum(y, floor) for _, y in curves)], scales, study.epochs)
    notes = (
        f"{PARTS[scales.column]} error." * (not is_drawn),
        f"Goal: training error below {goal:g}." * bool(goal),
        "Goal: every example right." * (runs[0].has_goal and not any(goals)),
        f"Median and middle half of {study.repeats} runs." * (study.repeats > 1),
        f"{each} of them are drawn." * (each < study.repeats),
        f"The first {len(variants)} of {len(every)} variants." * (len(variants) < len(every)),
    )
    note = " ".join(filter(None, notes))
    return Race(variants, scales, strokes, threads, opened, float(height[0]), box, note)
