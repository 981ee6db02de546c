"""Kernels check no bounds, so everything that comes out of a file has to pass here first."""

import math
from collections.abc import Callable
from dataclasses import fields
from itertools import pairwise
from typing import Any

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import START, TEST, TRAIN, Dataset
from simulator.data.derived import DERIVED
from simulator.data.reproduction import reproduces
from simulator.data.series import is_series
from simulator.engine.kernels import rules
from simulator.engine.kernels.epochs import EPOCH, LOG_COLUMNS, UPDATE
from simulator.engine.learner import Learner
from simulator.engine.network import Network, Structure
from simulator.engine.newton import LEAST_DAMPING, MOST_DAMPING
from simulator.engine.recurrence import starts_of
from simulator.errors import InputError
from simulator.experiment import datasets, setup
from simulator.experiment.comparison import MAX_RUNS, Comparison
from simulator.experiment.moment import Moment
from simulator.experiment.run import FULL_DETAIL, Run
from simulator.experiment.settings import Settings, Stops, read_value
from simulator.experiment.snapshot import Place, Snapshot
from simulator.experiment.storage.faults import damaged

_LONGEST = 2**53  # the history counts updates in floating point


def check(snapshot: Snapshot) -> None:
    try:
        with np.errstate(all="ignore"):
            _Checker().snapshot(snapshot)
    except InputError as error:
        reason = str(error).split(". ")[0].rstrip(".")[:200]  # its advice is for other occasions
        raise damaged(reason[:1].lower() + reason[1:]) from None


def _require(sound: Any, part: str) -> None:
    if not sound:
        raise damaged(f"{part} cannot be right")


class _Checker:
    """Checkpoints share most of what they hold, and each shared part is checked once."""

    def __init__(self) -> None:
        self._results: dict[tuple[int, ...], Any] = {}

    def _once(self, check: Callable[..., Any], *parts: Any) -> Any:
        key = tuple(map(id, parts))
        if key not in self._results:
            self._results[key] = check(*parts)
        return self._results[key]

    def snapshot(self, snapshot: Snapshot) -> None:
        entrants = snapshot.comparison.entrants if snapshot.comparison else ()
        if snapshot.comparison:
            _comparison(snapshot.comparison)
        chosen = snapshot.entrant
        _require(chosen is None or 0 <= chosen < len(entrants), "the choice of a compared run")
        for run in (snapshot.run, *(entrant.run for entrant in entrants)):
            self._once(self._run, run)
        for ghost in snapshot.ghosts:
            self._once(_history, ghost.history)
        if snapshot.place:
            _place(snapshot.place)

    def _run(self, run: Run) -> None:
        timeline = run.timeline
        kept = [point.moment for point in timeline.checkpoints]
        self._once(_values, run.stops)
        self._once(_history, timeline.history)
        for moment in (*kept, timeline.head, run.moment):
            self._once(self._moment, moment)
        _require(
            kept
            and all(earlier.update < later.update for earlier, later in pairwise(kept))
            and all(_leads_to(*pair) for pair in pairwise([*kept, timeline.head]))
            and timeline.horizon <= run.moment.update <= timeline.head.update
            and _leads_to(timeline.base(run.moment.update), run.moment)
            and timeline.history[-1, UPDATE] <= timeline.head.update
            and 0 <= run.detail <= FULL_DETAIL,
            "the timeline",
        )
        for update, epochs, _ in timeline.marks:
            _require(0 <= update <= timeline.head.update and 0 <= epochs < _LONGEST, "a mark")

    def _moment(self, moment: Moment) -> None:
        settings, data, record, clock = moment.settings, moment.data, moment.record, moment.clock
        self._once(_values, settings)
        self._once(_data, data)
        for network in filter(None, (moment.network, moment.untuned)):
            self._once(Structure.check, network.structure)
            self._once(_network, network)
            _fit(network.structure, data)
        _require(
            data.input_names[-1] == START.name or not moment.structure.is_recurrent,
            "the recurrent links",
        )
        _learner(moment.learner, self._once(_training_size, data, moment.structure.is_recurrent))
        _require(settings.hidden == moment.structure.hidden, "the sizes of the hidden layers")
        _require(settings.data != "drift" or len(data.axes) == len(data.classes) == 2, "the data")
        _require(
            0 <= record.update <= clock.update
            and all(0 <= epoch <= clock.epoch for epoch in (record.epoch, record.progress_epoch))
            and not math.isnan(record.error),
            "the lowest error",
        )
        setup.check_together(settings, data, moment.network)
        if moment.tuning:
            moment.tuning.check(moment)


def _values(settings: Settings | Stops) -> None:
    for field in fields(settings):
        read_value(field.name, getattr(settings, field.name))


def _data(data: Dataset) -> None:
    rows, classes = data.membership.size, len(data.classes)
    _require(
        data.axes
        and data.outputs
        and data.membership.shape == (rows,)
        and data.points.shape == (rows, len(data.axes))
        and data.targets.shape == (rows, len(data.outputs))
        and (not classes or (classes > 1 and len(data.outputs) == (classes if classes > 2 else 1)))
        and set(data.derived) <= set(DERIVED)
        and data.derived == datasets.with_derived(data, data.derived).derived,
        "the shape of the data",
    )
    _require(np.isfinite(data.points).all() and np.isfinite(data.targets).all(), "an example")
    _require(rows and TRAIN == data.membership.min() <= data.membership.max() <= TEST, "the split")
    for axis in data.axes + data.outputs:
        _require(math.isfinite(axis.offset) and 0 < axis.scale < math.inf, "the data's scaling")
    if data.origin:
        data.origin.check()
        coding = data.origin.encoding
        outputs = len(data.outputs) if classes else len(coding.targets or coding.inputs)
        shape = (len(data.axes), len(data.outputs), data.classes)
        # A bundled table keeps its classes, to colour the plots, while its inputs are encoded.
        expected = (coding.width, coding.width, ()) if reproduces(data) else None
        _require(shape in (expected, (coding.width, outputs, coding.classes)), "the table's coding")
        _require(not coding.window or not (data.derived or data.picture), "the series")
    _require(not data.picture or data.picture.is_sound(len(data.axes)), "the images")
    _require(is_series(data) or not data.adds_start, "the series")


def _training_size(data: Dataset, in_sequences: bool) -> int:
    """Found without making the cached copies of the examples."""
    training = data.membership == TRAIN
    if not in_sequences:
        return int(np.count_nonzero(training))
    return 1 if data.adds_start else len(starts_of(data.points[training, -1:])) - 1


def _network(network: Network) -> None:
    weights = network.weights
    _require(np.isfinite(weights).all() and not weights[network.structure.pruned].any(), "a weight")


def _fit(structure: Structure, data: Dataset) -> None:
    network = structure.sizes[0], structure.sizes[-1]
    examples = len(data.input_names), len(data.outputs)
    if network != examples:
        raise damaged(f"the network has {network} inputs and outputs, but the data has {examples}")


def _learner(learner: Learner, training_size: int) -> None:
    clock, memory, order = learner.clock, learner.memory, learner.order
    _require(
        0 <= clock.epoch <= clock.update <= min(clock.examples, _LONGEST)
        and clock.examples < 2**62
        and 0 <= clock.position < training_size,
        "the count of epochs, updates or examples",
    )
    if order is not None:
        whole = order.ndim == 1 and len(order) == training_size
        _require(whole and (np.sort(order) == np.arange(len(order))).all(), "the examples' order")
    if memory is not None:
        _require(
            memory.first.shape == memory.second.shape == learner.network.weights.shape
            and memory.scalars.shape == (rules.DAMPING + 1,)
            and 0 <= memory.scalars[rules.RATE] < math.inf
            and 0 <= memory.scalars[rules.STEPS] <= clock.update
            and LEAST_DAMPING <= memory.scalars[rules.DAMPING] <= MOST_DAMPING,
            "the learning rule's memory",
        )


def _leads_to(earlier: Moment, later: Moment) -> bool:
    """Whether the clocks agree, so that no seek sets out on a replay that never took place."""
    epochs, updates = later.clock.epoch - earlier.clock.epoch, later.update - earlier.update
    return 0 <= epochs <= updates <= (epochs + 1) * len(earlier.data.points)


def _history(history: Floats) -> None:
    _require(history.ndim == 2 and history.shape[1] == LOG_COLUMNS and len(history), "a curve")
    clocks = history[:, [EPOCH, UPDATE]]
    in_range = ((clocks >= 0) & (clocks <= _LONGEST)).all()
    _require(in_range and (np.diff(clocks, axis=0) >= 0).all(), "a curve's epochs")


def _comparison(comparison: Comparison) -> None:
    study, entrants = comparison.study, comparison.entrants
    read_value("stop_epoch", study.epochs)
    labels = study.changes()
    _require(
        study.epochs > 0
        and 0 < len(entrants) == len(labels) * study.repeats <= MAX_RUNS
        and all(e.label in labels and 0 <= e.repeat < study.repeats for e in entrants)
        and all(e.run.stops.stop_epoch == study.epochs for e in entrants),
        "the comparison",
    )


def _place(place: Place) -> None:
    lesson = place.lesson
    _require(place.step is None or 0 <= place.step < len(lesson.steps), "the lesson's step")
    for name in {place.variant, *(step.variant for step in lesson.steps)}:
        lesson.variant(name)
    for scene in (lesson, *lesson.variants, *lesson.steps):
        _require(0 <= (scene.pace or 0) < math.inf and (scene.trained or 0) >= 0, "the lesson")
