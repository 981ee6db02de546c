import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSpinBox

from simulator.data.dataset import TRAIN, VALIDATION
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.gui.panels.study_dialog import StudyDialog
from simulator.gui.views.base import Slot

SINE = {"data": "sine", "hidden": "6", "points": 60, "batch": "all", "rate": 0.1}
COUNTS = ("Epochs", "Runs", "Runs_of_each")


@pytest.fixture
def user(lab_window):
    return lab_window(Snapshot(Run.start(**SINE)), size=(1024, 768))


def ask(user, action):
    user.window.menus.actions[action].trigger()
    (dialog,) = (d for d in user.window.findChildren(StudyDialog) if d.isVisible())
    assert not dialog.isModal()
    return dialog


def fill(user, **fields):
    for name, text in fields.items():
        field = user.find(name.replace("_", " "), QSpinBox if name in COUNTS else QLineEdit)
        user.qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        user.qtbot.keyClicks(field, str(text))


def start(user):
    user.click("Start")
    user.until(lambda: user.snapshot.comparison and user.snapshot.comparison.is_finished)
    user.settle()
    view = user.window.stage.cards[Slot.CURVE].view
    assert view.key == "compare"
    assert not [d for d in user.window.findChildren(StudyDialog) if d.isVisible()]
    return view


def alone(epochs, **settings):
    run = Run.start(**SINE | {"stop_epoch": epochs} | settings)
    run.train()
    return run


def keys(view):
    return [key.text for key in view.legend.shown]


def test_a_race_says_how_each_rule_ended_and_a_click_opens_its_run(user):
    ask(user, "race")
    user.click("Adaptive")
    fill(user, Error_to_reach=0.02, Epochs=5000)
    view = start(user)
    runs = {
        "Plain": alone(5000, stop_error=0.02),
        "Momentum": alone(5000, stop_error=0.02, momentum=0.9),
        "Newton": alone(5000, stop_error=0.02, rule="newton"),
    }
    assert keys(view) == [f"{n}: {run.moment.clock.epoch:,} epochs" for n, run in runs.items()]
    assert len({stroke.key.shape for stroke in view.shown.strokes}) == 3

    assert view.plot.across.logMode
    momentum = runs["Momentum"]
    end = np.log10([momentum.moment.epochs, momentum.moment.score(TRAIN).error])
    place = user.on_plot(view.plot, *end)
    user.point(view.plot.viewport(), place)
    name, training, *_ = view.plot.callout
    epoch = int(training.split()[-1])
    assert name == "Momentum"
    assert training.split()[1] == f"{momentum.timeline.history[epoch, 2]:.6g}"
    user.click(view.plot.viewport(), place)
    assert np.array_equal(
        user.view("network").frame.moment.network.weights, momentum.moment.network.weights
    )

    user.lab.seek(2)
    user.settle()
    assert [stroke.line[0][-1] for stroke in view.shown.strokes] == [np.log10(2)] * 3
    user.window.menus.actions["end-comparison"].trigger()
    user.settle()
    assert user.snapshot.comparison is None and not view.isVisible()


def test_many_seeds_show_the_median_and_the_middle_half(user):
    ask(user, "seeds")
    fill(user, Runs=7, Epochs=40)
    view = start(user)
    user.click("Log")
    user.click("Validation")
    errors = [alone(40, draw=draw).moment.score(VALIDATION).error for draw in range(7)]
    ((key, line, _, band),) = view.shown.strokes
    assert (line[0][-1], line[1][-1]) == pytest.approx((40, np.median(errors)))
    assert band[1][band[0] == 40] == pytest.approx(np.percentile(errors, [25, 75]))
    assert key.text == f"Present settings: median {np.median(errors):.3g}"
    user.window.menus.actions["previous-run"].trigger()
    user.settle()
    assert user.moment.settings.draw == 6 and view.note.text().endswith("Open: run 7.")


def test_runs_that_miss_the_goal_count_as_the_slowest(user):
    ask(user, "seeds")
    fill(user, Runs=9, Epochs=5000, Error_to_reach=0.03)
    epochs = np.sort([alone(5000, stop_error=0.03, draw=d).moment.clock.epoch for d in range(9)])
    fill(user, Epochs=epochs[6])
    reached = (epochs <= epochs[6]).sum()
    verdict = f"{reached} of 9 reach the goal, median {epochs[4]:,} epochs"
    assert keys(start(user)) == [f"Present settings: {verdict}"]


def test_a_sweep_plots_each_run_and_the_means_and_a_click_opens_that_network(user):
    ask(user, "sweep")
    fill(user, Values="1-2 5", Epochs=200, Runs_of_each=2)
    view = start(user)
    runs = [[alone(200, hidden=size, draw=draw).moment for draw in (0, 1)] for size in (1, 2, 5)]
    for stroke, part in zip(view.shown.strokes, (TRAIN, VALIDATION), strict=True):
        errors = np.array([[moment.score(part).error for moment in pair] for pair in runs])
        assert stroke.line[0].tolist() == [1, 2, 5]
        assert 10 ** stroke.line[1] == pytest.approx(errors.mean(axis=1))
        assert 10 ** stroke.dots[1] == pytest.approx(errors.ravel())
    assert keys(view)[-1] == f"Lowest at {(1, 2, 5)[errors.mean(axis=1).argmin()]}"
    user.click(view.plot.viewport(), user.on_plot(view.plot, 5, np.log10(errors[2, 1])))
    assert np.array_equal(user.moment.network.weights, runs[2][1].network.weights)


def test_diverged_runs_are_marked_and_left_out_of_a_sweeps_means(user):
    ask(user, "sweep")
    user.choose("Setting", "Learning rate η")
    fill(user, Values="0.01 0.1 100", Epochs=50, Runs_of_each=2)
    view = start(user)
    assert keys(view)[-1] == "2 diverged, not in the means"
    assert view.shown.ticks == [(0, "0.01"), (1, "0.1"), (2, "100")]
    assert view.shown.strokes[0].line[0].tolist() == [0, 1] and view.shown.box.top < 1


def test_every_variant_of_a_crowded_race_is_named(user):
    ask(user, "race")
    user.choose("Compare", "Hidden units")
    fill(user, Values="1 2 3 4 5 6 7 8,8", Epochs=2)
    assert [text.split(":")[0] for text in keys(start(user))] == [
        f"Hidden {size}" for size in (*range(1, 8), "8,8")
    ]


def test_a_refused_study_keeps_the_dialog_and_the_work(user):
    dialog, before = ask(user, "sweep"), user.snapshot
    for values, reason in (("1 two", "'two' is not a number"), ("1.5 2", "whole numbers")):
        fill(user, Values=values)
        user.click("Start")
        assert dialog.isVisible() and reason in dialog.problem.text()
        assert user.snapshot is before and not user.lab.is_playing
        assert not user.window.banner.isVisible()


def test_a_crowded_legend_leaves_the_plot_most_of_a_small_card(user):
    user.window.resize(1024, 768)
    ask(user, "race")
    user.choose("Compare", "Hidden units")
    fill(user, Values="1 2 3 4 5 6 7 8 9 10 11 12", Epochs=2, Runs_of_each=2)
    view = start(user)
    assert view.plot.height() > max(view.height() / 2, 170)
    assert len(keys(view)) == 12 and "Hidden 12: median" in view.legend.toolTip()
