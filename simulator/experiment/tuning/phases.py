"""A spell of training between two decisions: when it is over, and which weights were its best."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine import measures
from simulator.engine.kernels.epochs import EPOCH, TRAIN_ERROR, UPDATE, VALIDATION_ERROR
from simulator.engine.method import NEWTON
from simulator.engine.network import Network
from simulator.experiment.moment import Moment
from simulator.experiment.settings.tuning import DNC
from simulator.experiment.tuning.stamps import stamp_of
from simulator.experiment.tuning.state import GROWING, IDLE, Phase, Tuning

PLATEAU = 0.01  # the share of the error that must go in a window, or the phase is over
SMALL_ERROR = 0.01  # shares are taken of the error plus this, or one nearing 0 would never level
WINDOWS_IN_A_PHASE = 25


class Decision(NamedTuple):
    moment: Moment
    label: str
    finished: bool = False


def tuning_of(moment: Moment) -> Tuning:
    """The procedure's state. After an edit of the links or the data, it starts a phase afresh."""
    tuning = moment.tuning or Tuning()
    if tuning.stage == IDLE or tuning.stamp == stamp_of(moment):
        return tuning
    return with_new_phase(moment, replace(tuning, search=None))


def with_new_phase(moment: Moment, tuning: Tuning) -> Tuning:
    row = moment.log_row
    error, watched = float(row[TRAIN_ERROR]), float(row[_watched_column(moment)])
    phase = Phase(moment.clock.epoch, error, np.array([error]), moment.network.weights, watched)
    return replace(tuning, stamp=stamp_of(moment), phase=phase, race=None)


def starting_from(moment: Moment, network: Network, tuning: Tuning) -> Moment:
    """After a decision. The rule forgets its speed and damping, which were those of a plateau."""
    moment = moment.with_network(network)
    moment = replace(moment, learner=replace(moment.learner, memory=None)).with_fresh_record()
    return replace(moment, tuning=with_new_phase(moment, tuning))


def finished(moment: Moment, network: Network, tuning: Tuning, outcome: str) -> Decision:
    moment = starting_from(moment, network, tuning)
    idle = Tuning(tuning.grow, tuning.prune, cuts=tuning.cuts, outcome=outcome)
    return Decision(replace(moment, tuning=idle), outcome, finished=True)


def phase_of(tuning: Tuning) -> Phase:
    assert tuning.phase is not None, "a procedure under way always has a phase"
    return tuning.phase


def creates_nodes(tuning: Tuning) -> bool:
    return tuning.stage == GROWING and tuning.grow == DNC


def window(moment: Moment, tuning: Tuning) -> int:
    """The epochs over which a plateau is judged: enough updates for the rule to get somewhere."""
    creating = creates_nodes(tuning)
    if creating and moment.settings.trigger_window:
        return moment.settings.trigger_window
    if _is_newton(moment):
        return 20 if creating else 4
    updates_in_epoch = -(-moment.training_size // moment.batch_size)
    return int(np.clip(1000 // updates_in_epoch, 10 if creating else 5, 200))


def threshold(moment: Moment, tuning: Tuning) -> float:
    return moment.settings.trigger if creates_nodes(tuning) else PLATEAU


def falls(moment: Moment, tuning: Tuning, errors: Floats) -> Floats:
    """The relative fall over the window that ends at each error; NaN until it is full."""
    span, result = window(moment, tuning), np.full(len(errors), np.nan)
    earlier = errors[:-span]
    ash = max(phase_of(tuning).first_error, 1e-100)  # the error at the last addition
    scale = ash if creates_nodes(tuning) else earlier + SMALL_ERROR
    result[span:] = (earlier - errors[span:]) / scale
    return result


def first_due(moment: Moment, tuning: Tuning, log: Floats) -> int | None:
    errors = _errors_through(tuning, log)
    rows = np.flatnonzero(_are_over(moment, tuning, errors, log[:, EPOCH]))
    return int(rows[0]) if len(rows) else None


def is_over(moment: Moment, tuning: Tuning) -> bool:
    now = np.array([float(moment.clock.epoch)])
    over = _are_over(moment, tuning, phase_of(tuning).recent, now)[0]
    return bool(over) and moment.clock.position == 0


def _are_over(moment: Moment, tuning: Tuning, errors: Floats, epochs: Floats) -> np.ndarray:
    cap = moment.settings.phase_epochs or WINDOWS_IN_A_PHASE * window(moment, tuning)
    level = falls(moment, tuning, errors)[-len(epochs) :] < threshold(moment, tuning)
    return level | (epochs - phase_of(tuning).first_epoch >= cap)


def _errors_through(tuning: Tuning, log: Floats) -> Floats:
    errors = np.append(phase_of(tuning).recent, log[:, TRAIN_ERROR])
    # Ash's trigger reads the error as it is. Elsewhere one noisy epoch must not end a phase.
    return errors if creates_nodes(tuning) else np.fmin.accumulate(errors)


def trained(
    moment: Moment, tuning: Tuning, updates: int, until_mistake: bool
) -> tuple[Moment, Floats]:
    # Updates past the end of the phase are thrown away, so few are made at a time.
    span, phase = window(moment, tuning), phase_of(tuning)
    epochs = 1 if _is_newton(moment) or moment.batch_size < moment.training_size // 50 else span
    updates = min(updates, moment.updates_until(moment.clock.epoch + epochs))
    after, log = moment.trained(updates, until_mistake)
    if len(log):
        phase = replace(phase, recent=_errors_through(tuning, log)[-span - 1 :].copy())
        watched = np.nan_to_num(log[:, _watched_column(moment)], nan=np.inf)
        if watched.min() < phase.best_error:
            update = int(log[watched.argmin(), UPDATE])
            best = after if update == after.update else moment.trained(update - moment.update)[0]
            phase = replace(phase, best=best.network.weights, best_error=float(watched.min()))
    return replace(after, tuning=replace(tuning, phase=phase)), log


def best_network(moment: Moment, tuning: Tuning) -> Network:
    """The phase's last weights, unless it was better before it overtrained."""
    earlier = moment.network.with_weights(phase_of(tuning).best)
    return min(moment.network, earlier, key=lambda network: loss(moment, network))


def loss(moment: Moment, network: Network) -> float:
    """The mean squared miss on the watched examples.

    Accuracy is too coarse to compare networks by, and cross-entropy hangs on a few sure mistakes.
    """
    return float(np.square(misses(moment, network, watched_part(moment))).mean())


def misses(moment: Moment, network: Network, part: int) -> Floats:
    """y − r, [row, output]."""
    inputs, targets = moment.examples(part)
    return measures.respond(network, inputs).out.T - targets


def guessing_loss(moment: Moment) -> float:
    """Of always answering the training examples' mean."""
    guess = moment.examples().targets.mean(axis=0)
    return float(np.square(moment.examples(watched_part(moment)).targets - guess).mean())


def watched_part(moment: Moment) -> int:
    return VALIDATION if moment.has_validation else TRAIN


def _watched_column(moment: Moment) -> int:
    return VALIDATION_ERROR if moment.has_validation else TRAIN_ERROR


def _is_newton(moment: Moment) -> bool:
    return moment.settings.method.kind.kernel == NEWTON
