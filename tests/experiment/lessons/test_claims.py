import math

import msgspec
import pytest

from simulator.data.dataset import VALIDATION
from simulator.errors import InputError
from simulator.experiment.lessons import claims
from simulator.experiment.lessons.claims import Verdict
from simulator.experiment.lessons.library import all_lessons
from simulator.experiment.lessons.model import Claim, Lesson
from simulator.experiment.run import Run

CLAIM = Claim(text="", measure="validation-error", at_least=1, at_most=2)
SETTINGS = {"data": "moons", "hidden": [2], "stop_epoch": 3}


def lesson_with(*made: Claim) -> Lesson:
    return Lesson(id="a", title="", topic="", summary="", settings=SETTINGS, claims=list(made))


@pytest.mark.parametrize(
    ("own", "misses", "holds"),
    [(1, [], True), (2, [0, 3], True), (1, [0, 3, math.nan], False), (0, [], False)],
)
def test_a_claim_needs_its_own_seed_and_18_of_20(own, misses, holds):
    others = (*misses, *[1.5] * (20 - len(misses)))
    assert Verdict(CLAIM, own, others).holds is holds


def test_a_claim_about_the_mean_allows_any_number_of_misses():
    claim = msgspec.structs.replace(CLAIM, over="mean")
    assert Verdict(claim, 1, (0, 3) * 10).holds
    assert not Verdict(claim, 1, (1.5,) * 19 + (100,)).holds


def test_each_seed_is_a_real_run_with_the_claims_settings():
    changed = msgspec.structs.replace(CLAIM, settings={"rate": 0.5})
    verdicts = claims.check(lesson_with(CLAIM, changed), other_seeds=2)
    for verdict, rate in zip(verdicts, (0.03, 0.5), strict=True):
        runs = [Run.start(**SETTINGS, rate=rate, seed=seed) for seed in range(3)]
        for run in runs:
            run.train(3)
        assert [verdict.own, *verdict.others] == [r.moment.score(VALIDATION).error for r in runs]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (Claim(text="", measure="luck", at_least=1), "no measure 'luck'"),
        (Claim(text="", measure="epochs"), "at_least or at_most"),
    ],
)
def test_an_untestable_claim_is_refused(claim, message):
    with pytest.raises(InputError, match=message):
        claims.check(lesson_with(claim))


@pytest.mark.parametrize("lesson", all_lessons(), ids=lambda lesson: lesson.id)
def test_every_claim_holds_on_the_lessons_own_seed(lesson):
    verdicts = claims.check(lesson, other_seeds=0)
    assert verdicts
    assert [(v.claim.text, v.own) for v in verdicts if not v.holds] == []
