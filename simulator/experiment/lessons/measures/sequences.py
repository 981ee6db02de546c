"""How a recurrent network does on sequences that it has never seen."""

import numpy as np

from simulator.data.sequences import LANGUAGES
from simulator.experiment import memory
from simulator.experiment.lessons.measures.registry import measure
from simulator.experiment.lessons.trial import Trial
from simulator.experiment.memory import Reading
from simulator.streams import Stream

_SEQUENCES = 40


def _fresh(trial: Trial, stretch: int = 1) -> list[Reading]:
    """`stretch` times as long as the longest trained on, where the data has a length."""
    moment = trial.trained().moment
    settings, language = moment.settings, LANGUAGES[moment.settings.data]
    random, length = Stream.DATA.generator(settings.seed, 1), stretch * settings.length
    texts = (language.draw(random, 2 * length)[:length] for _ in range(_SEQUENCES))
    return [memory.read_text(moment, text) for text in texts]


@measure
def steps_right(trial: Trial, stretch: int = 1) -> float:
    return np.concatenate([r.right for r in _fresh(trial, stretch) if r.right is not None]).mean()


@measure
def probability_on_allowed_symbols(trial: Trial) -> float:
    """The mean probability given to the symbols that the grammar allows next."""
    return np.concatenate([(r.outputs * r.wanted).sum(axis=0) for r in _fresh(trial)]).mean()
