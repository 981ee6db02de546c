"""What a recurrent network remembers: its state along a sequence, and how far errors reach back."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN
from simulator.data.sequences import LANGUAGES
from simulator.engine import measures, recurrence
from simulator.engine.kernels.layout import Examples
from simulator.experiment.moment import Moment

MOST_STEPS = 400  # that are shown of a sequence
_SAMPLE = 24  # sequences behind the gradient's size


class Reading(NamedTuple):
    """One sequence through the network. Arrays are [unit, step]."""

    text: str  # its symbols, if it has any
    outputs: Floats
    hidden: Floats
    wanted: Floats  # 1 where an output's class is right and 0 where not, or else the targets
    right: np.ndarray | None = None  # by step, for classes


def read_text(moment: Moment, text: str) -> Reading:
    """A sequence of the data's symbols, as a user types it."""
    language = LANGUAGES[moment.settings.data]
    text = "".join(text.upper().split())[:MOST_STEPS]
    net, outputs, hidden = _responses(moment, moment.data.inputs_for(language.points(text)))
    answers = language.answers(text, moment.settings.lag)
    wanted = np.array([[symbol in right for right in answers] for symbol in language.symbols])
    right = wanted[measures.classes_of(net), np.arange(len(text))]
    return Reading(text, outputs, hidden, wanted[-len(outputs) :].astype(np.float64), right)


def read_sequence(moment: Moment, sequence: Examples) -> Reading:
    inputs, targets = (array[:MOST_STEPS] for array in sequence)
    if language := LANGUAGES.get(moment.settings.data):
        return read_text(moment, language.text(inputs[:, : len(moment.data.axes)]))
    return Reading("", *_responses(moment, inputs)[1:], targets.T)


def sample_sequences(moment: Moment, part: int, count: int) -> list[Examples]:
    inputs, targets = moment.examples(part)
    starts = recurrence.starts_of(inputs)[: count + 1].tolist()
    return [Examples(inputs[a:b], targets[a:b]) for a, b in pairwise(starts)]


def _responses(moment: Moment, inputs: Floats) -> tuple[Floats, Floats, Floats]:
    structure = moment.structure
    units = np.arange(structure.starts[1], len(structure.ids))
    net, out = measures.respond(moment.network, inputs, units)
    outputs = structure.sizes[-1]
    return net[-outputs:], out[-outputs:], out[:-outputs]


def gradient_by_lag(moment: Moment) -> Floats:
    """The mean length of the hidden deltas, 0, 1, 2 … steps before an error, without any cut.

    The error is that of each sequence's last step alone.
    """
    structure, lengths = moment.structure, []
    for inputs, targets in sample_sequences(moment, TRAIN, _SAMPLE):
        sequence = Examples(inputs[-MOST_STEPS:], targets[-MOST_STEPS:])
        own = np.zeros_like(sequence.targets)
        own[-1] = recurrence.backpropagated(moment.network, sequence, 0).delta[
            -1, structure.layer(-1)
        ]
        deltas = recurrence.send_back(moment.network, sequence.inputs, own)[1].delta
        lengths.append(
            np.linalg.norm(deltas[::-1, structure.starts[1] : structure.starts[-2]], axis=1)
        )
    table = np.full((len(lengths), max(map(len, lengths))), np.nan)
    for row, values in zip(table, lengths, strict=True):
        row[: len(values)] = values
    return np.nanmean(table, axis=0)
