import numpy as np
import pytest
from numpy.testing import assert_array_equal

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.data.table import Tables
from simulator.engine.network import LinkId
from simulator.errors import InputError
from simulator.experiment import changes, edits
from simulator.experiment.run import Run
from tests.experiment.sameness import assert_same, finished
from tests.experiment.walks import small_experiment, small_run, table, train

# In 2-3-2-1 the inputs are units 1 and 2, the hidden units 3 to 7, and the output is 8.
LINK = LinkId(1, 3)
EDITS = {  # each with the links whose weights it may alter or remove
    "add unit": (lambda run: run.apply(edits.add_unit, 1), lambda link: False),
    "remove unit": (lambda run: run.apply(edits.remove_unit, 4), lambda link: 4 in link),
    "shrink": (lambda run: run.apply(edits.shrink_layer, 2), lambda link: 7 in link),
    "add layer": (lambda run: run.apply(edits.add_layer), lambda link: link.source in (6, 7)),
    "remove layer": (lambda run: run.apply(edits.remove_layer), lambda link: {6, 7} & set(link)),
    "add link": (lambda run: run.apply(edits.add_link, LinkId(1, 8)), lambda link: False),
    "remove link": (lambda run: run.apply(edits.remove_link, LINK), LINK.__eq__),
    "set weight": (lambda run: run.apply(edits.set_weights, {LINK: 2.0}), LINK.__eq__),
    **{
        name: (make, lambda link: False)
        for name, make in {
            "freeze": lambda run: run.apply(edits.freeze, [LINK]),
            "next": lambda run: run.apply(edits.take_next, run.moment.data.parts[TRAIN].rows[0]),
            "paint": lambda run: run.apply(edits.paint, [[0, 1], [1, 1]], [0, 1]),
            "move": lambda run: run.apply(edits.set_example, 0, [0.5, 0.5], [1]),
            "erase": lambda run: run.apply(edits.erase, [0, 1, 2]),
            "rule": lambda run: run.change(rule="adam"),
            "batch": lambda run: run.change(batch="all"),
            "activation": lambda run: run.change(activation="relu"),
            "derived": lambda run: run.change(derived="x1^2"),
            "points": lambda run: run.change(points=8),
        }.items()
    },
}
OTHER_CHANGES = {
    "reset": lambda run: run.apply(edits.reset),
    "new weights": lambda run: run.apply(changes.new_weights),
    "hidden": lambda run: run.change(hidden=5),
    "data": lambda run: run.change(data="sine"),
    "table": lambda run: run.change(Tables(table())),
    "stop": lambda run: run.change(stop_epoch=9),
}


def weights_by_link(moment):
    structure = moment.structure
    weights = moment.network.weights[structure.entries]
    return {structure.link_id(link): weight for link, weight in enumerate(weights)}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_keeps_the_other_weights_and_replays_exactly(name):
    make, touches = EDITS[name]
    run = small_run(momentum=0.9)
    run.train(updates=37)
    before = weights_by_link(run.moment)
    make(run)
    after = weights_by_link(run.moment)
    assert all(after[link] == weight for link, weight in before.items() if not touches(link))
    assert run.moment.update == run.timeline.marks[-1].update == 37
    assert run.moment.settings.hidden == run.moment.structure.hidden
    run.train(updates=30)
    end = run.moment
    run.seek(5)
    run.train(updates=61)
    assert_same(run.moment.trained(1)[0], end)


@pytest.mark.parametrize("name", [*EDITS, *OTHER_CHANGES])
@pytest.mark.parametrize("rewound", [False, True])
def test_undo_and_redo_cover(name, rewound):
    experiment = small_experiment(momentum=0.9)
    train(experiment, 37)
    if rewound:
        finished(experiment.seek(20))
    before = experiment.snapshot
    experiment.edit(OTHER_CHANGES.get(name) or EDITS[name][0])
    train(experiment, 5)
    after, (label, _) = experiment.snapshot, experiment.undo_stack.labels
    experiment.undo()
    assert_same(experiment.snapshot, before)
    assert label and experiment.undo_stack.labels == ("", label)
    experiment.redo()
    assert_same(experiment.snapshot, after)


def test_a_gesture_undoes_as_one_and_a_new_edit_ends_redo():
    experiment, stroke = small_experiment(), object()
    for x in range(5):
        experiment.edit(lambda run, x=x: run.apply(edits.paint, [x, 0], 1), stroke)
    experiment.undo()
    assert len(experiment.snapshot.moment.data.points) == 20
    experiment.change(rate=0.1)
    assert experiment.undo_stack.labels[1] == ""


@pytest.mark.parametrize("data", ["circles", "sine", "penguins"])
def test_painting_keeps_the_split_and_the_scaling(data):
    run = small_run(data=data)
    before = run.moment.data
    for _ in range(100):
        run.apply(edits.paint, np.full(len(before.axes), 9.0), 1)
    after, count = run.moment.data, len(before.points)
    assert (after.axes, after.outputs) == (before.axes, before.outputs)
    assert_array_equal(after.points[:count], before.points)
    assert_array_equal(after.membership[:count], before.membership)
    assert (after.membership[count:] == VALIDATION).sum() == 30


@pytest.mark.parametrize("source", ["penguins", "table"])
def test_a_new_split_keeps_the_scaling_that_the_network_has_learnt(source):
    run = Run.start(Tables(table())) if source == "table" else Run.start(data=source)
    run.train(1)
    before = run.moment
    assert "already trained" in run.change(validation=0.5).notice
    assert run.moment.network is before.network
    assert_array_equal(run.moment.data.points, before.data.points)


@pytest.mark.parametrize(
    "edit",
    [
        (edits.paint, [0, 0], 2),
        (edits.paint, [0, 0], 0.5),
        (edits.paint, [], []),
        (edits.paint, [[0, 0], [1]], [0, 1]),
        (edits.paint, [[0, 0], [1, 1]], [0, 1, 1]),
        (edits.paint, [0, np.nan], 1),
        (edits.set_example, 0, [0, 0], [7]),
        (edits.set_example, -1, [0, 0], [1]),
        (edits.erase, []),
        (edits.erase, np.arange(20)),
        (edits.take_next, 99),
        (edits.set_weights, {LINK: "much"}),
        (edits.set_weights, {}),
        (edits.remove_unit, 1),
        (edits.add_unit, 3),
    ],
)
def test_a_senseless_edit_is_refused(edit):
    run = small_run()
    before = run.moment
    with pytest.raises(InputError):
        run.apply(*edit)
    assert run.moment is before


def test_six_inputs_for_a_network_of_two_names_both_sizes():
    with pytest.raises(InputError, match=r"2 inputs .* not 6"):
        small_run().apply(edits.paint, np.zeros(6), 1)


@pytest.mark.parametrize("other", [{"hidden": (7,)}, {"activation": ("relu",)}])
def test_settings_changed_together_with_derived_inputs_take_effect(other):
    run = small_run()
    run.change(derived="x1^2", **other)
    assert_same(
        run.moment.structure.sizes, small_run(derived="x1^2", **other).moment.structure.sizes
    )
    assert other.items() <= run.values.items()


def test_drifting_data_keeps_its_derived_inputs_in_the_networks_order():
    run = small_run(data="drift", derived="x2^2")
    run.change(derived="x1^2,x2^2")
    names = run.moment.data.input_names
    run.train(2)
    assert run.moment.data.input_names == names
    assert run.apply(edits.reset).moment.data.input_names == names


def test_another_table_drops_the_old_ones_choice_of_columns():
    run = Run.start(Tables(table()), target="kind", ignore="n1")
    run.change(Tables(table(target="sort")))
    assert (run.moment.settings.target, run.moment.settings.ignore) == ((), ("n1",))


def test_reset_keeps_added_units_and_weights_typed_at_the_start():
    run = small_run()
    run.apply(edits.set_weights, {LINK: 2.0})
    start = weights_by_link(run.moment)
    run.train(2)
    run.apply(edits.add_unit, 1)
    run.apply(edits.reset)
    assert run.moment.structure.hidden == (4, 2)
    assert start.items() <= weights_by_link(run.moment).items()


def test_the_chosen_point_is_the_next_example():
    run = small_run()
    for row in run.moment.data.parts[TRAIN].rows[:5]:
        run.apply(edits.take_next, row)
        assert run.moment.data.parts[TRAIN].rows[run.moment.next_rows] == [row]
        run.train(updates=1)


def test_another_problem_starts_from_the_layers_that_were_there_before_growing():
    run = small_run(data="xor", grow="dnc")
    assert run.moment.structure.hidden != (3, 2)
    run.change(data="moons", grow="none")
    assert run.moment.structure.hidden == (3, 2)


def test_an_output_that_only_the_rule_was_hiding_is_refused_when_growing_replaces_the_rule():
    with pytest.raises(InputError, match="Softmax"):
        small_run(rule="perceptron", output="softmax", grow="dnc")
