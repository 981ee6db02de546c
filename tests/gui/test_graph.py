from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from simulator.gui import theme
from simulator.gui.views.callout import pill_size
from simulator.gui.views.network import values
from simulator.gui.views.network.layout import along

FREE = {"data": "moons", "stop_epoch": "never", "rate": 0.001}


def by_link(moment):
    structure = moment.structure
    weights = moment.network.weights[structure.entries]
    return {structure.link_id(link): weight for link, weight in enumerate(weights)}


def type_weight(user, link, text):
    user.click(user.view("network"), user.on_link(link))
    user.type(text)


def cross_section(user, link):
    """The colour at the middle of a link, and how much ink lies across it near there."""
    graph = user.view("network")
    user.press("Esc")
    QApplication.sendEvent(graph, QEvent(QEvent.Type.Leave))
    user.settle()
    controls = graph.picture.layout.controls([link])
    (dx, dy), image = controls[0, 2] - controls[0, 0], graph.grab().toImage()
    x, y = along(controls, 0.3)[0, 0].astype(int)
    box = [image.pixelColor(x + i, y + j) for i in range(-6, 6) for j in range(-14, 15)]
    darkest = min(box, key=lambda colour: colour.lightness())
    covered = sum((255 - c.green()) / (255 - darkest.green()) for c in box)
    return darkest, covered / 12 * dx / np.hypot(dx, dy)


def test_colour_is_sign_and_width_is_size(lab_window):
    user = lab_window(data="typed", inputs=4, hidden=0, biases=False)
    for link, text in enumerate(["-2", "0", "2"]):
        type_weight(user, link, text)
    user.click(user.view("network"), user.on_link(3))
    user.press("Del")
    assert user.moment.network.weights.tolist() == [-2, 0, 2, 0]
    (orange, wide), (_, zero), (blue, as_wide), (_, pruned) = (
        cross_section(user, k) for k in range(4)
    )
    assert orange.red() > orange.blue() + 100 and blue.blue() > blue.red() + 100
    assert wide == pytest.approx(as_wide, rel=0.05) and wide > 4 * zero
    assert pruned < 0.75 * zero  # dotted


def test_a_bias_is_drawn_and_can_be_typed(lab_window):
    user = lab_window(data="and", hidden=0)
    for link, text in enumerate(["-1", "0", "0,0"]):
        type_weight(user, link, text)
    graph = user.view("network")
    user.point(graph, user.on_unit(3))
    assert graph.callout[2].startswith("0.2689 for example")


def test_a_weight_that_is_no_number_is_refused(lab_window):
    user = lab_window(data="and", hidden=0)
    before = user.moment
    type_weight(user, 1, "heavy")
    assert user.window.banner.text.text() == "'heavy' is not a number."
    assert user.moment is before


def test_the_number_under_the_pointer_follows_the_weight_while_it_trains(lab_window):
    user = lab_window(**FREE, hidden=2)
    graph, seen = user.view("network"), set()
    user.point(graph, user.on_link(1))
    user.press("Space")
    while len(seen) < 3:
        user.settle()
        weight = graph.picture.frame.moment.network.weights[1]
        shown = graph.callout[0].split(" = ")[1].replace("−", "-")
        assert float(shown) == pytest.approx(weight, rel=1e-5)
        seen.add(shown)


@pytest.mark.parametrize("detail", [False, True])
def test_nine_values_fit_on_a_small_screen(lab_window, detail):
    user = lab_window(data="xor", hidden=2, size=(1024, 768))
    user.press("V", *["D"] * detail)
    labels = values.labels(user.view("network").picture.layout, user.moment.network.weights)
    boxes = [QRectF(0, 0, *pill_size(text)) for text, _ in labels]
    for box, (_, at) in zip(boxes, labels, strict=True):
        box.moveCenter(at)
    shown = sorted(float(text.replace("−", "-")) for text, _ in labels)
    assert shown == pytest.approx(sorted(user.moment.network.weights), abs=0.005)
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_pointing_at_a_unit_puts_its_response_in_the_plot(lab_window):
    user = lab_window(**FREE, hidden=3)
    user.point(user.view("network"), user.on_unit(4))
    scene = user.view("data").scene
    bias, *weights = user.moment.network.weights[3:6]
    line = scene.field.line[np.isfinite(scene.field.line[:, 0])]
    assert scene.unit == 4 and len(line)
    assert np.allclose(line @ weights + bias, 0, atol=1e-9)


def test_each_square_shows_its_own_unit(lab_window):
    user = lab_window(**FREE, hidden=3)
    picture = user.view("network").picture
    tiles, box = picture.responses.tiles, picture.frame.plane.box
    side = tiles.width()
    corner = (
        np.array([box.left, box.top])
        + np.array([box.right - box.left, box.bottom - box.top]) / side / 2
    )
    for unit, (bias, *weights) in enumerate(user.moment.network.weights[:9].reshape(3, 3)):
        expected = theme.signed_colour(np.tanh(corner @ weights + bias), 0.85)
        assert tiles.pixelColor(0, (2 + unit) * side) == expected


@pytest.mark.parametrize(
    "button, hidden",
    [
        ("Add a unit to hidden layer 1", (4, 2)),
        ("Remove a unit from hidden layer 2", (3, 1)),
        ("Add a hidden layer", (3, 2, 2)),
        ("Remove the last hidden layer", (3,)),
    ],
)
def test_growing_and_shrinking_while_it_trains_keeps_the_other_weights(lab_window, button, hidden):
    user = lab_window(**FREE, hidden="3,2")
    user.press("Space")
    user.click(button)
    assert user.lab.frame.status.running
    user.press("Space")
    timeline = user.snapshot.run.timeline
    after = by_link(timeline.base(timeline.marks[-1].update))
    assert user.moment.structure.hidden == hidden and user.moment.update > timeline.marks[-1].update
    user.press("Ctrl+Z")
    before = by_link(user.moment)
    kept = before.keys() & after.keys()
    assert len(kept) >= 10 and all(before[link] == after[link] for link in kept)


def test_any_unit_can_be_selected_and_removed_from_the_keyboard(lab_window):
    user = lab_window(**FREE, hidden=3)
    user.view("network").setFocus()
    user.press("Down", "Down", "Down", "Del")
    assert user.moment.structure.ids.tolist() == [0, 1, 2, 4, 5, 6]
    user.press("Down", "Down", "Down", "Down", "Return")
    user.type("0.25")
    assert user.moment.network.weights[0] == 0.25


def test_a_removed_link_stays_at_zero(lab_window):
    user = lab_window(**FREE | {"stop_epoch": 5}, hidden=2, momentum=0.9)
    user.click(user.view("network"), user.on_link(2))
    user.press("Del")
    user.run_to_pause()
    assert user.moment.network.weights[2] == 0 and user.moment.structure.weight_count == 8


def test_dragging_between_units_adds_a_shortcut(lab_window):
    user = lab_window(**FREE | {"stop_epoch": 2}, hidden=2)
    user.drag(user.view("network"), user.on_unit(1), user.on_unit(3), user.on_unit(5))
    user.run_to_pause()
    assert by_link(user.moment)[1, 5] != 0


def test_each_layer_has_its_own_activation(lab_window):
    user = lab_window(**FREE, hidden="3,2")
    menu, weights = user.view("network").headings.shown[2].menu, user.moment.network.weights
    menu.popup(QPoint())
    relu = next(action for action in menu.actions() if action.text() == "ReLU")
    user.click(menu, menu.actionGeometry(relu).center())
    assert user.moment.structure.activations == ("tanh", "relu", "sigmoid")
    assert np.array_equal(user.moment.network.weights, weights)


def test_zoom_and_pan_keep_links_under_the_pointer(lab_window):
    user = lab_window(**FREE, hidden=3)
    graph, gap = user.view("network"), (user.on_unit(6) - user.on_unit(1)).x()
    at, none = user.on_unit(4), Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 360),
        Qt.MouseButton.NoButton,
        none,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(graph, wheel)
    user.settle()
    assert (user.on_unit(6) - user.on_unit(1)).x() > 1.7 * gap
    at, corner = user.on_unit(4), QPointF(3, graph.height() - 3)
    user.drag(graph, corner, corner + QPointF(30, -20))
    assert user.on_unit(4) == at + QPointF(30, -20)
    user.click(graph, user.on_unit(4))
    assert user.lab.focus.selected == 4
    user.click("Fit to the card")
    assert (user.on_unit(6) - user.on_unit(1)).x() == pytest.approx(gap)


def test_a_big_network_becomes_matrices_whose_cells_can_be_read(lab_window):
    user = lab_window(**FREE, hidden="100,60")
    graph = user.view("network")
    matrix = graph.picture.layout.matrices[1]
    assert len(graph.picture.layout.lines) == 0
    user.point(graph, matrix.rect.bottomRight() - QPointF(0.2, 0.2))
    last = user.moment.network.weights[300 + 60 * 101 - 1]
    assert float(graph.callout[0].split(" = ")[1].replace("−", "-")) == pytest.approx(
        last, rel=1e-5
    )
