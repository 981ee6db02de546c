"""What a step needs is in sight in the smallest window."""

import pytest
from PySide6.QtCore import QPoint

from simulator.gui.typeset import formula

SMALLEST = (1024, 728)


def is_in_sight(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_a_setting_named_in_the_exercise_is_unfolded_marked_and_in_sight(lab_window):
    user = lab_window("batch-online", size=SMALLEST)
    fields = user.window.stage.sidebar.fields
    for named in ("rate", "batch", "sum_gradients"):
        user.until(lambda named=named: is_in_sight(fields[named].row))
        assert [key for key, field in fields.items() if field.title.styleSheet()] == [named]
        user.press("PgDown")


def test_the_activation_can_be_chosen_where_the_graph_has_no_room_for_it(lab_window):
    user = lab_window("deep", size=SMALLEST)
    user.press("PgDown", "PgDown")
    user.choose("Hidden activation", "ReLU")
    assert user.moment.structure.activations == ("relu",) * 5 + ("sigmoid",)


@pytest.mark.parametrize("lesson", ["xor", "backprop"])
def test_beside_the_detail_card_the_title_and_the_text_are_whole(lab_window, lesson):
    user = lab_window(lesson, size=SMALLEST)
    panel = user.window.stage.lesson
    for _ in user.snapshot.place.lesson.steps:
        heading = panel.heading
        assert heading.fontMetrics().horizontalAdvance(heading.text) <= heading.width()
        assert panel.text.verticalScrollBar().maximum() == 0, heading.text
        user.press("PgDown")


def test_an_exercise_by_hand_has_no_plots_until_one_is_asked_for(lab_window):
    user = lab_window("backprop", size=SMALLEST)
    stage = user.window.stage
    assert stage.view_keys() == ["network", "weight-table"]
    above = stage.lesson.mapTo(stage, QPoint()).y()
    user.view("errors")
    assert stage.view_keys() == ["network", "data", "errors", "weight-table"]
    assert stage.lesson.isVisible() and stage.lesson.mapTo(stage, QPoint()).y() > above


def test_the_log_ends_on_the_latest_update(lab_window):
    user = lab_window("posterior", size=SMALLEST)
    user.press("PgDown", "PgDown")
    log = user.view("log").sheet
    last = log.visualRect(log.cells.index(log.cells.rows - 1, 0))
    assert log.cells.rows == 100 and log.viewport().rect().contains(last)


def test_without_a_lesson_the_window_is_named_after_its_data(lab_window):
    user = lab_window(data="moons")
    assert user.window.windowTitle() == f"{user.moment.data.name}[*] – Perceptron Lab"


def test_a_sign_is_set_closer_than_a_difference(qapp):
    def width(tex):
        return formula(tex, 20, "#000000").width

    assert width("a = -b") - width("a = b") < 0.8 * (width("a = b - b") - width("a = b b"))
