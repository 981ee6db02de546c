import pytest

from simulator.experiment.experiment import Experiment
from simulator.experiment.lessons.catalogue import lesson_files
from simulator.experiment.lessons.library import all_lessons, find_lesson
from simulator.experiment.snapshot import Place
from simulator.experiment.sources import Source

each_lesson = pytest.mark.parametrize("lesson", all_lessons(), ids=lambda lesson: lesson.id)


def test_files_are_named_for_their_lessons_and_have_one_order():
    assert all(find_lesson(name).id == name for name in lesson_files())
    assert len({lesson.order for lesson in all_lessons()}) == len(lesson_files())


@each_lesson
def test_each_step_has_a_text_and_something_to_try(lesson):
    assert lesson.sources
    assert len(lesson.steps) >= 2
    for step in lesson.steps:
        assert step.attempt
        assert step.text.count("$") % 2 == step.text.count("**") % 2 == 0


@each_lesson
def test_each_step_opens_and_its_weights_fit(lesson):
    experiment = Experiment(Source(lesson=lesson.id).open(guided=True).snapshot)
    for number, step in enumerate(lesson.steps):
        place = Place(lesson, step.variant or experiment.snapshot.place.variant, number)
        list(experiment.go_to(place))
        snapshot, scene = experiment.snapshot, place.scene
        assert (snapshot.comparison is None) == (scene.compare is None)
        if scene.weights:
            assert snapshot.moment.structure.initial.tolist() == scene.weights
