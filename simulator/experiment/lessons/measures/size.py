"""How large a network is once growing or pruning has ended, and what that cost."""

import math

from simulator.data.dataset import TRAIN
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial
from simulator.experiment.tuning import readings


@measure
def units_to_solve(trial: Trial) -> float:
    """Infinite unless every training example is right."""
    moment = trial.trained().moment
    return sum(moment.structure.hidden) if moment.score(TRAIN).accuracy == 1 else math.inf


@measure
def share_pruned(trial: Trial) -> float:
    return 1 - trial.trained().moment.structure.weight_count / (
        trial.start().moment.structure.weight_count
    )


@measure
def accuracy_lost_to_pruning(trial: Trial) -> float:
    """On the validation examples."""
    accuracies = readings.pruning_curve(trial.trained().moment).validation_accuracy
    return accuracies[0] - accuracies[-1]
