import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.engine import measures
from simulator.experiment.settings.data import DATA_SETS, TABLE
from simulator.gui.views.data.line_handles import arrow_from


def on(user, x, y):
    return user.on_plot(user.view("data").plot, x, y)


def viewport(user):
    return user.view("data").plot.viewport()


def boundary(user):
    line = user.view("data").scene.field.line
    return line[np.isfinite(line[:, 0])]


def test_every_data_set_can_be_chosen_trained_and_drawn(lab_window):
    user = lab_window(data="and", hidden=3, rate=0.01)
    user.press("4")  # by update, since a sequence's examples are its time steps
    for key, name in DATA_SETS.items():
        if key != TABLE:
            user.choose("Data set", name)
            user.press("Right")
            assert user.view("network").frame.moment.settings.data == key
            assert user.moment.update == 1
    assert not user.messages


def test_truth_tables_train_on_every_row_and_hide_the_split(lab_window):
    user = lab_window()
    user.click("XOR")
    assert (user.moment.data.membership == TRAIN).all() and len(user.moment.data.points) == 4
    assert not user.window.stage.sidebar.fields["validation"].row.isVisible()


@pytest.mark.parametrize("classes", [2, 5])
def test_the_boundary_lies_where_the_two_best_classes_tie(lab_window, classes):
    user = lab_window(data="blobs", classes=classes, hidden=4, stop_epoch=20)
    user.run_to_pause()
    net = measures.respond(user.moment.network, boundary(user)).net
    rivals = np.sort(np.vstack([net, np.zeros_like(net)]) if classes == 2 else net, axis=0)
    assert net.shape[1] > 50 and np.abs(rivals[-1] - rivals[-2]).max() < 0.15


def test_the_fitted_curve_is_the_networks_output_in_the_datas_units(lab_window):
    user = lab_window(data="sine", hidden=3, stop_epoch=10)
    user.run_to_pause()
    x, y = boundary(user).T
    first, second = np.split(user.moment.network.weights, [6])
    hidden = np.tanh(first[::2] + np.outer(x * 12**0.5, first[1::2]))
    assert np.allclose(y, second[0] + hidden @ second[1:])


def test_painting_while_it_trains_adds_points_where_the_mouse_goes(lab_window):
    user = lab_window(data="blobs", points=20, classes=3, stop_epoch="never")
    before = user.moment.data
    user.press("Space")
    user.click("Paint")
    user.choose("Class to paint", "Class 3")
    user.drag(viewport(user), *(on(user, x, 0.2) for x in np.linspace(-1.5, 1.5, 10)))
    user.press("Space")
    data = user.moment.data
    assert np.allclose(data.points[20:], [(x, 0.2) for x in np.linspace(-1.5, 1.5, 10)], atol=0.03)
    assert (data.labels[20:] == 2).all() and (data.membership[20:] == VALIDATION).sum() == 3
    assert np.array_equal(data.membership[:20], before.membership)
    user.press("Ctrl+Z")
    assert user.moment.data is before  # the whole stroke at once


def test_a_point_can_be_moved_and_erased(lab_window):
    user = lab_window(data="xor", hidden=2)
    user.drag(viewport(user), on(user, 1, 1), on(user, 0.8, 0.8), on(user, 0.6, 0.5))
    assert np.allclose(user.moment.data.points[3], (0.6, 0.5), atol=0.02)
    user.click("Erase")
    user.click(viewport(user), on(user, 0, 1))
    assert user.moment.data.labels.tolist() == [0, 1, 0]


def test_the_last_example_cannot_be_erased(lab_window):
    user = lab_window(data="xor", hidden=2)
    user.press("E")
    user.drag(viewport(user), on(user, 0, 0), on(user, 0, 1), on(user, 1, 1), on(user, 1, 0))
    assert len(user.moment.data.points) == 1 and "last training" in user.window.banner.text.text()


def test_painting_a_regression_sets_the_target_too(lab_window):
    user = lab_window(data="sine", hidden=3, validation=0)
    user.press("P")
    user.click(viewport(user), on(user, 0.3, -0.5))
    data = user.moment.data
    assert data.axes[0].to_own(data.points[-1, 0]) == pytest.approx(0.3, abs=0.01)
    assert data.targets[-1, 0] == pytest.approx(-0.5, abs=0.02)


def test_clicking_a_point_makes_it_the_next_example(lab_window):
    user = lab_window(data="xor", hidden=2)
    for row in (2, 0, 2):
        user.click(viewport(user), on(user, *user.moment.data.points[row]))
        user.press("Right")
        assert user.snapshot.cursor.trace.rows.tolist() == [row]
        assert np.array_equal(user.view("data").scene.example, user.moment.data.points[[row]])


def test_dragging_a_perceptrons_line_sets_its_weights(lab_window):
    user = lab_window(data="blobs", hidden=0, rule="perceptron", stop_epoch=2)
    user.run_to_pause()
    held, other = user.view("data").mouse.handles
    user.drag(viewport(user), on(user, *held), on(user, 0.1, 0.1), on(user, 0.3, -1.2))
    bias, *weights = user.moment.network.weights
    distances = (np.array([(0.3, -1.2), other]) @ weights + bias) / np.hypot(*weights)
    assert np.allclose(distances, 0, atol=0.03)


def test_the_arrow_on_a_perceptrons_line_points_along_its_weights(lab_window):
    user = lab_window(data="blobs", hidden=0, rule="perceptron")
    foot, tip = arrow_from(user.view("data").mouse.handles)[:2]
    bias, *weights = user.moment.network.weights
    assert foot @ weights + bias == pytest.approx(0)
    assert np.allclose((tip - foot) / np.hypot(*(tip - foot)), weights / np.hypot(*weights))
    assert "Direction of w" in [key.text for key in user.view("data").legend.keys]


def test_only_derived_inputs_that_can_be_made_are_offered(lab_window):
    chips = lab_window(data="sine").window.stage.sidebar.fields["derived"].editor.widget
    offered = [chip.text() for chip in chips.findChildren(QToolButton) if chip.isVisible()]
    assert offered == ["x₁²", "sin πx₁"]


def test_a_derived_input_joins_without_disturbing_the_rest(lab_window):
    user = lab_window(data="circles", hidden=0, rate=0.1, stop_epoch=30)
    weights = user.moment.network.weights
    user.click("x₁²")
    user.click("x₂²")
    assert np.array_equal(user.moment.network.weights[:3], weights)
    user.run_to_pause()
    assert user.moment.score(VALIDATION).accuracy > 0.95


def test_with_more_inputs_any_pair_or_the_components_can_be_shown(lab_window):
    user = lab_window(data="iris", hidden=0)
    view, data = user.view("data"), user.moment.data
    user.choose("Input up", data.axes[3].name)
    assert np.allclose(view.points.places[:, 1], data.axes[3].to_own(data.points[:, 3]))
    assert "held at their training means" in view.legend.keys[-1].text
    user.choose("Input across", "Principal components")
    training = data.points[data.membership == TRAIN]
    spread = np.linalg.svd(training - training.mean(axis=0))[1][:2] / np.sqrt(len(training))
    assert np.allclose(view.points.places[data.membership == TRAIN].std(axis=0), spread)


def test_the_colours_of_a_sigmoid_output_span_its_range_however_small_the_target(lab_window):
    assert "y₁ = 1" in [key.text for key in lab_window("backprop").view("data").legend.keys]
