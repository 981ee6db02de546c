"""What the lessons on images promise."""

import numpy as np

from simulator.data.dataset import TEST, VALIDATION
from simulator.engine import measures
from simulator.engine.kernels.layout import Examples
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial


@measure
def accuracy_lead(trial: Trial, over: list[str]) -> float:
    """In validation accuracy, over the best of some other variants."""
    own, *others = (trial.trained(name).moment.score(VALIDATION).accuracy for name in ("", *over))
    return own - max(others)


@measure
def validation_flattery(trial: Trial) -> float:
    moment = trial.trained().moment
    return moment.score(VALIDATION).accuracy - moment.score(TEST).accuracy


@measure
def shared_gradient_gap(trial: Trial) -> float:
    """The most that a shared weight's finite difference is from the sum of its links' terms."""
    moment = trial.start().moment
    network, structure = moment.network, moment.structure
    example = Examples(*(rows[:1] for rows in moment.examples()))
    signals = measures.backpropagate(network, example)[1]
    terms = signals.delta[structure.targets] * signals.out[structure.sources]
    sums, shared = np.bincount(structure.entries, terms), np.bincount(structure.entries) > 1
    estimates = [
        measures.finite_difference(network, example, entry, 1e-5)
        for entry in np.flatnonzero(shared).tolist()
    ]
    return float(np.abs(sums[shared] - estimates).max())
