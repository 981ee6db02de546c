"""Growing and pruning."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simulator.engine.saliency import PRUNERS
from simulator.experiment.settings.declare import Effect, setting

NONE, DNC, CASCADE, SIMPLE = "none", "dnc", "cascade", "simple"
GROWERS = {
    DNC: "Dynamic node creation",
    CASCADE: "Cascade correlation",
    SIMPLE: "Cascade without candidates",
}
_GROUP = "Tuning"


def _grows_by(*growers: str) -> Callable[[Any], bool]:
    return lambda moment: moment.settings.grow in growers


def _prunes(moment: Any) -> bool:
    return bool(moment.settings.prune != NONE)


def _tunes(moment: Any) -> bool:
    return _prunes(moment) or moment.settings.grow != NONE


# fmt: off
@dataclass(frozen=True)
class TuningSettings:
    grow: str = setting(
        NONE, "Grow", "Add hidden units one at a time, for as long as they help.",
        Effect.TUNING, _GROUP, choices={NONE: "No growing", **GROWERS})
    max_units: int = setting(
        30, "Most hidden units", "Growing ends at this many hidden units.",
        Effect.RULE, _GROUP, low=1, high=150, usual=(5, 10, 20, 30, 50), shown=_grows_by(*GROWERS))
    trigger: float = setting(
        0.05, "Trigger",
        "Add a unit when the error's fall over the window is below this share of the error at the"
        " last addition.",
        Effect.RULE, _GROUP, low=1e-6, high=1, usual=(0.01, 0.02, 0.05, 0.1), shown=_grows_by(DNC))
    trigger_window: int = setting(
        0, "Window (epochs)", "How far back the trigger looks; auto suits the learning rule.",
        Effect.RULE, _GROUP, low=1, high=10_000, words={0: "auto"}, usual=(10, 50, 200, 500),
        shown=_grows_by(DNC))
    candidates: int = setting(
        16, "Candidates", "How many units race for each place.",
        Effect.RULE, _GROUP, low=1, high=64, usual=(1, 4, 8, 16, 32), shown=_grows_by(CASCADE))
    prune: str = setting(
        NONE, "Prune", "Train, then prune and retrain until accuracy would suffer.",
        Effect.TUNING, _GROUP, choices={NONE: "No pruning", **PRUNERS})
    prune_units: bool = setting(
        False, "Whole units", "Prune hidden units, not single weights.",
        Effect.RULE, _GROUP, shown=_prunes)
    prune_tolerance: float = setting(
        -1.0, "Tolerance",
        "The accuracy that pruning may cost (in regression, the share by which the error may rise);"
        " auto is one standard error.",
        Effect.RULE, _GROUP, low=0, high=1, words={-1.0: "auto"}, usual=(0, 0.01, 0.02, 0.05),
        shown=_prunes)
    phase_epochs: int = setting(
        0, "Most epochs in a phase", "Caps each spell of training, and each race of candidates.",
        Effect.RULE, _GROUP, low=1, high=10**12, words={0: "auto"}, usual=(10, 100, 1000),
        shown=_tunes, rare=True)
    tuning_patience: int = setting(
        6, "Tries before giving up", "How many new units, or cuts, may fail in a row.",
        Effect.RULE, _GROUP, low=1, high=150, usual=(1, 3, 6, 10), shown=_tunes, rare=True)
    choose_rule: bool = setting(
        True, "Replace plain descent",
        "Let growing and pruning start with a faster rule and a little decay, where the rule is"
        " backpropagation without momentum.",
        Effect.RULE, _GROUP, shown=_tunes, rare=True)
