import numpy as np

from simulator.experiment.lessons.handout import first_place
from simulator.experiment.lessons.library import all_lessons
from simulator.gui import theme
from simulator.gui.gallery.tile import thumbnail_path


def check_step(user, lesson, number):
    step, panel, where = lesson.steps[number], user.window.stage.lesson, (lesson.id, number + 1)
    place, shown = user.snapshot.place, panel.text.toPlainText()
    assert (place.lesson, place.step, panel.heading.text) == (lesson, number, step.title)
    assert "Try:" in shown and not set("$*\\") & set(shown), where  # all of it is typeset
    assert set(place.scene.views or ()) <= set(user.window.stage.view_keys()), where
    assert user.lab.focus.saliency == (lesson.id == "pruning"), where
    assert user.window.size().toTuple() == (1024, 768), where
    assert not [message.text for message in user.messages if message.alert], where


def test_every_step_opens_with_its_views_and_its_words(lab_window):
    user = lab_window(size=(1024, 768))
    for lesson in all_lessons():
        assert user.snapshot.place[::2] == first_place(lesson)[::2]
        for number in range(len(lesson.steps)):
            user.settle()
            check_step(user, lesson, number)
            user.lab.play(False)
            user.press("Right", "PgDown")
        user.press("Ctrl+PgDown")


def test_going_back_restores_the_step(lab_window):
    user = lab_window("xor")
    weights, views = user.moment.network.weights, user.window.stage.view_keys()
    user.press("Shift+Right", "PgDown")
    assert user.moment.update == 1  # the next step has the same scene, so the run carries on
    user.press("U", "V", "D", "PgUp")
    assert np.array_equal(user.moment.network.weights, weights)
    assert user.window.stage.view_keys() == views and user.lab.focus.show_values
    user.press("Ctrl+Z")
    assert user.moment.structure.sizes[1] == 3


def test_every_lesson_has_its_pictures():
    wanted = (thumbnail_path(n.id, p) for n in all_lessons() for p in (theme.LIGHT, theme.DARK))
    assert [path.name for path in wanted if not path.exists()] == []
