"""What the curves of a whole run show."""

from simulator.engine.kernels.epochs import TRAIN_ACCURACY, VALIDATION_ACCURACY, VALIDATION_ERROR
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial


@measure
def best_training_accuracy(trial: Trial) -> float:
    return trial.trained().timeline.history[:, TRAIN_ACCURACY].max()


@measure
def mean_validation_accuracy(trial: Trial, last: int) -> float:
    """Over the last so many epochs."""
    return trial.trained().timeline.history[-last:, VALIDATION_ACCURACY].mean()


@measure
def validation_rise(trial: Trial) -> float:
    """How far the validation error ends above its minimum, as a share of that minimum."""
    moment = trial.trained().moment
    return moment.log_row[VALIDATION_ERROR] / moment.record.error - 1
