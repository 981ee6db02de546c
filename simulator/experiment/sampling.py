"""How much of a large data set or network a live view looks at."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Ints
from simulator.data.dataset import TRAIN
from simulator.engine.kernels.layout import Examples
from simulator.engine.network import Structure
from simulator.experiment.moment import Moment

_FEWEST = 24  # examples, however large the network
_OVERHEAD = 50  # the cost of an example beyond its links, in links


class Sample(NamedTuple):
    rows: Ints  # of the data set
    examples: Examples
    total: int  # in the part it was drawn from

    @property
    def note(self) -> str:
        partial = len(self.rows) < self.total
        return f"From {len(self.rows):,} of {self.total:,} examples." * partial


def cost_of(structure: Structure) -> int:
    """Of one example's forward pass, in links."""
    return len(structure.entries) + _OVERHEAD


@lru_cache(maxsize=16)
def some_of(count: int, most: int) -> Ints:
    """The same ones each time, and at random, since tables are often sorted."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def affordable(moment: Moment, effort: float) -> int:
    """How many examples can go through the network for about `effort` link evaluations."""
    return max(int(effort / cost_of(moment.structure)), _FEWEST)


def sample_of(moment: Moment, effort: float, part: int = TRAIN) -> Sample:
    rows, examples = moment.data.parts[part].rows, moment.examples(part)
    chosen = some_of(len(rows), affordable(moment, effort))
    if moment.structure.is_recurrent:  # its rows are steps in time, so none can be skipped
        chosen = np.arange(len(chosen))
    if len(chosen) < len(rows):
        examples = Examples(examples.inputs[chosen], examples.targets[chosen])
    return Sample(rows[chosen], examples, len(rows))


def spread(items: Ints, most: int) -> Ints:
    """Evenly spaced ones, with the first and the last."""
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).round().astype(np.int64)]
