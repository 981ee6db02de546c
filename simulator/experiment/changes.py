"""Changing settings, keeping what was learnt wherever that has a meaning."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from simulator.data.dataset import TRAIN, Dataset
from simulator.data.sequences import LANGUAGES
from simulator.data.table import Tables
from simulator.engine import builders
from simulator.engine import edits as network_edits
from simulator.engine.kernels import rules
from simulator.engine.learner import Learner
from simulator.engine.method import RULES
from simulator.engine.stack import AVERAGE
from simulator.errors import InputError
from simulator.experiment import datasets, edits, setup
from simulator.experiment.edits import Edit
from simulator.experiment.images import layers
from simulator.experiment.images.data import wants_pixels
from simulator.experiment.moment import Moment
from simulator.experiment.settings import SPECS, Settings, write_value
from simulator.experiment.settings.data import TABLE, TYPED, is_in_time
from simulator.experiment.settings.declare import Effect
from simulator.experiment.settings.recurrence import USUAL_LOOPS
from simulator.experiment.settings.tuning import NONE
from simulator.experiment.tuning import procedures

_SEEN_BEFORE = "The network has already trained on some of the new validation examples."


def first_moment(settings: Settings, data: Dataset) -> Moment:
    settings.check()
    settings, data = layers.with_sizes(settings, data), layers.with_frame(settings, data)
    settings = settings if is_in_time(data) else replace(settings, loops=())
    data = datasets.with_start(data, settings)
    if data.origin:
        settings = replace(settings, pixels=data.picture is not None)
    return Moment(settings, data, Learner(setup.make_network(settings, data)))


def with_companions(values: dict[str, Any], present_rule: str) -> dict[str, Any]:
    """With what goes with some values, unless that is given too.

    A rule whose steps are on another scale brings a rate that suits it, sequences bring loops,
    and each way to say what the hidden layers are replaces the others.
    """
    if "data" in values:
        values = {"loops": USUAL_LOOPS if values["data"] in LANGUAGES else (), **values}
    if values.get("layers"):
        values = {"grow": NONE, "loops": (), **values}
    elif "hidden" in values or values.get("loops") or values.get("grow", NONE) != NONE:
        values = {"layers": (), **values}
    old, new = RULES[present_rule], RULES[values.get("rule", present_rule)]
    return values if new.kernel == old.kernel else {"rate": new.rate, **values}


def change(moment: Moment, values: dict[str, Any], tables: Tables | None = None) -> Edit:
    """`values` are checked ones for fields of Settings. `tables` replaces the data."""
    values = with_companions(values, moment.settings.rule)
    values = {**values, "data": TABLE} if tables else values
    changed = {key: new for key, new in values.items() if new != getattr(moment.settings, key)}
    settings = replace(moment.settings, **changed)
    settings = _restacked(moment, settings, set(values)) if "layers" in changed else settings
    settings.check()
    effects = {SPECS[key].effect for key in changed}
    becomes_image = _tables_of(moment) and wants_pixels(settings) and not moment.data.picture
    other_problem = (
        Effect.NEW_PROBLEM in effects
        or becomes_image
        or (tables and not _fits(moment, settings, tables))
    )
    if (
        moment.untuned
        and not values.keys() & {"hidden", "layers"}
        and (other_problem or Effect.NEW_NETWORK in effects)
    ):
        settings = replace(settings, hidden=moment.untuned.structure.hidden)  # not the grown ones
    label = ", ".join(_describe(key, value) for key, value in changed.items()) or "Open a table"
    if other_problem:
        settings = _for_table(settings, tables, set(values)) if tables else settings
        return Edit(_other_problem(moment, settings, set(changed), tables), label, True)

    before, moment = moment, replace(moment, settings=settings)
    restarts = bool(effects & {Effect.NEW_NETWORK, Effect.NEW_WEIGHTS})
    if Effect.RESAMPLE in effects or tables:
        moment = _resampled(moment, tables, keep_scaling=moment.update > 0 and not restarts)
    if "derived" in changed:
        moment = _with_derived(moment)
        moment = replace(moment, settings=settings)  # they may ask for other layers as well
    if Effect.NEW_NETWORK in effects:
        return Edit(edits.reset(first_moment(settings, moment.data)).moment, label, True)
    if Effect.NEW_WEIGHTS in effects:
        network = builders.redrawn(moment.untuned or moment.network, setup.wiring_for(settings))
        return Edit(edits.restarted(moment, network), label, True)

    network = edits.with_present_units(moment, moment.network)
    if (network.structure.activations, network.structure.cross_entropy) != (
        moment.structure.activations,
        moment.structure.cross_entropy,
    ):
        moment = moment.with_network(network)
    moment = _with_rule_state(moment, set(changed))
    if moment.data is not before.data or moment.network is not before.network:
        moment = moment.with_fresh_record()
    moment = procedures.begin(moment) if Effect.TUNING in effects else moment
    return Edit(moment, label, notice=_SEEN_BEFORE if _leaks(before, moment) else "")


def new_weights(moment: Moment) -> Edit:
    return change(moment, {"draw": later_draw(moment, 1)})._replace(label="New weights")


def later_draw(moment: Moment, count: int) -> int:
    return (moment.settings.draw + count) % 2**31  # it stays within the setting's range


def _describe(key: str, value: Any) -> str:
    spec = SPECS[key]
    return f"{spec.title}: {(spec.choices or {}).get(value) or write_value(key, value) or 'none'}"


def _tables_of(moment: Moment) -> Tables | None:
    origin = moment.data.origin
    return Tables(origin.table, origin.test) if origin and moment.settings.data == TABLE else None


def _fits(moment: Moment, settings: Settings, tables: Tables) -> bool:
    """Whether the network can go on with other tables, coded as it has learnt them."""
    try:
        datasets.make_dataset(settings, tables, like=moment.data)
    except InputError:
        return False
    return _tables_of(moment) is not None


def _for_table(settings: Settings, tables: Tables, given: set[str]) -> Settings:
    """Without the choices of columns that were made for an earlier table and do not suit this."""
    for key in {"target", "ignore", "categorical", "keep"} - given:
        try:
            for column in getattr(settings, key):
                tables.table.position(column)
        except InputError:
            cleared: dict[str, Any] = {key: ()}
            settings = replace(settings, **cleared)
    return settings


def _restacked(moment: Moment, settings: Settings, given: set[str]) -> Settings:
    """Without the sizes and the activations that went with the old stack's layers."""
    old = zip(moment.settings.stack, moment.structure.activations, strict=False)
    weighing = [name for stage, name in old if stage.kind != AVERAGE]
    if weighing and "activation" not in given:
        settings = replace(settings, activation=tuple(weighing[:1]))
    return settings if "hidden" in given else replace(settings, hidden=())


def _other_problem(
    moment: Moment, settings: Settings, changed: set[str], tables: Tables | None
) -> Moment:
    """A stack, and reading pixels, go on to other data only if it is of the same kind."""

    def start(settings: Settings) -> Moment:
        return first_moment(settings, _new_data(moment, settings, changed, tables))

    asked = changed & {"layers", "pixels"} and (settings.layers or settings.pixels)
    no_pixels = "pixels" in changed and not settings.pixels
    if not no_pixels and (asked or not (tables or "data" in changed)):
        return start(settings)
    with suppress(InputError):
        if moment.data.picture and not no_pixels:
            first = start(replace(settings, pixels=True))
            if first.data.picture:
                return first
    hidden = Settings.hidden if settings.layers else settings.hidden
    return start(replace(settings, layers=(), pixels=False, hidden=hidden))


def _new_data(
    moment: Moment, settings: Settings, changed: set[str], tables: Tables | None
) -> Dataset:
    if settings.data == TYPED and not changed & {"data", "inputs", "outputs"}:
        return datasets.with_derived(moment.data, settings.derived)
    return datasets.make_dataset(settings, tables or _tables_of(moment))


def _resampled(moment: Moment, tables: Tables | None, keep_scaling: bool) -> Moment:
    if moment.settings.data == TYPED:
        return moment
    like = moment.data if keep_scaling else None
    epoch = moment.clock.epoch if moment.settings.data == "drift" else 0
    data = datasets.make_dataset(moment.settings, tables or _tables_of(moment), like, epoch)
    data = datasets.with_derived(data, moment.data.derived)
    if (data.input_names, data.classes) != (moment.data.input_names, moment.data.classes):
        return first_moment(moment.settings, data)  # other training rows hold other categories
    return moment.with_data(data)


def _with_derived(moment: Moment) -> Moment:
    """Inputs come and go like any other unit: the rest keep their weights and their order."""
    old, structure = moment.data.derived, moment.structure
    wanted = datasets.with_derived(moment.data, moment.settings.derived).derived
    kept = [key for key in old if key in wanted]
    added = [key for key in wanted if key not in old]
    units = structure.ids[structure.layer(0)[len(moment.data.axes) :]].tolist()
    gone = [unit for unit, key in zip(units, old, strict=True) if key not in wanted]
    wiring = edits.next_wiring(moment)
    network = network_edits.remove_units(moment.network, gone, wiring)
    network = network_edits.add_units(network, 0, len(added), wiring) if added else network
    data = replace(moment.data, derived=(*kept, *added))
    return replace(moment.with_data(data), untuned=None).with_network(network)


def _with_rule_state(moment: Moment, changed: set[str]) -> Moment:
    learner, settings = moment.learner, moment.settings
    if moment.batch_size == moment.training_size and moment.clock.position:
        # A whole-batch rule must not meet the tail of an epoch, so this one starts over.
        learner = replace(learner, clock=moment.clock._replace(position=0))
    if "rule" in changed or learner.memory is None:
        return replace(moment, learner=replace(learner, memory=None))
    scalars = learner.memory.scalars.copy()
    for key, place in (("rate", rules.RATE), ("damping", rules.DAMPING)):
        if key in changed:
            scalars[place] = getattr(settings, key)
    return replace(
        moment, learner=replace(learner, memory=learner.memory._replace(scalars=scalars))
    )


def _leaks(before: Moment, after: Moment) -> bool:
    old, new = before.data, after.data
    if before.update == 0 or old.points.shape != new.points.shape:
        return False
    return bool(np.any((old.membership == TRAIN) & (new.membership != TRAIN)))
