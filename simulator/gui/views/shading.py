"""How a unit's response becomes colour, the same in its square and in the large plot."""

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.reproduction import reproduces
from simulator.experiment.moment import Moment
from simulator.gui import theme


def centred(moment: Moment, units: Ints, out: Floats, together: bool = False) -> Floats:
    """Responses [unit, row, column] of units in one layer, from −1 for low to +1 for high.

    Those that pass ±1 are scaled down to it, each by itself or all `together`.
    """
    layer, kinds = moment.structure.layer_of[units[0]], moment.structure.activations
    is_like_input = layer == 0 or (layer == len(kinds) and reproduces(moment.data))
    if not is_like_input and kinds[layer - 1] in ("sigmoid", "threshold", "softmax"):
        return 2 * out - 1
    return out / np.maximum(np.abs(out).max(axis=None if together else (1, 2), keepdims=True), 1)


def shaded(
    moment: Moment, units: Ints, out: Floats, strength: float = 1.0, together: bool = False
) -> np.ndarray:
    """32-bit pixels. Each of several class outputs takes its class's colour."""
    outputs = units - moment.structure.starts[-2]
    if outputs[0] >= 0 and len(moment.data.classes) > 2:
        return theme.tinted(outputs[:, None, None], out, strength)
    return theme.signed(centred(moment, units, out, together), strength)


def unit_name(moment: Moment, position: int) -> str:
    """What the data calls an input or an output; nothing for a hidden unit."""
    structure, data = moment.structure, moment.data
    output = position - structure.starts[-2]
    if structure.layer_of[position] == 0:
        return data.input_names[position - 1]
    if output < 0:
        return ""
    return (
        class_name(data.classes[output if len(data.classes) > 2 else 1])
        if data.classes
        else data.outputs[output].name
    )


def class_name(name: str) -> str:
    return f"Class {name}" if name.isdigit() else name


def grid_side(moment: Moment, effort: float, most: int) -> int:
    """How many points a side of a map can have for about `effort` link evaluations."""
    return int(np.clip(np.sqrt(effort / (len(moment.structure.entries) + 50)), 6, most))
