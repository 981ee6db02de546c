import numpy as np
import pytest
from PySide6.QtCore import QPointF

from simulator.engine.method import RULES
from simulator.experiment.run import Run

MOONS = {"data": "moons", "points": 40, "hidden": 3}


def drag_timeline(user, share):
    scrubber = user.window.timeline.scrubber
    y, span = scrubber.height() / 2, scrubber.width() - 14
    user.drag(
        scrubber, QPointF(7 + span, y), QPointF(7 + span * 0.9, y), QPointF(7 + span * share, y)
    )


@pytest.mark.parametrize("rule", RULES)
def test_rewind_and_replay_and_save_and_resume_equal_the_straight_run(lab_window, tmp_path, rule):
    settings = MOONS | {"rule": rule, "momentum": 0.9}
    user = lab_window(**settings, stop_epoch=40, rate=RULES[rule].rate)
    user.run_to_pause()
    end = user.moment.network.weights
    drag_timeline(user, 0.37)
    alone = Run.start(**settings, rate=RULES[rule].rate)
    alone.train(updates=user.moment.update)
    assert 0.3 < user.moment.epochs / 40 < 0.44
    for key in ("network", "data", "errors"):
        assert np.array_equal(
            user.view(key).frame.moment.network.weights, alone.moment.network.weights
        )
    user.window.files.save_to(tmp_path / "half.plab")
    user.run_to_pause()
    assert np.array_equal(user.moment.network.weights, end)

    other = lab_window()
    other.window.files.open(tmp_path / "half.plab")
    other.settle()
    other.set("stop_epoch", "50")
    other.run_to_pause()
    alone.train(50 - alone.moment.clock.epoch)
    assert np.array_equal(other.moment.network.weights, alone.moment.network.weights)


def test_a_change_in_the_past_leaves_a_ghost_and_can_be_undone(lab_window):
    user = lab_window(**MOONS, stop_epoch=40)
    user.run_to_pause()
    first = user.snapshot.run.timeline
    drag_timeline(user, 0.5)
    user.set("rate", "0.2")
    user.run_to_pause()
    second, curves = user.moment, user.view("errors").curves
    assert np.array_equal(curves.ghosts[0][1], first.history[:, 2])
    assert np.array_equal(curves.present[0][1][:19], first.history[:19, 2])
    assert curves.present[0][1][-1] != first.history[-1, 2]
    user.press("Ctrl+Z", "End")
    assert user.moment is first.head and not user.snapshot.ghosts
    user.press("Ctrl+Shift+Z")
    assert user.moment is second


def test_one_click_returns_to_the_validation_minimum(lab_window):
    user = lab_window(
        data="sine",
        points=30,
        noise=0.4,
        validation=0.6,
        hidden=20,
        rule="adam",
        rate=0.03,
        batch="all",
        stop_epoch=3000,
    )
    user.run_to_pause()
    errors, view = user.snapshot.run.timeline.history[:, 4], user.view("errors")
    user.click(view.plot.viewport(), user.on_plot(view.plot, errors.argmin(), errors.min()))
    assert user.moment.clock.epoch == errors.argmin() < 3000
    assert user.moment.score(1).error == errors.min()


@pytest.mark.parametrize(
    "key, text, says", [("stop_epoch", "7", "Epoch 7"), ("stop_error", "0.2", "below 0.2")]
)
def test_pause_conditions_are_set_in_the_sidebar(lab_window, key, text, says):
    user = lab_window(**MOONS, stop_epoch="never")
    user.set(key, text)
    user.run_to_pause()
    assert says in user.window.timeline.status.text


def test_long_work_shows_progress_and_cancel_leaves_all_as_it_was(lab_window):
    user = lab_window(**MOONS)
    before = user.snapshot

    def endless(experiment):
        while True:
            yield 0.25

    user.lab.send(endless, label="Rewinding")
    user.until(user.window.timeline.cancel.isVisible)
    assert user.window.timeline.status.text == "Rewinding: 25.0%"
    user.click("Cancel")
    assert user.snapshot is before and not user.window.timeline.cancel.isVisible()
