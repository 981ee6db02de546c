"""A run between two updates: all that is needed to show it, or to carry on from it exactly."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TRAIN, VALIDATION, Dataset
from simulator.engine import learner as learning
from simulator.engine import measures, recurrence
from simulator.engine.kernels.layout import AnyExamples, Examples, Hinted
from simulator.engine.learner import Clock, Learner
from simulator.engine.measures import Score
from simulator.engine.network import Network, Structure
from simulator.experiment import datasets, setup
from simulator.experiment.images import hints
from simulator.experiment.record import Record
from simulator.experiment.settings import Settings
from simulator.experiment.settings.network import Output
from simulator.experiment.tuning.state import Tuning

_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Moment:
    settings: Settings
    data: Dataset
    learner: Learner
    record: Record = field(default_factory=Record)
    tuning: Tuning | None = None  # of the procedure under way
    untuned: Network | None = None  # the network before a procedure grew or pruned it

    @property
    def network(self) -> Network:
        return self.learner.network

    @property
    def structure(self) -> Structure:
        return self.learner.network.structure

    @property
    def clock(self) -> Clock:
        return self.learner.clock

    @property
    def update(self) -> int:
        return self.learner.clock.update

    @property
    def training_size(self) -> int:
        """The examples in an epoch. A recurrent network's are sequences of rows."""
        if self.structure.is_recurrent:
            return len(self._starts) - 1
        return len(self.data.parts[TRAIN].rows)

    @property
    def _starts(self) -> Ints:
        return recurrence.starts_of(self.data.parts[TRAIN].inputs)

    def example_holding(self, place: int) -> int:
        """The example that a training row is, or is a step of."""
        if self.structure.is_recurrent:
            return int(np.searchsorted(self._starts, place, side="right")) - 1
        return place

    def leading_to(self, row: int) -> Floats:
        """The inputs of a row of the data, after those of any earlier steps that bear on it."""
        data = self.data
        if not self.structure.is_recurrent:
            return data.inputs_for(data.points[[row]])
        rows, inputs, _ = data.parts[data.membership[row]]
        so_far = inputs[: np.searchsorted(rows, row) + 1]
        return so_far[recurrence.starts_of(so_far)[-2] :]

    def responses_to(self, rows: slice) -> measures.Response:
        """Of the outputs to rows of the data. As when scored, each part is a run of its own."""
        data = self.data
        if not self.structure.is_recurrent:
            return measures.respond(self.network, data.inputs_for(data.points[rows]))
        both = np.zeros((2, len(data.outputs), len(data.points)))
        for part in data.parts:
            if count := np.searchsorted(part.rows, rows.stop):
                both[:, :, part.rows[:count]] = measures.respond(self.network, part.inputs[:count])
        return measures.Response(*both[:, :, rows])

    @property
    def has_validation(self) -> bool:
        return len(self.data.parts[VALIDATION].rows) > 0

    @property
    def batch_size(self) -> int:
        return self.settings.method.batch_size(self.training_size)

    @property
    def epochs(self) -> float:
        """With the part of the present epoch that is done."""
        return self.clock.epoch + self.clock.position / self.training_size

    @property
    def output(self) -> Output:
        return setup.output_for(self.settings, self.data)

    def examples(self, part: int = TRAIN) -> Examples:
        """With the targets that the output units aim at: ±1 for classes if they are two-sided."""
        _, inputs, targets = self.data.parts[part]
        low = self.output.low if self.data.classes else 0.0
        return Examples(inputs, np.where(targets > 0.5, 1.0, low) if low else targets)

    def score(self, part: int) -> Score:
        """NaN where the part is empty. Accuracy is NaN for regression."""
        error, accuracy = measures.score(self.network, self.examples(part))
        return Score(error, accuracy if self.data.classes else np.nan)

    @cached_property
    def log_row(self) -> Floats:
        """The errors now, in the columns of the history."""
        parts = self.examples(TRAIN), self.examples(VALIDATION)
        return learning.log_row(self.learner, self.settings.method, *parts)

    @property
    def next_rows(self) -> Ints:
        """The rows of the next update, counted among the training rows."""
        chosen = self.learner.next_rows(self.settings.method, self.training_size)
        if not self.structure.is_recurrent:
            return chosen
        starts = self._starts
        return np.concatenate([np.arange(starts[n], starts[n + 1]) for n in chosen])

    def as_trained_on(self, rows: Ints | slice = _ALL) -> AnyExamples:
        """Training rows, with all that their gradient depends on: twins, or the depth in time."""
        settings, (inputs, targets) = self.settings, self.examples()
        plain = Examples(inputs[rows], targets[rows])
        if self.structure.is_recurrent:
            return recurrence.as_sequences(plain, settings.unfold)
        twins = hints.twins(settings, self.data) if settings.hint else None
        if twins is None:
            return plain
        return Hinted(*plain, twins[rows, self.clock.epoch % twins.shape[1]], settings.hint)

    @property
    def has_mistake_next(self) -> bool:
        (inputs, targets), rows = self.examples(), self.next_rows
        return measures.score(self.network, Examples(inputs[rows], targets[rows])).accuracy < 1

    def updates_until(self, epoch: int) -> int:
        return self.learner.updates_until(epoch, self.settings.method, self.training_size)

    def with_network(self, network: Network) -> Moment:
        """After an edit of the network. The settings follow its layers."""
        structure = network.structure
        kinds = structure.activations[:-1] or self.settings.activation
        kinds = kinds[:1] if len(set(kinds)) == 1 else kinds
        settings = replace(self.settings, hidden=structure.hidden, activation=kinds)
        return replace(self, settings=settings, learner=self.learner.with_network(network))

    def with_data(self, data: Dataset) -> Moment:
        """Other examples of the same shape. The epoch goes on from where it is."""
        size = replace(self, data=data).training_size
        position = min(self.clock.position, size - 1)
        same_rows = size == self.training_size and np.array_equal(
            data.membership, self.data.membership
        )
        learner = replace(
            self.learner,
            clock=self.clock._replace(position=position),
            order=self.learner.order if same_rows else None,
        )
        return replace(self, data=data, learner=learner)

    def with_fresh_record(self) -> Moment:
        """Errors from before an edit of the network or data say nothing about those after it."""
        return replace(self, record=Record().after(self.log_row[None]))

    def drifted(self, epoch: int) -> Dataset:
        """An epoch's fresh examples, with the derived inputs in the network's order."""
        return datasets.with_derived(
            datasets.make_dataset(self.settings, epoch=epoch), self.data.derived
        )

    def trained(self, updates: int, until_mistake: bool = False) -> tuple[Moment, Floats]:
        """Some updates later under the present settings, with a log row for each epoch ended."""
        drifts = self.settings.data == "drift"
        if drifts or self.settings.hint:  # the next epoch has other examples, or other twins
            updates = min(updates, self.updates_until(self.clock.epoch + 1))
        parts = self.as_trained_on(), self.examples(VALIDATION)
        method = self.settings.method
        learner, log = learning.train(self.learner, method, *parts, updates, until_mistake)
        later = replace(self, learner=learner)
        if drifts and len(log):  # its errors are those on the fresh examples, which are on screen
            later = replace(later, data=self.drifted(learner.clock.epoch))
            log = later.log_row[None]
        return replace(later, record=self.record.after(log)), log
