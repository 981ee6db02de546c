"""Perceptron Lab from Python. A `Lab` drives the same run as the window and the command line."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from simulator.arrays import Floats
from simulator.data.reader import read_table
from simulator.data.table import Table
from simulator.engine.kernels import epochs as log
from simulator.engine.network import LinkId
from simulator.errors import InputError
from simulator.experiment import edits, storage
from simulator.experiment.array_tables import table_from_arrays
from simulator.experiment.lessons.handout import as_work
from simulator.experiment.moment import Moment
from simulator.experiment.prediction import Prediction, predict
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.sources import Source
from simulator.experiment.summary import summarise

__all__ = ["InputError", "Lab", "edits"]

FileName = str | PathLike[str]

_HISTORY = {
    "epoch": log.EPOCH,
    "update": log.UPDATE,
    "train_error": log.TRAIN_ERROR,
    "train_accuracy": log.TRAIN_ACCURACY,
    "validation_error": log.VALIDATION_ERROR,
    "validation_accuracy": log.VALIDATION_ACCURACY,
    "rate": log.STEP_SIZE,
}


class Lab:
    """One network and its data. Make one with `start`, `load` or a `from_…` method."""

    def __init__(self, source: Source) -> None:
        snapshot, notices = source.open()
        self.run, self._place = copy(snapshot.run), snapshot.place
        self.notices = list(notices)  # what the command line would have said on standard error

    @classmethod
    def start(cls, data: str, **settings: Any) -> Lab:
        """On a built-in data set, such as "moons"."""
        return cls(Source(settings={**settings, "data": data}))

    @classmethod
    def from_lesson(cls, lesson: str, **settings: Any) -> Lab:
        """`lesson` is "id" or "id:variant"."""
        return cls(Source(lesson=lesson, settings=settings))

    @classmethod
    def from_table(cls, path: FileName, test: FileName | None = None, **settings: Any) -> Lab:
        held_out = None if test is None else read_table(Path(test))
        return cls(Source(table=read_table(Path(path)), test=held_out, settings=settings))

    @classmethod
    def from_arrays(cls, inputs: ArrayLike, targets: ArrayLike, **settings: Any) -> Lab:
        """Each has a row for each example. They are treated as a table's columns would be."""
        table = table_from_arrays(inputs, targets)
        target = [name for name in table.names if name.startswith("y")]
        return cls(Source(table=table, settings={"target": target, **settings}))

    @classmethod
    def load(cls, path: FileName, **settings: Any) -> Lab:
        return cls(Source(file=Path(path), settings=settings))

    def save(self, path: FileName) -> None:
        storage.save(as_work(Snapshot(copy(self.run), place=self._place)), path)

    def train(self, epochs: int | None = None) -> dict[str, Any]:
        """So many more epochs, or until the run stops by itself. Returns the summary."""
        pause = self.run.train(epochs)
        return summarise(self._moment, pause.reason.value)

    def step(self, updates: int = 1) -> dict[str, Any]:
        pause = self.run.train(updates=updates)
        return summarise(self._moment, pause.reason.value)

    def rewind(self, update: int) -> None:
        self.run.seek(update)

    def change(self, **settings: Any) -> None:
        """What has been learnt is kept wherever that has a meaning."""
        self._note(self.run.change(**settings))

    def edit(self, edit: Callable[..., edits.Edit], *arguments: Any) -> None:
        """Apply a function of `edits`, with the arguments that follow its first."""
        self._note(self.run.apply(edit, *arguments))

    def predict(self, rows: FileName | ArrayLike) -> np.ndarray:
        """Each row's class label, or its outputs in their own units (1-D for one output)."""
        prediction = self._predict(rows)
        if prediction.classes:
            return np.array(prediction.labels)
        return prediction.values[:, 0] if len(prediction.names) == 1 else prediction.values

    def outputs(self, rows: FileName | ArrayLike) -> Floats:
        """[row, output]. With cross-entropy these are the probabilities of `classes`."""
        return self._predict(rows).values

    @property
    def classes(self) -> tuple[str, ...]:
        return self._moment.data.classes

    @property
    def settings(self) -> dict[str, Any]:
        return self.run.values

    @property
    def summary(self) -> dict[str, Any]:
        return summarise(self._moment)

    @property
    def layers(self) -> list[list[int]]:
        """The ids of the units in each layer, from the inputs on. Unit 0 is the constant 1."""
        structure = self._moment.structure
        return [structure.ids[structure.layer(n)].tolist() for n in range(len(structure.sizes))]

    @property
    def weights(self) -> dict[LinkId, float]:
        """By (source unit, target unit), without pruned links. A bias has source 0."""
        structure, weights = self._moment.structure, self._moment.network.weights
        links = np.flatnonzero(structure.live_links).tolist()
        return {structure.link_id(link): float(weights[structure.entries[link]]) for link in links}

    @property
    def history(self) -> dict[str, Floats]:
        """A value for each epoch from 0, and NaN for one that does not apply."""
        rows = self.run.timeline.history.copy()
        if not self.classes:
            rows[:, [log.TRAIN_ACCURACY, log.VALIDATION_ACCURACY]] = np.nan
        return {name: rows[:, column] for name, column in _HISTORY.items()}

    @property
    def _moment(self) -> Moment:
        return self.run.moment

    def _note(self, done: edits.Edit | None) -> None:
        self.notices += [done.notice] if done and done.notice else []

    def _predict(self, rows: FileName | ArrayLike) -> Prediction:
        prediction = predict(self._moment, self._table(rows))
        self.notices += [notice for notice in prediction.notices if notice not in self.notices]
        return prediction

    def _table(self, rows: FileName | ArrayLike) -> Table:
        if isinstance(rows, str | PathLike):
            return read_table(Path(rows))
        return table_from_arrays(rows)
