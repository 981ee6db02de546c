"""The shape of the network and its first weights."""

from dataclasses import dataclass
from typing import NamedTuple

from simulator.engine.method import RULES
from simulator.experiment.settings.declare import Effect, setting

HIDDEN_UNITS = {
    "tanh": "tanh",
    "scaled-tanh": "1.7159 tanh(2a/3)",
    "sigmoid": "Sigmoid",
    "relu": "ReLU",
    "linear": "Linear",
    "threshold": "Threshold",
}


class Output(NamedTuple):
    label: str
    activation: str
    cross_entropy: bool = False
    low: float = 0.0  # the target for "not this class"; the target for "this class" is 1


OUTPUTS = {
    "linear": Output("Linear, squared error", "linear", low=-1.0),
    "sigmoid": Output("Sigmoid, cross-entropy", "sigmoid", cross_entropy=True),
    "softmax": Output("Softmax, cross-entropy", "softmax", cross_entropy=True),
    "sigmoid-squared": Output("Sigmoid, squared error", "sigmoid"),
    "tanh": Output("tanh, squared error", "tanh", low=-1.0),
    "relu": Output("ReLU, squared error", "relu"),
    "threshold": Output("Threshold, squared error", "threshold"),
}


# fmt: off
@dataclass(frozen=True)
class NetworkSettings:
    hidden: tuple[int, ...] = setting(
        (6, 4), "Hidden units", "The size of each hidden layer, such as 8,8; 0 for none.",
        Effect.NEW_NETWORK, "Network", low=1, high=500_000, words={(): "0"},
        shown=lambda moment: not (moment.settings.layers or moment.data.picture))
    activation: tuple[str, ...] = setting(
        ("tanh",), "Hidden activation", "One for all hidden layers, or one for each.",
        Effect.RESHAPE, "", choices=HIDDEN_UNITS)
    output: str = setting(
        "auto", "Output and error", "The output units, and the error that training lowers.",
        Effect.RESHAPE, "Network",
        choices={"auto": "To suit the task", **{key: kind.label for key, kind in OUTPUTS.items()}},
        shown=lambda moment: RULES[moment.settings.rule].output is None)
    initial_range: float = setting(
        -1.0, "First weights ±", "They are uniform in this range; auto is ±√(3 / a unit's inputs).",
        Effect.NEW_WEIGHTS, "Network", low=0, high=1000, words={-1.0: "auto"},
        usual=(0, 0.01, 0.1, 0.5, 1, 5))
    biases: bool = setting(
        True, "Biases", "Give each unit a weight from the constant 1.",
        Effect.NEW_NETWORK, "Network", rare=True)
    draw: int = setting(
        0, "Weight draw", "Which first weights and example order, for the same seed and data.",
        Effect.NEW_WEIGHTS, "", low=0, high=2**31 - 1)
