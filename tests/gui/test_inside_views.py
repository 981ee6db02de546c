import numpy as np
import pytest
from PySide6.QtCore import QPointF
from sklearn.metrics import confusion_matrix

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine.recurrence import with_loops
from simulator.experiment import edits
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.gui.views import VIEWS, inside


def trained(epochs, tables=None, **settings):
    run = Run.start(tables, **settings)
    run.train(epochs)
    return Snapshot(run)


def layers(moment, weights=None):
    """Each layer's [unit, 1 + source] weights, for a network of full layers."""
    structure = moment.structure
    weights = moment.network.weights if weights is None else weights
    return [
        np.array([weights[structure.entries[structure.incoming(u)]] for u in structure.layer(n)])
        for n in range(1, len(structure.sizes))
    ]


def forward(matrices, inputs):
    """The outputs of each tanh layer, then the net inputs of the last layer."""
    signals = [inputs]
    for matrix in matrices:
        net = matrix[:, 0] + signals[-1] @ matrix[:, 1:].T
        signals.append(net if matrix is matrices[-1] else np.tanh(net))
    return signals[1:]


def squared_error(moment, weights):
    _, inputs, targets = moment.data.parts[TRAIN]
    return np.mean((forward(layers(moment, weights), inputs)[-1] - targets) ** 2) / 2


def number(text):
    return float(text.split()[-1].replace("−", "-"))


def hover(user, plot, x, y):
    user.point(plot.viewport(), user.on_plot(plot, x, y))
    return plot.callout


def test_the_surface_of_a_linear_unit_is_its_bowl_and_a_click_starts_from_there(lab_window):
    user = lab_window(trained(2, data="line", hidden="0"))
    view, moment = user.view("surface"), user.moment
    user.settle()  # the legend and the note take their room after the first frame
    box, errors = view.shown.box, view.shown.errors
    assert errors[0, -1] == pytest.approx(squared_error(moment, np.array([box.right, box.bottom])))
    _, inputs, targets = moment.data.parts[TRAIN]
    best = np.polyfit(inputs[:, 0], targets[:, 0], 1)[::-1]
    assert view.shown.bottom[0] == pytest.approx(best)
    assert view.shown.path[0] == pytest.approx(moment.structure.initial)
    assert view.shown.path[-1] == pytest.approx(moment.network.weights)

    said = hover(user, view.plot, *(best + 0.3))
    place = np.array([view.plot.pointer.x(), view.plot.pointer.y()])
    assert number(said[0]) == pytest.approx(squared_error(moment, place), rel=1e-5)
    user.click(view.plot.viewport(), user.on_plot(view.plot, *(best + 0.3)))
    assert user.moment.network.weights == pytest.approx(place)
    user.press("Ctrl+Z")
    assert user.moment is moment


def test_links_clicked_on_the_graph_become_the_axes_of_the_surface(lab_window):
    user = lab_window(trained(1, data="moons", hidden="2"))
    view, structure = user.view("surface"), user.moment.structure
    links = structure.incoming(structure.layer(-1)[0])[1:].tolist()
    for link in links:
        user.click(user.view("network"), user.on_link(link))
    assert view.shown.links.tolist() == links
    assert "held as they are now" in view.note.text()
    user.choose("Weight across", view.up.currentText())
    assert view.shown.links.tolist() == links[::-1]


def test_hidden_space_places_examples_by_their_codes_either_side_of_a_line(lab_window):
    user = lab_window(trained(30, data="moons", hidden="4,2"))
    view, matrices = user.view("hidden-space"), layers(user.moment)
    first, second, _ = forward(matrices, user.moment.data.points)
    assert view.shown.places == pytest.approx(second)
    line = view.shown.answers.line[np.isfinite(view.shown.answers.line[:, 0])]
    assert len(line) and forward(matrices[-1:], line)[0] == pytest.approx(0, abs=1e-9)
    corner = user.moment.data.points.min(axis=0, keepdims=True)
    assert view.shown.grid[:1] == pytest.approx(forward(matrices, corner)[1])

    user.choose("Hidden layer", "Hidden 1")
    assert view.shown.pair is None and view.shown.answers.image is None
    user.choose("Unit across", "z₄⁽¹⁾")
    assert view.shown.places == pytest.approx(first[:, [3, 1]])
    said = hover(user, view.plot, *first[7, [3, 1]])
    assert number(said[1]) == pytest.approx(first[user.lab.focus.row, 3], rel=1e-3)


def test_contributions_add_up_to_the_fitted_curve_and_select_their_unit(lab_window):
    user = lab_window(trained(50, data="sine", hidden="3"))
    view, data, matrices = user.view("contributions"), user.moment.data, layers(user.moment)
    across, parts, *_ = view.shown
    assert len({key.shape for key in view.legend.keys[2:]}) == 3  # told apart without colour
    codes, net = forward(matrices, data.axes[0].from_own(across)[:, None])
    assert parts.terms == pytest.approx(data.outputs[0].scale * (codes * matrices[1][0, 1:]).T)
    user.click(view.plot.viewport(), user.on_plot(view.plot, across[5], parts.terms[1, 5]))
    assert user.lab.focus.selected == user.moment.structure.ids[parts.sources[1]]
    for _ in range(2):
        assert view.shown.parts.total == pytest.approx(data.outputs[0].to_own(net[:, 0]))
        user.click("Centre")


def test_a_hinton_square_has_its_weights_area_and_reads_and_selects_it(lab_window):
    user = lab_window(trained(5, data="moons", hidden="3"))
    view, weights = user.view("hinton"), user.moment.network.weights
    for squares, sign in zip(view.shown.squares, (-1, 1), strict=True):
        areas = np.sort([square.width() * square.height() for square in squares])
        sizes = np.sort(np.abs(weights[sign * weights > 0]))
        side = 0.9 * view.shown.grid.cell(0, 0).width()
        assert areas == pytest.approx(side**2 * sizes / np.abs(weights).max())
    place = view.shown.grid.cell(2, 1).center()
    user.point(view.plot, place)
    assert view.plot.callout[0].startswith("w₃₁ = ")
    assert number(view.plot.callout[0]) == pytest.approx(layers(user.moment)[0][2, 1], rel=1e-5)
    user.click(view.plot, place)
    assert user.lab.focus.selected == tuple(user.moment.structure.ids[[1, 5]])
    assert [box.center() for box in view.shown.lit] == [place]
    user.press("Delete")
    assert len(view.shown.pruned) == 1


def test_the_confusion_matrix_counts_as_scikit_learn_does_and_lists_a_cell(lab_window):
    user = lab_window(trained(1, data="iris", hidden="2", rate=0.003))
    view, data = user.view("confusion"), user.moment.data
    for part, name in ((VALIDATION, "Validation"), (TRAIN, "Training")):
        user.choose("Examples to count", name)
        rows, inputs, _ = data.parts[part]
        answers = forward(layers(user.moment), inputs)[-1].argmax(axis=1)
        expected = confusion_matrix(data.labels[rows], answers)
        assert view.shown.confusion.counts.tolist() == expected.tolist()
    truth, answer = divmod(int((expected * (1 - np.eye(3))).argmax()), 3)
    user.click(view.plot, view.grid.cell(truth, answer).center())
    held = rows[(data.labels[rows] == truth) & (answers == answer)].tolist()
    assert held and list(user.lab.focus.rows) == held
    assert [line.split(":")[0] for line in view.lines.stringList()] == [
        f"Example {row + 1}" for row in held
    ]
    user.click(view.examples.viewport(), QPointF(20, 5))
    assert user.lab.focus.row == held[0]


def test_inputs_are_ranked_by_either_measure(lab_window):
    user = lab_window(trained(20, data="iris", hidden="3"))
    view = user.view("significance")
    assert (np.diff(view.shown.values[0, view.shown.listed]) <= 0).all()
    user.choose("Rank by", "Weights")
    sizes = np.linalg.norm(layers(user.moment)[0][:, 1:], axis=0)
    assert view.shown.listed == np.argsort(-sizes).tolist()
    user.point(view.plot, view.row_box(0).center())
    assert view.plot.callout[0] == user.moment.data.input_names[sizes.argmax()]
    assert number(view.plot.callout[-1]) == pytest.approx(sizes.max(), rel=1e-5)
    user.click(view.plot, view.row_box(0).center())
    assert user.lab.focus.selected == user.moment.structure.ids[1 + sizes.argmax()]


def test_curves_over_time_are_those_of_the_run_and_end_at_a_rewound_moment(lab_window):
    settings = {"data": "sine", "hidden": "2,2", "batch": "all", "rule": "adaptive"}
    user, earlier = lab_window(trained(40, **settings)), trained(12, **settings).moment
    weights, step = earlier.network.weights, 1e-6
    slopes = [
        (squared_error(earlier, weights + nudge) - squared_error(earlier, weights - nudge))
        for nudge in step * np.eye(len(weights))
    ]
    sizes = [np.sqrt(np.mean(m**2)) for m in layers(earlier, np.array(slopes) / (2 * step))]
    view = user.view("gradients")
    said = hover(user, view.plot, 12, np.mean(view.shown.box[2:]))
    assert said[0] == "Epoch 12"
    assert [number(line) for line in said[1:]] == pytest.approx(sizes, rel=1e-3)
    user.click(view.plot.viewport(), user.on_plot(view.plot, 12, np.mean(view.shown.box[2:])))
    for key, now in (
        ("gradients", sizes),
        ("weights-over-time", weights[earlier.structure.entries]),
        ("rate", [earlier.learner.rate(earlier.settings.method)]),
    ):
        series = user.view(key).shown.series
        assert series.epochs.tolist() == list(range(13))
        assert np.sort(series.values[-1]) == pytest.approx(np.sort(now))
    rates, errors = series.values[:, 0], user.snapshot.run.timeline.history[:13, 2]
    assert rates[1:] == pytest.approx(
        np.where(np.diff(errors) < 0, rates[:-1] + 0.01, rates[:-1] / 2)
    )


def test_under_newton_the_rate_view_shows_the_damping(lab_window):
    view = lab_window(trained(4, data="sine", hidden="3", rule="newton")).view("rate")
    dampings = view.shown.series.values[:, 0]
    assert view.plot.up.labelText == "Damping μ" and dampings[0] == 0.01
    decades = np.diff(np.log10(dampings))
    assert decades == pytest.approx(np.round(decades)) and decades.min() > -1.01 and decades.any()


def show_each(user):
    shown = set()
    for kind in inside.VIEWS:
        if kind.applies(user.snapshot):
            view = user.view(kind.key)
            assert view.frame is user.lab.frame and view.shown is not None
            view.grab()
            assert user.window.stage.cards[kind.slot].minimumSizeHint().width() <= 280, kind.key
            shown.add(kind.key)
    return shown


def test_every_view_follows_edits_of_the_network_and_the_data(lab_window):
    user = lab_window(trained(2, data="circles", hidden="3,2"), size=(1024, 768))
    everything = {kind.key for kind in inside.VIEWS}
    user.click(user.view("network"), user.on_unit(3))
    assert everything - show_each(user) == {"contributions"}
    user.lab.edit(edits.remove_layer, 1)
    user.press("Shift+Right")
    show_each(user)
    for settings, absent in (
        ({"data": "sine", "hidden": "1"}, {"confusion", "significance"}),
        ({"data": "xor", "hidden": "3", "initial_range": 0}, {"contributions"}),
        ({"data": "iris", "hidden": "0"}, {"contributions", "hidden-space"}),
    ):
        user.lab.change(**settings)
        user.settle()
        assert everything - show_each(user) == absent


def test_a_recurrent_network_gets_the_views_that_heed_the_order_of_its_steps(lab_window):
    first = Run.start(data="parity", hidden="3")
    looped = with_loops(first.moment.network, ("self", "output"), edits.next_wiring(first.moment))
    run = Run.from_moment(first.moment.with_network(looped), first.stops)
    run.train(3)
    user = lab_window(Snapshot(run))
    absent = {kind.key for kind in inside.VIEWS} - show_each(user)
    assert absent == {"hidden-space", "contributions", "significance"}
    assert sum(map(len, user.view("hinton").shown.squares)) == len(looped.weights)


def test_a_large_network_is_sampled_and_says_so(lab_window):
    user = lab_window(trained(0, data="blobs", classes=8, points=2500, hidden="300,300"))
    for key in (
        "surface",
        "hidden-space",
        "hinton",
        "significance",
        "weights-over-time",
        "gradients",
    ):
        assert VIEWS[key].applies(user.snapshot)
        assert " of " in user.view(key).note.text().replace("of the variance", "")
