import numpy as np
import pytest

from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.tuning import procedures, readings
from simulator.gui import theme

SPIRALS = {"data": "spirals", "points": 194, "noise": 0, "validation": 0}


@pytest.fixture
def trained(lab_window):
    user = lab_window(data="moons", points=100, hidden=4, stop_epoch=100, rate=0.05)
    user.run_to_pause()
    user.press("T")
    user.settle()
    return user


def to_decision(user):
    user.press("0", "G")
    user.until(lambda: user.lab.is_settled)


def test_the_least_salient_weight_goes_first_and_can_be_restored(trained):
    whole = trained.moment.network.weights
    trained.choose("Saliency", "Magnitude")
    assert np.array_equal(
        trained.view("network").picture.saliency.ranks.argsort(), np.abs(whole).argsort()
    )
    trained.click("A weight")
    assert np.flatnonzero(trained.moment.structure.pruned).tolist() == [np.abs(whole).argmin()]
    trained.click("A unit")
    assert trained.moment.structure.hidden == (3,)
    trained.click("Restore")
    assert np.array_equal(trained.moment.network.weights, whole)


def test_pointing_at_a_link_previews_what_pruning_it_gives(trained):
    trained.choose("Saliency", "Optimal Brain Surgeon")
    graph = trained.view("network")
    trained.click(graph, trained.on_link(14))
    trained.point(graph, trained.on_link(14))
    promised, boundary = graph.callout[-2], trained.view("data").scene.before
    trained.press("Del")
    assert f"→ {trained.moment.score(0).error:.3g}," in promised
    assert np.array_equal(trained.view("data").scene.field.line, boundary, equal_nan=True)


def test_the_slider_prunes_and_restores_and_the_plot_follows(trained):
    page, whole = trained.view("tuning").pruning, trained.moment.network.weights
    page.slider.setFocus()
    trained.press("PgDown" if not page.slider.invertedControls() else "PgUp")
    left = trained.moment.structure.weight_count
    assert left <= 7 and page.count.text == f"{left} left"
    assert (page.curve.weights[-1], page.curve.train_error[-1]) == (
        left,
        trained.moment.score(0).error,
    )
    trained.press("End")
    assert np.array_equal(trained.moment.network.weights, whole)


def test_prune_and_retrain_runs_to_its_end(trained):
    trained.press("0")
    trained.click("Prune and retrain")
    trained.until(lambda: "Pruned to" in trained.window.timeline.status.text)
    assert trained.moment.structure.weight_count < 17


def test_a_hessian_that_cannot_fit_is_refused_naming_another_way(lab_window):
    user = lab_window(data="moons", points=20, hidden="320,320")
    user.press("T")
    user.choose("Saliency", "Optimal Brain Surgeon")
    user.click("A weight")
    assert "Optimal Brain Damage" in user.window.banner.text.text()
    assert not user.moment.structure.pruned.any()


def test_node_creation_goes_one_decision_at_a_time_and_each_can_be_undone(lab_window):
    user = lab_window(data="parity", bits=4, stop_epoch="never")
    user.press("T")
    user.click("Grow")
    user.choose("Grow", "Dynamic node creation")
    to_decision(user)
    assert user.moment.structure.hidden == (2,) and len(user.snapshot.run.timeline.marks) == 1
    user.press("Ctrl+Z")
    assert user.moment.structure.hidden == (1,)
    trigger, (epochs, heights) = readings.trigger(user.moment), user.view("errors").curves.trigger
    assert epochs[1] - epochs[0] == trigger.window and user.moment.score(0).error > heights[1]


def test_candidates_race_and_the_winner_is_installed_frozen(lab_window):
    user = lab_window(**SPIRALS, grow="cascade")
    page = user.view("tuning").growing
    to_decision(user)
    user.press("Right", "Right")
    assert page.race.scores.shape == (3, 16) and "Leader" in page.legend.keys[1].text
    to_decision(user)
    structure = user.moment.structure
    assert structure.frozen[structure.entries[structure.incoming(3)]].all()
    assert user.view("network").picture.layout.is_ladder


def test_twenty_cascade_units_stay_apart_on_a_small_screen(lab_window):
    run = Run.start(**SPIRALS, grow="simple", tuning_patience=50, phase_epochs=1)
    while len(run.moment.structure.hidden) < 20:
        run.advance(1)
    user = lab_window(Snapshot(run), size=(1024, 768))
    layout = user.view("network").picture.layout
    assert len(layout.structure.hidden) == 20 and layout.sizes[3:].min() >= 15
    assert all(layout.link_at(*at) == link for link, at in enumerate(layout.line_controls[:, 0]))


def test_saliency_stays_on_the_graph_from_one_step_of_the_lesson_to_the_next(lab_window):
    user = lab_window("pruning")
    assert user.lab.focus.saliency
    user.press("PgDown")
    user.settle()
    assert user.snapshot.place.step == 1 and user.lab.focus.saliency


def test_the_end_of_growing_shows_the_error_that_each_size_reached(lab_window):
    user = lab_window(**SPIRALS, grow="simple", max_units=3, tuning_patience=50)
    run, expected = Run.start(**SPIRALS, grow="simple", max_units=3, tuning_patience=50), {}
    while procedures.is_active(run.moment):
        run.advance(1)
        expected[len(run.moment.structure.hidden)] = run.moment.score(0).error
    page = user.view("tuning").growing
    user.run_to_pause()
    sizes, errors = page._head.getData()
    assert sizes.tolist() == [0, 1, 2, 3] and errors == pytest.approx(list(expected.values()))


def test_the_pruning_lesson_keeps_its_links_as_lines_on_a_small_screen(lab_window):
    user = lab_window("pruning", size=(1024, 768))
    assert len(user.view("network").picture.layout.lines) == 58


def test_a_matrix_is_coloured_by_saliency_too(lab_window):
    user = lab_window(data="monks-1", hidden=30)
    user.press("T")
    cells = user.view("network").picture.layout.matrices[0].cells
    sizes = np.abs(user.moment.network.weights[user.moment.structure.entries[cells]])
    user.choose("Saliency", "Magnitude")
    image, _ = user.view("network").picture.responses.matrices[0]
    row, column = np.unravel_index(sizes.argmin(), sizes.shape)
    assert image.pixelColor(int(column), int(row)).name() == theme.colours.warning
