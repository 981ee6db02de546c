import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from simulator.api import Lab
from simulator.experiment.snapshot import Snapshot
from simulator.gui.views import reduction, series
from simulator.locations import RESOURCES

IRIS = RESOURCES / "datasets" / "iris.csv"
SPOTS = np.loadtxt(RESOURCES / "datasets" / "sunspots.csv", delimiter=",", skiprows=1)[:, 1]


def trained(lab, epochs):
    lab.train(epochs)
    return Snapshot(lab.run)


def through(lab, layer, values):
    """The net inputs of a full layer, from the outputs of the one below."""
    below, units, weights = [0, *lab.layers[layer - 1]], lab.layers[layer], lab.weights
    return np.append(1, values) @ [[weights[source, unit] for unit in units] for source in below]


def hover(user, plot, x, y):
    user.point(plot.viewport(), user.on_plot(plot, x, y))
    return plot.callout


def number(text):
    return float(text.split()[-1].replace("−", "-").rstrip("°."))


def test_pointing_shows_a_reconstruction_and_dragging_decodes(lab_window):
    lab = Lab.from_table(IRIS, task="encode")
    user, flowers = lab_window(trained(lab, 30)), scale(load_iris().data)
    assert {"reconstruction", "against-pca"} <= set(user.window.stage.view_keys())
    view = user.view("reconstruction")
    assert [key.text for key in view.legend.keys] == list(load_iris().target_names)
    hover(user, view.plot, *through(lab, 1, flowers[41]))
    pca = PCA(2).fit(flowers)
    assert view.shown.pairs.heading == "Training example 42" and user.lab.focus.row == 41
    assert view.shown.pairs.inputs[0] == pytest.approx(flowers[41])
    expected = pca.inverse_transform(pca.transform(flowers))[41]
    assert view.shown.pairs.outputs[0] == pytest.approx(expected, abs=1e-3)
    start, end = (user.on_plot(view.plot, *view.shown.places[row]) for row in (41, 120))
    user.drag(view.plot.viewport(), start, (start + end) / 2)
    (code,) = view.shown.mark
    assert code == pytest.approx(view.shown.places[[41, 120]].mean(axis=0), abs=0.05)
    assert view.shown.pairs.outputs[0] == pytest.approx(through(lab, 2, code))
    assert not view.shown.pairs.has_input


def test_the_line_turns_onto_the_first_component(lab_window):
    user = lab_window("autoassociator:linear")
    view, curve = user.view("subspace"), user.view("against-pca")
    (wanted,) = PCA(1).fit(user.moment.data.points).components_

    def angle(line):
        along = line[-1] - line[0]
        return np.degrees(np.arccos(min(abs(along @ wanted) / np.linalg.norm(along), 1)))

    first = angle(view.shown.curve)
    assert view.shown.angle == pytest.approx(first) and first > 45
    user.run_to_pause()
    assert angle(view.shown.pca) < 1e-4 and angle(view.shown.curve) < 1
    assert curve.shown.angles[1, [0, -1]] == pytest.approx([first, angle(view.shown.curve)], 1e-4)
    user.choose("Measure", "Error")
    own, floor = (number(key.text) for key in curve.legend.keys)
    assert floor <= own <= 1.01 * floor


def test_the_curve_bends_through_the_points(lab_window):
    user = lab_window(trained(Lab.from_lesson("autoassociator:nonlinear"), 900))
    shown, points = user.view("subspace").shown, user.moment.data.points
    squares = np.square(points[:, None] - shown.curve).sum(axis=2).min(axis=1)
    assert squares.mean() < PCA().fit(points).explained_variance_[1] / 4


def test_the_encoder_shows_its_codes(lab_window):
    lab = Lab.from_lesson("autoassociator:encoder")
    user = lab_window(trained(lab, 300), size=(1024, 768))
    view = user.view("codes")
    user.point(view.plot, view.cell(1, 5, 2).center())
    code = 1 / (1 + np.exp(-through(lab, 1, np.eye(8)[5])))
    assert view.plot.callout[0] == "Training example 6" and user.lab.focus.row == 5
    assert number(view.plot.callout[1]) == pytest.approx(code[2], rel=1e-3)


def test_the_window_slides_as_you_step(lab_window):
    user = lab_window("time-delay")
    view = user.view("forecast")
    for first in range(4):
        user.press("Right")
        assert view.shown.taps == pytest.approx(SPOTS[first : first + 12])
    user.press("Left")
    assert view.shown.taps == pytest.approx(SPOTS[2:14])


def test_forecasts_are_read_off_the_plot_and_run_free_from_a_click(lab_window):
    lab = Lab.from_lesson("time-delay")
    user, mean, spread = lab_window(trained(lab, 100)), SPOTS[:221].mean(), SPOTS[:221].std()

    def following(values):
        hidden = 1 / (1 + np.exp(-through(lab, 1, (np.array(values[-12:]) - mean) / spread)))
        return mean + spread * through(lab, 2, hidden)[0]

    view = user.view("forecast")
    assert view.shown.start == 221
    year, truth, one_step, _ = hover(user, view.plot, 230, 50)
    assert (year, number(truth), user.lab.focus.row) == ("1930", SPOTS[230], 230 - 12)
    assert number(one_step) == pytest.approx(following(SPOTS[:230]), rel=1e-3)
    user.click(view.plot.viewport(), user.on_plot(view.plot, 200, 50))
    values = list(SPOTS[:200])
    while len(values) < len(SPOTS):
        values.append(following(values))
    assert view.shown.free == pytest.approx(values[200:])
    rmse = np.sqrt(np.mean([(following(SPOTS[:t]) - SPOTS[t]) ** 2 for t in range(221, 256)]))
    assert view.note.text() == f"Test RMSE {rmse:.3g}; linear autoregression 13.9."
    user.click("Whole series")
    assert view.shown.truth == pytest.approx(SPOTS)


def test_a_forecast_shares_its_weights_across_time_at_a_click(lab_window):
    user = lab_window(trained(Lab.from_lesson("time-delay"), 0))
    user.view("forecast")
    user.click("Share")
    assert user.moment.structure.hidden == (3 * 9,)
    assert user.moment.structure.weight_count == 3 * (4 + 1) + 3 * 9 + 1
    user.click("Share")
    assert user.moment.structure.hidden == (8,)


def test_shared_responses_move_with_the_signal(lab_window):
    user = lab_window(trained(Lab.from_lesson("time-delay:shared"), 100))
    view = user.view("detectors")
    before = view.shown
    user.drag(view.plot.viewport(), *(user.on_plot(view.plot, x, 0) for x in (-12, -9)))
    assert np.array_equal(view.shown.signal[3:], before.signal[:-3])
    assert view.shown.maps[:, 3:] == pytest.approx(before.maps[:, :-3]) and before.maps.any()
    assert user.lab.focus.drawing == tuple(view.shown.signal)
    user.view("significance")
    assert user.lab.focus.drawing is None


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "iris", "task": "encode", "hidden": "6", "initial_range": 0},
        {"data": "digits", "task": "encode", "images": 40, "hidden": "3"},
        {"data": "sines", "points": 30, "window": 1, "validation": 0},
        {"data": "sunspots", "loops": "self"},
    ],
)
def test_odd_networks_are_drawn_and_stepped_without_a_fault(lab_window, settings):
    user = lab_window(trained(Lab.start(**settings), 1), size=(1024, 768))
    keys = [v.key for v in (*reduction.VIEWS, *series.VIEWS) if v.applies(user.snapshot)]
    assert keys
    for key in keys:
        view = user.view(key)
        user.press("Right")
        surface = getattr(view.plot, "viewport", lambda plot=view.plot: plot)()
        centre = QPointF(surface.rect().center())
        user.drag(surface, centre, centre + QPointF(15, 5))
        assert view.frame is user.lab.frame and not view.grab().isNull()
    assert not [message for message in user.messages if message.alert]


def test_the_graph_draws_rebuilt_digits_as_an_image_and_keeps_captions_clear(lab_window):
    user = lab_window("autoassociator:digits", size=(1024, 768))
    layout = user.view("network").picture.layout
    assert np.array_equal(layout.packs[-1].cells, layout.structure.layer(4).reshape(16, 16))
    captions = [QRectF(at.x() - 21, at.y(), 42, 28) for at in layout.caption_places]
    boxes = captions + [grid.rect for grid in layout.packs + layout.matrices]
    assert len(captions) == 4
    assert all(sum(caption.intersects(box) for box in boxes) == 1 for caption in captions)
