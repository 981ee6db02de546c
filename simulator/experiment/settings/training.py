"""The learning rule and its numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simulator.engine.method import RULES, Method
from simulator.experiment.settings.declare import Effect, setting

_PENALTIES = (0, 0.00001, 0.0001, 0.001, 0.01, 0.1)


def rule_uses(name: str) -> Callable[[Any], bool]:
    return lambda moment: name in RULES[moment.settings.rule].uses


# fmt: off
@dataclass(frozen=True)
class TrainingSettings:
    rule: str = setting(
        Method.rule, "Learning rule", "How the gradient becomes a change of the weights.",
        Effect.RULE, "Training", choices={key: kind.label for key, kind in RULES.items()})
    rate: float = setting(
        Method.rate, "Learning rate η", "The size of each step; at 0 the weights stand still.",
        Effect.RULE, "Training", low=0, high=10_000, shown=rule_uses("rate"),
        usual=(0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1, 3))
    momentum: float = setting(
        Method.momentum, "Momentum α", "The share of the last change that is added to this one.",
        Effect.RULE, "Training", low=0, high=0.9999, shown=rule_uses("momentum"),
        usual=(0, 0.5, 0.8, 0.9, 0.95, 0.99))
    batch: int = setting(
        Method.batch, "Batch size", "Examples in each update: 1 is online learning, all is batch.",
        Effect.RULE, "Training", low=1, high=1_000_000, words={0: "all"},
        shown=rule_uses("batch"), usual=(1, 4, 10, 32, 128))
    decay: float = setting(
        Method.decay, "Weight decay λ", "Adds (λ/2) Σ w² to the error, so a step takes ηλw off w.",
        Effect.RULE, "Training", low=0, high=10_000, usual=_PENALTIES)
    rate_up: float = setting(
        Method.rate_up, "Increase a", "Added to η when the error has fallen.",
        Effect.RULE, "Training", low=0, high=10, shown=rule_uses("rate_up"),
        usual=(0.001, 0.01, 0.1))
    rate_down: float = setting(
        Method.rate_down, "Decrease b", "The share of η taken off when the error has not fallen.",
        Effect.RULE, "Training", low=0, high=0.99, shown=rule_uses("rate_down"),
        usual=(0.1, 0.3, 0.5))
    rate_window: int = setting(
        Method.rate_window, "Every τ epochs", "How often the error is compared and η adapted.",
        Effect.RULE, "Training", low=1, high=10_000, shown=rule_uses("rate_window"))
    damping: float = setting(
        Method.damping, "First damping μ", "Added to the Hessian's diagonal; it adapts itself.",
        Effect.RULE, "Training", low=1e-12, high=1e12, shown=rule_uses("damping"),
        usual=(0.0001, 0.01, 1))
    max_growth: float = setting(
        Method.max_growth, "Largest growth μ", "No step is more than this many times the last.",
        Effect.RULE, "Training", low=1, high=10, shown=rule_uses("max_growth"),
        usual=(1.5, 1.75, 2))
    hint: float = setting(
        Method.hint, "Hint penalty λₕ",
        "Adds λₕ Σ (g(x) − g(x′))² to the error, where x′ is the same image moved.",
        Effect.RULE, "Training", low=0, high=1000, usual=(0, 0.1, 0.3, 1, 3),
        shown=lambda moment: moment.data.picture is not None)
    unfold: int = setting(
        Method.unfold, "Unfold over", "How many steps in time an error is sent back through.",
        Effect.RULE, "Training", low=1, high=1_000_000, words={0: "all"}, usual=(1, 2, 5, 10, 20),
        shown=lambda moment: moment.structure.is_recurrent)
    clip: float = setting(
        Method.clip, "Clip gradient at", "A longer gradient is shortened to this length.",
        Effect.RULE, "Training", low=0, high=1e9, words={0.0: "never"}, usual=(0.1, 1, 5),
        shown=rule_uses("rate"), rare=True)
    l1: float = setting(
        Method.l1, "L1 penalty λ₁", "Adds λ₁ Σ |w| to the error, which drives weak weights to 0.",
        Effect.RULE, "Training", low=0, high=10_000, usual=_PENALTIES, rare=True)
    decay_biases: bool = setting(
        Method.decay_biases, "Penalise biases too", "Apply both penalties to the biases as well.",
        Effect.RULE, "Training", rare=True)
    sum_gradients: bool = setting(
        Method.sum_gradients, "Sum over a batch", "Use the sum of the gradients, not their mean.",
        Effect.RULE, "Training", rare=True)
    shuffle: bool = setting(
        True, "Shuffle each epoch", "Take the examples in a new random order in every epoch.",
        Effect.RULE, "Training", shown=rule_uses("batch"), rare=True)
