"""Cascade-correlation's candidates, racing to follow the error that the network still makes.

Fahlman and Lebiere 1990. Each climbs S = Σₒ |Σₚ (Vₚ − mean V)(Eₚₒ − mean Eₒ)| / Σ E² by Quickprop.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.engine import growth, measures, newton
from simulator.engine.kernels import passes, rules
from simulator.engine.kernels.layout import Examples
from simulator.engine.method import Method
from simulator.engine.network import Network

PATIENCE, PROGRESS = 40, 0.02  # the race is over when the best score gains less in so many epochs
RATE, MAX_GROWTH = 20.0, 2.0
MAX_CANDIDATE_WEIGHT = 100.0  # a step function by then, and Quickprop would double it for ever


class Course(NamedTuple):
    """What the candidates see. The network stands still while they race, and so does this."""

    feeds: Floats  # [feeder, row]
    residuals: Floats  # [output, row]: (E − mean E) / Σ E²
    activation: str
    rule: rules.Rule
    rate: float


def course_for(network: Network, examples: Examples, activation: str, biases: bool) -> Course:
    newton.one_blas_thread()
    structure = network.structure
    feeds = measures.respond(network, examples.inputs, growth.feeders(structure, biases)).out
    errors = measures.respond(network, examples.inputs).out - examples.targets.T
    squared = max(float(np.square(errors).sum()), 1e-100)
    residuals = (errors - errors.mean(axis=1, keepdims=True)) / squared
    # S grows as the errors shrink. The rate makes up for it, so steps keep their size.
    size = (squared / errors.shape[1]) ** 0.5
    rule = Method("quickprop", max_growth=MAX_GROWTH).for_kernel(structure)
    return Course(feeds, residuals, activation, rule, RATE * size / len(feeds))


def scores_and_slopes(course: Course, weights: Floats) -> tuple[Floats, Floats]:
    """S for each candidate, and ∂S/∂w [candidate, feeder]."""
    values, slopes = measures.activation_curve(course.activation, weights @ course.feeds)
    covariances = values @ course.residuals.T  # the residuals sum to zero, so mean V drops out
    deltas = (np.sign(covariances) @ course.residuals) * slopes
    return np.abs(covariances).sum(axis=1), deltas @ course.feeds.T


@dataclass(frozen=True, eq=False)
class Race:
    weights: Floats  # [candidate, feeder]
    scores: Floats  # [epoch, candidate], from before the first epoch up to the present weights
    last_changes: Floats  # Quickprop's memory, flat
    last_slopes: Floats

    @classmethod
    def starting(cls, course: Course, pool: int, random: np.random.Generator) -> Race:
        fan_in = len(course.feeds)
        weights = growth.spread_for(fan_in) * random.uniform(-1, 1, (pool, fan_in))
        scores = scores_and_slopes(course, weights)[0]
        return cls(weights, scores[None], np.zeros(weights.size), np.zeros(weights.size))

    @property
    def epochs(self) -> int:
        return len(self.scores) - 1

    @property
    def leader(self) -> int:
        return int(self.scores[-1].argmax())

    @property
    def is_stagnant(self) -> bool:
        return _is_stagnant(self.scores.max(axis=1).tolist())

    def later(self, course: Course, epochs: int) -> Race:
        """After that many epochs, or fewer if it stagnates first; but at least one."""
        weights, everywhere = self.weights.copy(), np.ones(self.weights.size)
        rule = course.rule._replace(trainable=everywhere, penalised=everywhere)
        scalars = np.zeros(rules.DAMPING + 1)
        scalars[rules.RATE] = course.rate
        memory = rules.Memory(self.last_changes.copy(), self.last_slopes.copy(), scalars)
        rows, tops = [], self.scores.max(axis=1).tolist()
        slopes = scores_and_slopes(course, weights)[1]
        for _ in range(epochs):
            passes.apply_rule(rule, memory, weights.reshape(-1), -slopes.reshape(-1))
            weights.clip(-MAX_CANDIDATE_WEIGHT, MAX_CANDIDATE_WEIGHT, out=weights)
            scores, slopes = scores_and_slopes(course, weights)
            rows.append(scores)
            tops.append(float(scores.max()))
            if _is_stagnant(tops):
                break
        return Race(weights, np.vstack([self.scores, rows]), memory.first, memory.second)


def _is_stagnant(tops: list[float]) -> bool:
    return len(tops) > PATIENCE and max(tops[-PATIENCE:]) <= (1 + PROGRESS) * max(tops[:-PATIENCE])


def installed(network: Network, race: Race, activation: str) -> Network:
    """With the leader as a hidden unit whose inputs are frozen, and as yet no say."""
    silent = np.zeros(network.structure.sizes[-1])
    grown = growth.with_top_unit(network, activation, race.weights[race.leader], silent)
    return growth.with_hidden_frozen(grown)
