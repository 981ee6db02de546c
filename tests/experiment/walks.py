"""Things that a user might do to an experiment, chosen at random."""

from contextlib import suppress

import numpy as np

from simulator.data.table import Column, Table, Tables
from simulator.engine.network import LinkId
from simulator.errors import InputError
from simulator.experiment import changes, edits
from simulator.experiment.comparison import Study
from simulator.experiment.experiment import Experiment
from simulator.experiment.run import Run
from simulator.experiment.settings import SPECS, TYPES
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.stepping import Grain
from tests.experiment.sameness import finished

RULES_AND_BATCHES = [
    *(
        (rule, batch)
        for rule in ("sgd", "perceptron", "lms", "adaptive", "adam")
        for batch in (1, 4, 0)
    ),
    ("newton", 0),
    ("quickprop", 0),
]


def small_run(**values):
    return Run.start(**{"points": 20, "hidden": (3, 2), **values})


def small_experiment(**values):
    return Experiment(Snapshot(small_run(**values)))


def table(rows=30, seed=0, numbers=2, target="kind"):
    random = np.random.default_rng(seed)
    columns = [Column(f"n{i}", "number", random.normal(50, 9, rows)) for i in range(numbers)]
    columns[0].values[1] = np.nan
    colours = Column("colour", "category", codes=np.arange(rows) % 3, labels=("r", "g", "<b>"))
    kinds = Column(target, "category", codes=np.arange(rows) % 2, labels=("no", "yes"))
    return Table("plants.csv", (*columns, colours, kinds))


def train(experiment, updates):
    goal = experiment.snapshot.moment.update + updates
    while (left := goal - experiment.snapshot.moment.update) > 0:
        if experiment.advance(left):
            break


def pick(random, options):
    return list(options)[random.integers(len(options))]


def _some_value(random, key):
    spec, kind = SPECS[key], TYPES[key]
    if key == "hidden":
        return random.integers(1, 5, random.integers(4)).tolist()
    if spec.choices and kind is not str:
        return [pick(random, spec.choices) for _ in range(random.integers(3))]
    if spec.choices:
        return pick(random, spec.choices)
    if kind is bool:
        return bool(random.integers(2))
    if spec.low is None:
        return pick(random, [[], ["n0"], ["colour"], ["absent"]])
    usual = [value for value in spec.usual if value <= 50]
    return pick(random, [*usual, *spec.words, spec.low, spec.low + 1, spec.low + 2, -3, "nan"])


def some_settings(random):
    often = ["rule", "batch", "derived", "data", "rate", "activation", "hidden"]
    keys = [pick(random, [*SPECS, *often * 3]) for _ in range(random.integers(1, 4))]
    return {key: _some_value(random, key) for key in keys}


def some_edit(random, moment):
    """Mostly sensible, but now and then of a unit, row or class that is not there."""
    structure, data = moment.structure, moment.data
    ids = [*structure.ids.tolist(), structure.next_id]
    layer, row = (
        int(random.integers(len(structure.sizes))),
        int(random.integers(len(data.points) + 1)),
    )
    pair = LinkId(pick(random, ids), pick(random, ids))
    link = pick(random, [pair, *[structure.link_id(random.integers(len(structure.sources)))] * 4])
    point = random.normal(size=len(data.axes) + (random.random() < 0.1))
    answer = random.integers(len(data.classes) + 1) if data.classes else data.targets[0]
    return pick(
        random,
        [
            (edits.add_unit, layer),
            (edits.remove_unit, pick(random, ids)),
            (edits.shrink_layer, layer),
            (edits.add_layer, layer),
            (edits.remove_layer, layer),
            (edits.add_link, pair),
            (edits.remove_link, link),
            (edits.set_weights, {link: pick(random, [0.0, -2.0, 1.5, 1e9, np.inf])}),
            (edits.freeze, [link], bool(random.integers(2))),
            (edits.take_next, row),
            (edits.paint, point, answer),
            (edits.set_example, row, point, data.targets[-1]),
            (edits.erase, random.integers(len(data.points), size=random.integers(8))),
            pick(random, [(edits.reset,), (changes.new_weights,)]),
        ],
    )


def act(random, experiment):
    snapshot = experiment.snapshot
    head, grain = snapshot.run.timeline.head.update, pick(random, Grain)
    study = Study(2, {"a": some_settings(random), "b": {}}, int(random.integers(3)))
    tables = Tables(table(seed=random.integers(9), target=pick(random, ["kind", "sort"])))
    actions = [
        *[lambda: experiment.edit(lambda run: run.apply(*some_edit(random, run.moment)))] * 8,
        *[lambda: experiment.change(**some_settings(random))] * 6,
        *[lambda: train(experiment, int(random.integers(40)))] * 6,
        *[lambda: finished(experiment.step(grain, back=random.random() < 0.4))] * 5,
        *[lambda: finished(experiment.seek(int(random.integers(-2, head + 3))))] * 2,
        experiment.undo,
        experiment.redo,
        pick(
            random,
            [
                lambda: experiment.change(tables),
                lambda: experiment.compare(study),
                lambda: experiment.advance_comparison(1.5),
                lambda: experiment.select_entrant(int(random.integers(4))),
                experiment.end_comparison,
            ],
        ),
    ]
    pick(random, actions)()


def walked(seed, actions):
    random, experiment = np.random.default_rng(seed), small_experiment()
    for _ in range(actions):
        with suppress(InputError):
            act(random, experiment)
    return experiment
