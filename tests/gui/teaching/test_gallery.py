from itertools import combinations

from PySide6.QtWidgets import QLabel

from simulator.experiment.lessons.library import all_lessons
from simulator.gui.gallery.dialog import Gallery, found
from tests.gui.teaching.helpers import return_to_window, showing, write


def words_in(gallery):
    return {label.text() for label in gallery.findChildren(QLabel) if label.isVisible()}


def test_browsing_searching_and_choosing(lab_window):
    user = lab_window("pruning", size=(1024, 768))
    user.click("Lessons")
    gallery = showing(user, Gallery)
    assert [tile.lesson for tile in gallery.shown] == list(all_lessons())
    assert {lesson.topic for lesson in all_lessons()} <= words_in(gallery)
    boxes = [tile.geometry() for tile in gallery.shown]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert max(box.right() for box in boxes) < gallery.scroller.viewport().width()

    write(user, "no such thing as zebras")
    assert "No lesson mentions that. Try fewer words." in words_in(gallery)
    user.press("Return", "Ctrl+A")
    write(user, "XOR")
    assert [tile.lesson.id for tile in gallery.tiles.values() if tile.isVisible()] == [
        "boolean",
        "xor",
    ]
    user.press("Down", "Right", "Return")
    return_to_window(user)
    assert user.snapshot.place.lesson.id == "boolean" and not user.lab.focus.saliency

    user.press("Ctrl+L")
    user.click(showing(user, Gallery).tiles["softmax"])
    assert user.snapshot.place.lesson.id == "softmax"


def test_a_title_ranks_above_a_mention_and_words_come_in_any_order():
    assert found("backpropagation")[0].id == "backprop" and len(found("backpropagation")) > 1
    assert [lesson.id for lesson in found("surgeon BRAIN")] == ["pruning"]
