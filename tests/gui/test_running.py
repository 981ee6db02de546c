import numpy as np
import pytest

from simulator.experiment.run import Run
from simulator.gui.views import VIEWS

FREE = {"data": "circles", "hidden": "3,2", "stop_epoch": "never"}


def test_space_trains_and_pauses_with_every_view_on_the_same_moment(lab_window):
    user = lab_window()
    user.press("Space")
    user.until(lambda: user.moment.update > 20)
    assert user.find("Pause")
    user.press("Space")
    shown = {user.view(key).frame.moment for key in ("network", "data", "errors")}
    assert shown == {user.lab.worker.status.snapshot.moment}
    assert user.window.transport.clock.text == f"update {user.moment.update:,}"


def test_the_window_trains_exactly_as_the_run_does_alone(lab_window):
    user = lab_window(data="moons", hidden="8,8", momentum=0.5, stop_epoch=300)
    user.run_to_pause()
    alone = Run.start(data="moons", hidden="8,8", momentum=0.5)
    alone.train(300)
    assert np.array_equal(user.moment.network.weights, alone.moment.network.weights)
    assert user.window.timeline.status.text == "Epoch 300 is reached."


def test_reset_repeats_and_new_weights_does_not(lab_window):
    user = lab_window(**FREE | {"stop_epoch": 2})
    user.run_to_pause()
    first = user.moment.network.weights
    user.click("Reset")
    assert user.moment.update == 0
    user.run_to_pause()
    assert np.array_equal(user.moment.network.weights, first)
    user.click("New weights")
    user.run_to_pause()
    assert not np.allclose(user.moment.network.weights, first)


def test_ten_examples_in_batches_of_four_make_three_updates(lab_window):
    user = lab_window(**FREE, points=10, validation=0, batch=4)
    user.press("Shift+Right")
    assert user.window.transport.epoch.text == "Epoch 1"
    assert user.window.transport.clock.text == "update 3"
    assert user.window.timeline.status.text.startswith("10 examples seen")


def test_the_speed_control_runs_from_one_update_a_second_to_flat_out(lab_window):
    user = lab_window()
    user.window.transport.speed.setFocus()
    user.press("Home")
    user.until(lambda: user.window.transport.pace.text == "Speed: 1 update/s")
    user.press("End")
    user.until(lambda: user.window.transport.pace.text == "Speed: flat out")


def test_at_the_slowest_pace_each_update_is_shown_on_the_graph(lab_window):
    user = lab_window()
    user.lab.worker.set_pace(1)
    user.lab.play(True)
    user.until(lambda: user.snapshot.cursor)
    assert user.snapshot.cursor.is_applied


@pytest.mark.parametrize("key, text", [("rate", "0,1"), ("momentum", "0.9"), ("decay", "0.001")])
def test_a_change_of_rule_keeps_weights_and_epoch_and_is_marked(lab_window, key, text):
    user = lab_window(**FREE | {"stop_epoch": 100})
    user.run_to_pause()
    before, curve = user.moment, user.view("errors")
    user.set(key, text)
    assert getattr(user.moment.settings, key) == float(text.replace(",", "."))
    assert user.moment.clock == before.clock
    assert np.array_equal(user.moment.network.weights, before.network.weights)
    user.point(curve.plot.viewport(), user.on_plot(curve.plot, 100, curve.curves.box.top / 2))
    assert curve.plot.callout[-1].endswith(text.replace(",", "."))


def test_decay_too_strong_is_refused_beside_its_field(lab_window):
    user = lab_window(**FREE, rate=1)
    user.set("decay", "2")
    field = user.window.stage.sidebar.fields["decay"]
    assert field.problem.isVisible() and "past zero" in field.problem.text()
    assert user.moment.settings.decay == 0 and field.editor.widget.currentText() == "0"


def test_divergence_pauses_says_why_and_carries_on_at_a_lower_rate(lab_window):
    user = lab_window(data="line", hidden=0, rate=2, stop_epoch=5)
    user.run_to_pause()
    assert "diverged" in user.window.banner.text.text()
    assert np.isfinite(user.moment.log_row[:3]).all()
    user.click("A tenth of the rate")
    user.run_to_pause()
    assert user.moment.clock.epoch == 5 and user.moment.score(0).error < 0.05
    assert user.view("errors").curves.box.top < 10 * user.snapshot.run.timeline.history[0, 2]


def test_looking_at_every_view_changes_nothing(lab_window):
    user = lab_window(**FREE | {"stop_epoch": 3})
    user.run_to_pause()
    before = user.snapshot
    weights, history = before.moment.network.weights.copy(), before.run.timeline.history.copy()
    for _ in range(2):
        for key, view in VIEWS.items():
            if view.applies(before):
                user.view(key)
    assert user.snapshot is before
    assert np.array_equal(before.moment.network.weights, weights)
    assert np.array_equal(before.run.timeline.history, history)


def test_hovering_the_curve_gives_the_exact_errors(lab_window):
    user = lab_window(**FREE | {"stop_epoch": 10})
    user.run_to_pause()
    curve, row = user.view("errors"), user.snapshot.run.timeline.history[4]
    for _ in range(2):
        box = curve.curves.box
        user.point(curve.plot.viewport(), user.on_plot(curve.plot, 4, (box.top + box.bottom) / 2))
        heading, training, validation = curve.plot.callout
        assert heading == "Epoch 4"
        assert float(training.split()[1]) == pytest.approx(row[2], rel=1e-8)
        assert float(validation.split()[1]) == pytest.approx(row[4], rel=1e-8)
        user.click("Log")


def test_the_log_scale_plots_logarithms(lab_window):
    user = lab_window(**FREE | {"stop_epoch": 10})
    user.run_to_pause()
    user.click("Log")
    heights = user.view("errors").curves.present[0][1]
    assert np.allclose(10 ** heights[:11], user.snapshot.run.timeline.history[:, 2])


def test_a_change_of_theme_keeps_the_run_and_the_views(lab_window):
    user = lab_window(**FREE)
    user.view("weight-table")
    user.press("Space")
    light = user.window.grab().toImage().pixelColor(3, 300).lightness()
    user.window.menus.actions["theme-dark"].trigger()
    user.settle()
    assert user.window.grab().toImage().pixelColor(3, 300).lightness() < 60 < light
    assert user.lab.frame.status.running
    user.press("Space")
    assert "weight-table" in [card.view.key for card in user.window.stage.cards.values()]
