import numpy as np
import pytest
from PySide6.QtCore import QPointF

from simulator.engine import measures
from simulator.gui.views import VIEWS

SMALL = {
    "data": "running-parity",
    "hidden": 3,
    "loops": "self,hidden,output",
    "length": 5,
    "points": 40,
}


def select_a_recurrent_link(user):
    view = user.view("unfolding")
    structure = user.moment.structure
    path = next(path for link, path in reversed(view._paths) if structure.delayed[link])
    user.click(view, QPointF(path.pointAtPercent(0.5)))
    return structure.find(user.lab.focus.selected)


def test_one_control_unfolds_the_graph_and_folds_it_again(lab_window):
    user = lab_window(**SMALL)
    view = user.view("unfolding")
    for openness in (1, 0):
        user.click("Unfold")
        view.animation.setCurrentTime(view.animation.duration())
        view.grab()
        starts = {
            path.pointAtPercent(0).x() for link, path in view._paths if link == view._paths[0][0]
        }
        assert view.openness == openness and (len(starts) > 1) == openness


def test_stepping_goes_forward_through_the_copies_then_back_and_sums_them(lab_window):
    user = lab_window(**SMALL)
    view, visited = user.view("unfolding"), []
    while not (user.snapshot.cursor and user.snapshot.cursor.is_applied):
        user.press("Right")
        visited.append(view.unfolded.now)
    steps = len(user.snapshot.cursor.trace.rows)
    assert visited == [*range(steps), *reversed(range(steps))]
    view.animation.setCurrentTime(view.animation.duration())
    view.grab()
    link, trace = select_a_recurrent_link(user), user.snapshot.cursor.trace
    entry = user.moment.structure.entries[link]
    expected = steps * measures.finite_difference(trace.before.network, trace.batch, entry, 1e-6)
    assert sum(step.gradient[entry] for step in view.unfolded.steps) == pytest.approx(
        expected, abs=1e-8
    )
    assert view.unfolded.total == pytest.approx(expected, abs=1e-8)


def test_a_typed_sequence_gets_the_networks_response(lab_window):
    user = lab_window("recurrent")
    user.run_to_pause()
    view = user.view("sequence")
    user.click(view.typed)
    user.type("1101 0001")
    assert (view.strips.reading.outputs[0] > 0.5).tolist() == [1, 0, 0, 1, 1, 1, 1, 0]
    assert view.strips.reading.hidden.shape == (16, 8)
    user.click(view.typed)
    user.type("2")
    assert view.problem.text() == "'2' is not one of the symbols 0 1."


def test_the_gradient_by_lag_is_that_of_the_last_error(lab_window):
    user = lab_window(**SMALL | {"loops": "self", "hidden": 1, "points": 4, "validation": 0.75})
    network, (inputs, targets) = user.moment.network, user.moment.examples()
    *_, loop, _, out_weight = network.weights
    hidden, output = measures.respond(network, inputs, np.array([3, 4])).out
    factors = np.append((output[-1] - targets[-1, 0]) * out_weight, [loop] * (len(inputs) - 1))
    assert np.allclose(
        user.view("lag").sizes, np.abs(np.cumprod(factors * (1 - hidden[::-1] ** 2)))
    )


def test_pruning_rewinding_and_every_view_work_on_a_recurrent_network(lab_window, tmp_path):
    user = lab_window(**SMALL, stop_epoch=6, momentum=0.5, unfold=2)
    user.press("T")
    user.choose("Saliency", "Optimal Brain Surgeon")
    user.press("X", "U")
    user.run_to_pause()
    end = user.moment
    assert end.structure.pruned.sum() == 1 and end.structure.hidden == (4,)
    user.press("Shift+Left", "Shift+Left", "Left")
    for key, view in VIEWS.items():
        if view.applies(user.snapshot):
            user.view(key)
    user.window.files.save_to(tmp_path / "loops.plab")
    user.settle()
    user.window.files.open(tmp_path / "loops.plab")
    user.settle()
    user.run_to_pause()
    assert np.array_equal(user.moment.network.weights, end.network.weights)
    assert "data" not in [key for key, view in VIEWS.items() if view.applies(user.snapshot)]


def test_a_forecast_with_loops_carries_its_state_into_the_free_run(lab_window):
    user = lab_window(data="sunspots", window=2, hidden=3, loops="self,hidden", stop_epoch=5)
    user.run_to_pause()
    moment, view = user.moment, user.view("forecast")
    seen, (rows, inputs, _) = view.shown, moment.data.parts[-1]
    scored = seen.axis.to_own(measures.respond(moment.network, inputs).out[0])
    assert seen.one_step[-len(rows) :] == pytest.approx(scored)

    points = moment.data.points[rows[:1]]
    for _ in range(6):  # the whole sequence again for each step
        answers = measures.respond(moment.network, moment.data.inputs_for(points)).out[0]
        points = np.vstack([points, [points[-1, 1], answers[-1]]])
    assert seen.free[:6] == pytest.approx(seen.axis.to_own(answers))
    for key, kind in VIEWS.items():
        if kind.applies(user.snapshot):
            user.view(key)
