"""The learning rules on offer, and the numbers that tune them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.engine.kernels import rules
from simulator.engine.network import Structure

NEWTON = -1  # solves a linear system, so it runs on NumPy and not in the kernels


class RuleKind(NamedTuple):
    label: str
    kernel: int
    uses: tuple[str, ...]  # the fields of Method that matter to it, beyond the penalties
    rate: float  # a learning rate that suits it
    output: str | None = None  # the output unit it is defined for; it then trains that layer alone


_DESCENT = ("rate", "momentum", "batch")
_ADAPTIVE = (*_DESCENT, "rate_up", "rate_down", "rate_window")

RULES = {
    "sgd": RuleKind("Backpropagation", rules.DESCENT, _DESCENT, 0.03),
    "perceptron": RuleKind("Perceptron rule", rules.DESCENT, _DESCENT, 0.1, "threshold"),
    "lms": RuleKind("LMS (delta rule)", rules.DESCENT, _DESCENT, 0.01, "linear"),
    "adaptive": RuleKind("Adaptive rate", rules.DESCENT, _ADAPTIVE, 0.03),
    "newton": RuleKind("Newton (Levenberg–Marquardt)", NEWTON, ("damping",), 0.03),
    "quickprop": RuleKind("Quickprop", rules.QUICKPROP, ("rate", "max_growth"), 0.5),
    "adam": RuleKind("Adam", rules.ADAM, ("rate", "batch"), 0.003),
}


@dataclass(frozen=True)
class Method:
    rule: str = "sgd"
    rate: float = 0.03
    momentum: float = 0.0
    decay: float = 0.0
    l1: float = 0.0
    decay_biases: bool = False
    batch: int = 1  # 0 is every example
    sum_gradients: bool = False
    shuffle_key: int = 0  # 0 keeps the examples in order
    rate_up: float = 0.01
    rate_down: float = 0.5
    rate_window: int = 1
    damping: float = 0.01
    max_growth: float = 1.75
    slope_offset: float = 0.0
    clip: float = 0.0  # the greatest length of a gradient; 0 for none
    unfold: int = 0  # the steps in time that an error goes back through; 0 is all
    hint: float = 0.0  # λₕ

    @property
    def kind(self) -> RuleKind:
        return RULES[self.rule]

    def batch_size(self, examples: int) -> int:
        whole = self.batch == 0 or "batch" not in self.kind.uses
        return examples if whole else min(self.batch, examples)

    @lru_cache(maxsize=8)  # noqa: B019 - a few small records, asked for in every slice
    def for_kernel(self, structure: Structure) -> rules.Rule:
        trainable = structure.trainable
        if self.kind.output is not None:
            trainable = trainable & (
                structure.targets[structure.first_links] >= structure.starts[-2]
            )
        return rules.Rule(
            kind=self.kind.kernel,
            momentum=float(self.momentum if "momentum" in self.kind.uses else 0),
            decay=float(self.decay),
            l1=float(self.l1),
            max_growth=float(self.max_growth),
            slope_offset=float(self.slope_offset),
            rate_window=self.rate_window if "rate_window" in self.kind.uses else 0,
            rate_up=float(self.rate_up),
            rate_down=float(self.rate_down),
            clip=float(self.clip),
            trainable=trainable.astype(np.float64),
            penalised=(~structure.is_bias | self.decay_biases).astype(np.float64),
        )
