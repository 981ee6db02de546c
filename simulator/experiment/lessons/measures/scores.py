"""How well a run does once it has paused by the lesson's rule."""

from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial


@measure
def training_accuracy(trial: Trial) -> float:
    return trial.trained().moment.score(TRAIN).accuracy


@measure
def validation_accuracy(trial: Trial) -> float:
    return trial.trained().moment.score(VALIDATION).accuracy


@measure
def test_accuracy(trial: Trial) -> float:
    return trial.trained().moment.score(TEST).accuracy


@measure
def training_error(trial: Trial) -> float:
    return trial.trained().moment.score(TRAIN).error


@measure
def validation_error(trial: Trial) -> float:
    return trial.trained().moment.score(VALIDATION).error


@measure
def epochs(trial: Trial) -> float:
    return trial.trained().moment.epochs
