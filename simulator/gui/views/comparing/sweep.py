"""Training and validation error against a setting: a point for each run, and their means."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from simulator.arrays import Floats
from simulator.engine.kernels import epochs as log
from simulator.experiment import standings
from simulator.experiment.pauses import Reason
from simulator.experiment.plane import Box
from simulator.experiment.settings import SPECS
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.standings import Standing
from simulator.gui import theme
from simulator.gui.views.comparing.figure import NO_CURVE, PARTS, Curve, Scales, Stroke
from simulator.gui.views.curves import box_around
from simulator.gui.views.legend import Key

_WIDEST_RATIO = 50  # of the values' range to their least gap, on an ordinary axis


class Sweep(NamedTuple):
    variants: dict[str, list[Standing]]
    scales: Scales
    title: str
    ticks: list[tuple[float, str]] | None  # where the values are spaced evenly, and not to scale
    strokes: list[Stroke]
    runs: list[Standing]
    places: Floats  # [run, part, 2]
    diverged: Curve
    best: Curve  # the lowest mean validation error
    box: Box
    keys: list[Key]  # for those two
    note: str


def _values(labels: list[str]) -> Floats | None:
    """None for those that would crowd together, such as powers of ten, or that include a word."""
    try:
        values = np.array(labels, dtype=np.float64)
    except ValueError:
        return None
    is_even = len(values) > 1 and np.ptp(values) <= max(_WIDEST_RATIO, len(values)) * (
        np.diff(np.sort(values)).min()
    )
    return values if is_even else None


def _stroke(column: int, line: Curve, dots: Floats) -> Stroke:
    colours, solid = theme.colours, Qt.PenStyle.SolidLine
    if column == log.TRAIN_ERROR:
        key = Key(PARTS[column], colours.training, "s", False, solid)
    else:
        key = Key(PARTS[column], colours.validation, "o", True, solid)
    order = np.argsort(line[0])
    order = order[np.isfinite(line[1][order])]
    return Stroke(key, (line[0][order], line[1][order]), (dots[:, 0], dots[:, 1]))


def sweep_of(snapshot: Snapshot, scales: Scales) -> Sweep:
    assert snapshot.comparison
    study, variants = snapshot.comparison.study, standings.standings_of(snapshot)
    labels, first = list(variants), snapshot.comparison.entrants[0].run.moment
    values, columns = _values(labels), list(PARTS)[: 1 + first.has_validation]
    across = np.arange(len(labels), dtype=np.float64) if values is None else values
    at = dict(zip(labels, across.tolist(), strict=True))
    runs = [run for group in variants.values() for run in group if run.reason or run.epoch]
    errors = np.array([run.rows[-1, columns] for run in runs]).reshape(-1, len(columns))
    lost = np.array([run.reason is Reason.DIVERGED for run in runs], dtype=bool)
    means = np.array([[standings.mean_error(g, c) for g in variants.values()] for c in columns])
    box = box_around(1, [scales.up(errors[~lost].ravel())], scales.log_error)
    margin = 0.04 * np.ptp(across) or 1.0
    box = box._replace(left=across.min() - margin, right=across.max() + margin)
    heights = np.where(lost[:, None], box.top - 0.05 * (box.top - box.bottom), scales.up(errors))
    x = np.array([at[run.entrant.label] for run in runs])
    places = np.dstack([x[:, None].repeat(len(columns), axis=1), heights])
    strokes = [
        _stroke(column, (across, scales.up(means[i])), places[~lost, i])
        for i, column in enumerate(columns)
    ]
    best, keys, colours = NO_CURVE, [], theme.colours
    if first.has_validation and np.isfinite(means[-1]).any():
        i = int(np.nanargmin(means[-1]))
        best = across[[i]], scales.up(means[-1, [i]])
        keys.append(Key(f"Lowest at {labels[i]}", colours.validation, "d"))
    keys += [Key(f"{lost.sum()} diverged, not in the means", colours.warning, "x")] * bool(
        lost.any()
    )
    note = f"Means of {study.repeats} runs." * (study.repeats > 1)
    ticks = [(place, label) for label, place in at.items()] if values is None else None
    diverged, title = (x[lost], heights[lost, 0]), SPECS[study.sweep].title
    return Sweep(
        variants, scales, title, ticks, strokes, runs, places, diverged, best, box, keys, note
    )
