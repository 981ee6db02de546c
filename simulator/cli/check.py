"""`perceptron-lab lessons --check`."""

from typing import Any

from simulator.cli import console
from simulator.experiment.lessons import claims
from simulator.experiment.lessons.claims import Verdict
from simulator.experiment.lessons.library import all_lessons, find_lesson
from simulator.experiment.lessons.model import Lesson
from simulator.notation import counted, significant


def check_lessons(names: list[str], as_json: bool) -> int:
    # A lesson's claims are checked together, whichever variant is named.
    ids = dict.fromkeys(name.partition(":")[0] for name in names)
    checked = []
    for lesson in [find_lesson(name) for name in ids] or all_lessons():
        verdicts = claims.check(lesson)
        checked.append((lesson, verdicts))
        if not as_json:
            print(lesson.id, *map(_line, verdicts), sep="\n", flush=True)
    if as_json:
        console.print_json([_record(*both) for both in checked])
    holding = [verdict.holds for _, verdicts in checked for verdict in verdicts]
    console.say(f"{sum(holding)} of {counted(len(holding), 'claim')} held.")
    return console.SUCCESS if all(holding) else console.FAILED


def _line(verdict: Verdict) -> str:
    claim, others = verdict.claim, verdict.others
    bounds = (("at least", claim.at_least), ("at most", claim.at_most))
    needed = " and ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)
    if claim.over == "mean":
        spread = f"mean {significant(verdict.mean)} over {len(others)} others"
    else:
        low, high = significant(min(others)), significant(max(others))
        spread = f"holds on {verdict.passes} of {len(others)} others, {low} to {high}"
    return (
        f"  {'ok  ' if verdict.holds else 'FAIL'}  {claim.text}\n"
        f"        needs {needed}; own seed {significant(verdict.own)}; {spread}"
    )


def _record(lesson: Lesson, verdicts: list[Verdict]) -> dict[str, Any]:
    shown = ("text", "measure", "at_least", "at_most", "over")
    return {
        "id": lesson.id,
        "title": lesson.title,
        "variants": [variant.id for variant in lesson.variants],
        "holds": all(verdict.holds for verdict in verdicts),
        "claims": [
            {name: getattr(verdict.claim, name) for name in shown}
            | {"holds": verdict.holds, "own_seed": verdict.own, "other_seeds": verdict.others}
            for verdict in verdicts
        ],
    }
