"""Everything a user can do to a run between two updates, as functions of a moment."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TRAIN, VALIDATION, Dataset, class_targets
from simulator.engine import edits as network_edits
from simulator.engine import recurrence
from simulator.engine.builders import Wiring
from simulator.engine.learner import Learner
from simulator.engine.network import LinkId, Network
from simulator.engine.stack import FULL
from simulator.errors import InputError
from simulator.experiment import setup
from simulator.experiment.images import layers
from simulator.experiment.moment import Moment
from simulator.experiment.settings.data import TYPED

MAX_VALUE = 1e6  # of a typed or painted input or target


class Edit(NamedTuple):
    moment: Moment
    label: str  # for the mark on the curve and for Undo
    restarts: bool = False  # the moment is update 0 of a new timeline
    notice: str = ""


def reset(moment: Moment) -> Edit:
    """Back to the first weights, keeping the settings, the data and any units added by hand."""
    return Edit(restarted(moment, (moment.untuned or moment.network).restarted()), "Reset", True)


def restarted(moment: Moment, network: Network) -> Moment:
    data = moment.drifted(0) if moment.settings.data == "drift" else moment.data
    fresh = Moment(moment.settings, data, Learner(network))
    return fresh.with_network(with_present_units(fresh, network))


def with_present_units(moment: Moment, network: Network) -> Network:
    """With the activations and the error function that the settings ask for."""
    settings = replace(moment.settings, hidden=network.structure.hidden)
    names = setup.activations_for(settings, moment.data)
    return network_edits.with_activations(network, names, moment.output.cross_entropy)


def add_unit(moment: Moment, layer: int) -> Edit:
    _require_hidden(moment, layer)
    network = network_edits.add_units(moment.network, layer, 1, next_wiring(moment))
    return _of_network(moment, with_loops(moment, network), "Add a unit")


def remove_unit(moment: Moment, unit: int) -> Edit:
    _require_hidden(moment, moment.structure.layer_of[position_of(moment, unit)])
    network = network_edits.remove_units(moment.network, [unit], next_wiring(moment))
    return _of_network(moment, network, "Remove a unit")


def shrink_layer(moment: Moment, layer: int) -> Edit:
    """Remove a layer's newest unit."""
    _require_hidden(moment, layer)
    return remove_unit(moment, int(moment.structure.ids[moment.structure.layer(layer)[-1]]))


def add_layer(moment: Moment, after: int | None = None) -> Edit:
    """After hidden layer `after`, 0 being the inputs; by default just before the outputs."""
    structure = moment.structure
    after = len(structure.hidden) if after is None else after
    if after != 0:
        _require_hidden(moment, after)
    activation = structure.activations[after - 1] if after else moment.settings.activation[0]
    network = network_edits.add_layer(moment.network, after, activation, next_wiring(moment))
    return _of_network(moment, with_loops(moment, network), "Add a layer")


def remove_layer(moment: Moment, layer: int | None = None) -> Edit:
    layer = len(moment.structure.hidden) if layer is None else layer
    _require_hidden(moment, layer)
    units = moment.structure.ids[moment.structure.layer(layer)].tolist()
    network = network_edits.remove_units(moment.network, units, next_wiring(moment))
    return _of_network(moment, network, "Remove a layer")


def add_link(moment: Moment, link: LinkId) -> Edit:
    for unit in link:
        position_of(moment, unit)
    return _of_network(moment, network_edits.add_link(moment.network, LinkId(*link)), "Add a link")


def remove_link(moment: Moment, link: LinkId) -> Edit:
    network = network_edits.prune(moment.network, _entries(moment, [link]))
    return _of_network(moment, network, "Remove a link")


def set_weights(moment: Moment, values: dict[LinkId, float]) -> Edit:
    """Weights typed before the first update are also the ones that a reset puts back."""
    entries, numbers = _entries(moment, list(values)), _numbers(list(values.values()))
    network = network_edits.set_weights(moment.network, entries, numbers)
    network = network.as_initial() if moment.update == 0 else network
    return _of_network(moment, network, "Set a weight" if len(values) == 1 else "Set weights")


def freeze(moment: Moment, links: list[LinkId], frozen: bool = True) -> Edit:
    network = network_edits.freeze(moment.network, _entries(moment, links), frozen)
    return _of_network(moment, network, "Freeze" if frozen else "Unfreeze")


def take_next(moment: Moment, row: int) -> Edit:
    """Make a row of the data the next example, in place of the one that was due."""
    _require_rows(moment, np.array([row]))
    place = np.flatnonzero(moment.data.parts[TRAIN].rows == row)
    if len(place) == 0:
        raise InputError("That point is held out, so it is never trained on.")
    example = moment.example_holding(int(place[0]))
    learner = moment.learner.taking_next(example, moment.settings.method, moment.training_size)
    return Edit(replace(moment, learner=learner), "Choose the next example")


def paint(moment: Moment, points: Floats, answers: np.ndarray) -> Edit:
    """Add points, each with a class number or a row of targets, keeping the validation share."""
    data = moment.data
    points, answers = np.atleast_2d(_numbers(points)), np.atleast_1d(_numbers(answers))
    if points.size == 0 or answers.size % len(points):
        raise InputError("Give at least one point, and an answer for each.")
    if not data.classes:
        targets = answers.reshape(len(points), -1)
    elif np.isin(answers, np.arange(len(data.classes))).all():
        targets = class_targets(answers.astype(np.int64).ravel(), len(data.classes))
    else:
        raise InputError(f"A class here is a number from 0 to {len(data.classes) - 1}.")
    _require_values(data, points, targets)
    share = moment.settings.validation if moment.has_validation else 0.0
    due = np.diff(np.floor((len(data.points) + np.arange(len(points) + 1)) * share + 0.5))
    membership = np.where(due > 0, VALIDATION, TRAIN).astype(np.int64)
    return _of_data(moment, data.with_rows(points, targets, membership), "Paint points")


def set_example(moment: Moment, row: int, point: Floats, target: Floats) -> Edit:
    _require_rows(moment, np.array([row]))
    point, target = _numbers(point).ravel(), _numbers(target).ravel()
    _require_values(moment.data, point[None], target[None])
    label = "Type an example" if moment.settings.data == TYPED else "Move a point"
    return _of_data(moment, moment.data.with_example(row, point, target), label)


def erase(moment: Moment, rows: Ints) -> Edit:
    _require_rows(moment, np.asarray(rows))
    return _of_data(moment, moment.data.without_rows(rows), "Erase points")


def with_loops(moment: Moment, grown: Network) -> Network:
    """New hidden units get the recurrent links that the settings ask for."""
    wiring = network_edits.quiet(setup.wiring_for(moment.settings, grown.structure.next_id))
    return recurrence.with_loops(grown, moment.settings.loops, wiring)


def next_wiring(moment: Moment) -> Wiring:
    return setup.wiring_for(moment.settings, moment.structure.next_id)


def position_of(moment: Moment, unit: int) -> int:
    position = moment.structure.position(unit)
    if position is None:
        raise InputError("That unit is no longer in the network.")
    return position


def _entries(moment: Moment, links: list[LinkId]) -> Ints:
    found = [moment.structure.find(LinkId(*link)) for link in links]
    if None in found or not found:
        raise InputError("That link is not in the network.")
    return moment.structure.entries[np.array(found, dtype=np.int64)]


def _require_hidden(moment: Moment, layer: int) -> None:
    if not moment.structure.hidden:
        raise InputError("The network has no hidden layer. Add one first.")
    if not 1 <= layer <= len(moment.structure.hidden):
        raise InputError("Only hidden layers grow and shrink: the data fixes inputs and outputs.")


def _require_rows(moment: Moment, rows: Ints) -> None:
    if rows.size == 0 or rows.dtype.kind not in "iu":
        raise InputError("Choose at least one example, by its row.")
    if not ((rows >= 0) & (rows < len(moment.data.points))).all():
        raise InputError("That example is no longer in the data.")


def _numbers(given: ArrayLike) -> Floats:
    try:
        return np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError("Give numbers, and as many in each row.") from None


def _require_values(data: Dataset, points: Floats, targets: Floats) -> None:
    if (points.shape[1:], targets.shape) != ((len(data.axes),), (len(points), len(data.outputs))):
        raise InputError(
            f"An example here has {len(data.axes)} inputs and {len(data.outputs)} targets,"
            f" not {points.shape[1]} and {targets.shape[1]}."
        )
    if not (np.abs(np.hstack([points, targets])) <= MAX_VALUE).all():
        raise InputError(f"Inputs and targets must be numbers between ±{MAX_VALUE:,.0f}.")
    several = len(data.classes) > 2
    one_class = np.isin(targets, (0, 1)).all() and (not several or (targets.sum(axis=1) == 1).all())
    if data.classes and not one_class:
        wanted = "1 for its class and 0 for the others" if several else "0 or 1"
        raise InputError(f"An example's target here is {wanted}.")


def _of_network(moment: Moment, network: Network, label: str) -> Edit:
    if moment.settings.layers and network.structure.sizes != moment.structure.sizes:
        moment = _with_stack_of(moment, network)
    return Edit(moment.with_network(network).with_fresh_record(), label)


def _with_stack_of(moment: Moment, network: Network) -> Moment:
    """Full layers can be edited by hand, and the `layers` setting follows them."""
    stack = layers.stack_of(moment.settings, moment.data, network.structure)
    fields = tuple(stage for stage in moment.settings.stack if stage.kind != FULL)
    if stack[: len(fields)] != fields:
        raise InputError(
            "The units of a map are fixed by its field and stride. Change the layers setting."
        )
    return replace(moment, settings=replace(moment.settings, layers=tuple(map(str, stack))))


def _of_data(moment: Moment, data: Dataset, label: str) -> Edit:
    return Edit(moment.with_data(data).with_fresh_record(), label)
