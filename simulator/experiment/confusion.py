"""Which classes the network takes for which."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Ints
from simulator.engine import measures
from simulator.experiment.moment import Moment
from simulator.experiment.sampling import Sample


class Confusion(NamedTuple):
    rows: Ints  # of the data set
    truths: Ints  # the class of each row
    answers: Ints  # … and the one that the network chooses
    counts: Ints  # [truth, answer]

    def rows_in(self, truth: int, answer: int) -> Ints:
        return self.rows[(self.truths == truth) & (self.answers == answer)]


def confusion_of(moment: Moment, sample: Sample) -> Confusion:
    answers = measures.classes_of(measures.respond(moment.network, sample.examples.inputs).net)
    truths, count = moment.data.labels[sample.rows], len(moment.data.classes)
    counts = np.bincount(truths * count + answers, minlength=count**2).reshape(count, count)
    return Confusion(sample.rows, truths, answers, counts)
