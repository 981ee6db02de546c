"""Dynamic node creation and cascade correlation: when to add a unit, and when to stop."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine import builders, cascade, growth, measures, newton
from simulator.engine.cascade import Course, Race
from simulator.engine.kernels.epochs import EPOCH, UPDATE
from simulator.engine.learner import whole_epochs_later
from simulator.engine.method import NEWTON
from simulator.engine.network import MAX_LINKS, Network
from simulator.experiment import edits, setup
from simulator.experiment.moment import Moment
from simulator.experiment.settings import MAX_HIDDEN_LAYERS
from simulator.experiment.settings.tuning import CASCADE, DNC
from simulator.experiment.tuning import phases, recipes
from simulator.experiment.tuning.noise import is_clear_cut
from simulator.experiment.tuning.phases import Decision
from simulator.experiment.tuning.state import Search, Tuning
from simulator.notation import counted
from simulator.streams import Stream

WORTH_A_UNIT = 0.02  # the share of the loss that a larger network must save
SOLVED_MISS = 0.4  # Fahlman's: every output this near its target of 0 or 1
SOLVED_VARIANCE = 0.001  # in regression, the share of the variance that may stay unexplained
GUESSING = 0.8  # a loss above this share of a constant answer's shows that little is learnt
RACE_EPOCHS = 300
_STRETCH_WORK = 2e7  # multiplications in a stretch of the race


def first_network(moment: Moment) -> Network:
    """One hidden unit for node creation, none for a cascade."""
    settings = replace(moment.settings, hidden=(1,) if moment.settings.grow == DNC else ())
    return setup.make_network(replace(settings, initial_range=-1.0), moment.data)


def decide(moment: Moment, tuning: Tuning) -> Decision | None:
    if tuning.race:
        return _install(moment, tuning, tuning.race) if _is_won(moment, tuning.race) else None
    if not phases.is_over(moment, tuning):
        return None
    search = _judged(moment, tuning)
    if search.hard and tuning.grow == DNC and recipes.chooses_decay(moment.settings):
        moment = recipes.with_decay(moment, recipes.DECAYS[-1])  # more would blur the detail
    tuning = replace(tuning, search=search)
    if reason := _reason_to_stop(moment, search):
        return _finish(moment, tuning, search.kept, reason)
    number = sum(moment.structure.hidden) + 1
    wiring, activation = _wiring(moment), _activation(moment)
    if tuning.grow == CASCADE:
        race = Race.starting(course_of(moment), moment.settings.candidates, wiring.random)
        label = f"Candidates race to be unit {number}"
        return Decision(replace(moment, tuning=replace(tuning, race=race)), label)
    if tuning.grow == DNC:
        grown = edits.with_loops(moment, growth.widened(moment.network, activation, wiring))
    else:
        frozen = growth.with_all_frozen(moment.network)
        grown = growth.with_random_top_unit(frozen, activation, wiring)
    return Decision(phases.starting_from(moment, grown, tuning), f"Add unit {number}")


def _judged(moment: Moment, tuning: Tuning) -> Search:
    network, search = phases.best_network(moment, tuning), tuning.search
    loss = phases.loss(moment, network)
    if search is None:
        return Search(network, loss, hard=_is_guessing(moment, loss) and _has_clear_classes(moment))
    if _solves_first(moment, search):
        network, loss = moment.network, phases.loss(moment, moment.network)
    elif loss >= (1 - WORTH_A_UNIT) ** (1 + search.misses / 2) * search.standard:
        is_promising = search.hard or _is_more_often_right(moment, search)
        if not (is_promising and _is_guessing(moment, search.standard)):
            return replace(search, misses=search.misses + 1)
        network, loss = moment.network, phases.loss(moment, moment.network)
    return Search(network, loss, hard=search.hard)


def _has_clear_classes(moment: Moment) -> bool:
    data, rows = moment.data, moment.data.parts[TRAIN].rows
    if not data.classes or moment.structure.is_recurrent:
        return False
    return is_clear_cut(data.points[rows], data.labels[rows])


def _solves_first(moment: Moment, search: Search) -> bool:
    """On a hard problem too few units cost far more than too many, and a few validation examples
    cannot tell which it has. So a network that fits wins, unless they clearly say otherwise.
    """
    if not _is_solved(moment, moment.network):
        return False
    if not moment.has_validation:
        return True
    if not search.hard or _is_solved(moment, search.kept):
        return False
    before, now = _accuracy(moment, search.kept), _accuracy(moment, moment.network)
    return now >= before - 2 * _standard_error(moment, now)


def _is_guessing(moment: Moment, loss: float) -> bool:
    return loss > GUESSING * phases.guessing_loss(moment)


def _is_more_often_right(moment: Moment, search: Search) -> bool:
    """Than before, and than chance explains: a few sure mistakes can hide that in the loss."""
    if not moment.data.classes:
        return False
    chance, before = _chance(moment), _accuracy(moment, search.kept)
    error = _standard_error(moment, chance)
    needed = max(before, chance + 2 * error)
    if _is_solved(moment, moment.network):  # which earns it the benefit of the doubt
        needed = max(before - error, chance + min(error, 0.035))
    return _accuracy(moment, moment.network) > needed


def _accuracy(moment: Moment, network: Network) -> float:
    return measures.score(network, moment.examples(phases.watched_part(moment))).accuracy


def _chance(moment: Moment) -> float:
    labels = moment.data.labels[moment.data.parts[phases.watched_part(moment)].rows]
    return float(np.bincount(labels).max() / len(labels))


def _standard_error(moment: Moment, accuracy: float) -> float:
    count = len(moment.data.parts[phases.watched_part(moment)].rows)
    return math.sqrt(accuracy * (1 - accuracy) / count)


def _is_solved(moment: Moment, network: Network) -> bool:
    misses = phases.misses(moment, network, TRAIN)
    if moment.data.classes:
        near = np.abs(misses).max() < SOLVED_MISS * (1 - moment.output.low)
        return bool(near and measures.score(network, moment.examples()).accuracy == 1)
    variance = moment.examples().targets.var(axis=0).mean()
    return bool(np.square(misses).mean() <= max(SOLVED_VARIANCE * variance, 1e-9))


def _reason_to_stop(moment: Moment, search: Search) -> str:
    settings, structure = moment.settings, moment.structure
    guessing = _is_guessing(moment, search.standard)
    room = newton.MAX_HESSIAN_WEIGHTS if settings.method.kind.kernel == NEWTON else MAX_LINKS
    still_gaining = search.misses == 0 and not guessing and moment.score(VALIDATION).accuracy < 1
    if _is_solved(moment, moment.network) and not still_gaining:
        by_heart = not _is_solved(moment, search.kept)
        return "The training examples are learnt" + ", but with no gain in validation" * by_heart
    # On a hard problem the gain on unseen examples comes in fits and starts, so it is given longer.
    if search.misses >= settings.tuning_patience * (3 if guessing or search.hard else 1):
        return f"{counted(search.misses, 'more unit')} did not help"
    if sum(structure.hidden) > settings.max_units:
        return f"It already has more hidden units than max_units allows, {settings.max_units}"
    if sum(structure.hidden) == settings.max_units:
        return f"The limit of {counted(settings.max_units, 'hidden unit')} is reached"
    if len(structure.entries) + len(structure.ids) > room:
        return "There is no room for more weights"
    return "There is no room for more layers" if len(structure.hidden) >= MAX_HIDDEN_LAYERS else ""


def _finish(moment: Moment, tuning: Tuning, kept: Network, reason: str) -> Decision:
    units = counted(sum(kept.structure.hidden), "hidden unit")
    verb = "It ends with" if kept.structure.sizes == moment.structure.sizes else "Back to the best,"
    is_stuck = moment.has_validation and _is_guessing(moment, phases.loss(moment, kept))
    is_stuck = is_stuck and not _is_solved(moment, kept)
    advice = " To fit every example, set the validation share to 0." * is_stuck
    return phases.finished(moment, kept, tuning, f"{reason}. {verb} {units}.{advice}")


def _install(moment: Moment, tuning: Tuning, race: Race) -> Decision:
    grown = cascade.installed(moment.network, race, _activation(moment))
    label = f"Candidate {race.leader + 1} becomes unit {sum(grown.structure.hidden)}"
    return Decision(phases.starting_from(moment, grown, tuning), label)


def _is_won(moment: Moment, race: Race) -> bool:
    return race.is_stagnant or race.epochs >= _race_cap(moment)


def _race_cap(moment: Moment) -> int:
    return min(moment.settings.phase_epochs or RACE_EPOCHS, RACE_EPOCHS)


def raced(moment: Moment, tuning: Tuning, race: Race, updates: int) -> tuple[Moment, Floats]:
    """Each epoch of the candidates is an update, in which the network's errors stay as they are."""
    count = moment.training_size
    affordable = int(_STRETCH_WORK / (count * (race.weights.size + 30 * len(race.weights))))
    if moment.batch_size < count:  # whoever asked for an epoch has counted its batches
        affordable = 1
    epochs = max(min(updates, affordable, _race_cap(moment) - race.epochs), 1)
    course, row = _standing(moment)
    later = race.later(course, epochs)
    done = later.epochs - race.epochs
    log = np.tile(row, (done, 1))
    log[:, EPOCH] = moment.clock.epoch + 1 + np.arange(done)
    log[:, UPDATE] = moment.update + 1 + np.arange(done)
    clock = whole_epochs_later(moment.clock, done, count)
    learner = replace(moment.learner, clock=clock, order=None)
    tuning = replace(tuning, race=later)
    return replace(moment, learner=learner, tuning=tuning, record=moment.record.after(log)), log


def course_of(moment: Moment) -> Course:
    return _standing(moment)[0]


def _standing(moment: Moment) -> tuple[Course, Floats]:
    return _worked_out(_Still(moment))


class _Still:
    """A moment as a key, equal to the others at which the network stands still."""

    def __init__(self, moment: Moment) -> None:
        self.moment, self.key = moment, (moment.network, moment.data, moment.settings)

    def __hash__(self) -> int:
        return hash(self.key[:2])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Still) and self.key == other.key


@lru_cache(maxsize=4)
def _worked_out(still: _Still) -> tuple[Course, Floats]:
    moment = still.moment
    activation, biases = _activation(moment), moment.settings.biases
    return cascade.course_for(moment.network, moment.examples(), activation, biases), moment.log_row


def _activation(moment: Moment) -> str:
    return moment.settings.activation[-1]


def _wiring(moment: Moment) -> builders.Wiring:
    settings = moment.settings
    random = Stream.GROWTH.generator(settings.seed, settings.draw, moment.structure.next_id)
    return builders.Wiring(random, biases=settings.biases)
