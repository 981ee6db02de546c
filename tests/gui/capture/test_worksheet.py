import re

import pypdfium2
import pytest

from simulator.experiment.sources import Source
from simulator.gui.capture.worksheet.exercise import exercise_of
from simulator.gui.focus import Focus

# Matt Mazur's example: the error, the new weights, and the error that they give.
MAZUR = (
    "0.298371109 0.149780716 0.199561432 0.249751144 0.299502287"
    " 0.358916480 0.408666186 0.511301270 0.561370121 0.291027774"
)


def pages_of(path):
    return [page.get_textpage() for page in pypdfium2.PdfDocument(path.read_bytes())]


def text_of(path):
    return "\n".join(page.get_text_range() for page in pages_of(path))


def numbers_in(text):
    return re.findall(r"−?\d+\.\d+", text)


def results_in(text, title):
    """What stands at the end of each row of a section."""
    section = re.split(r"\n(?:The|Did|Backward|For) ", text.split(title)[1])[0]
    return re.findall(r"(−?\d+\.\d{6,})\s*$", section, re.MULTILINE)


def test_mazurs_step_digit_for_digit(export):
    text = text_of(export("a.pdf", "--lesson backprop:two-outputs --view worksheet-answers"))
    error, *weights, after = MAZUR.split()
    assert results_in(text, "The new weights") == weights[4:] + weights[:4]
    assert results_in(text, "The error") == [error]
    assert results_in(text, "Did it help?") == [after]
    assert results_in(text, "The changes")[0] == "−0.041083520"


def test_the_step_with_one_hidden_unit_digit_for_digit(export):
    text = text_of(export("a.pdf", "--lesson backprop:one-unit --view worksheet-answers"))
    assert results_in(text, "Forward pass") == ["0.300000", "0.574443", "0.222333", "0.222333"]
    assert results_in(text, "The error") == ["0.302383"]
    changes = ["0.388834", "0.223363", "0.028516", "0.028516", "0.000000"]
    assert results_in(text, "The changes") == changes
    assert re.search(r"E before = 0\.30238\d{4}\b", text)  # nine decimals, for checking a program


def test_the_blank_sheet_holds_the_givens_and_no_other_number(export):
    path = export("a.pdf", "--lesson backprop:two-outputs --view worksheet")
    given = {0.05, 0.1, 0.01, 0.99, 0.5, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.55, 0.6}
    assert {float(number) for number in numbers_in(text_of(path))} == given
    pages = pypdfium2.PdfDocument(path.read_bytes())
    parts = [part for page in pages for part in page.get_objects()]
    assert not any(isinstance(part, pypdfium2.PdfImage) for part in parts)  # no shaded units


@pytest.mark.parametrize(
    "settings",
    [
        {"momentum": 0.9, "decay": 0.01},
        {"rule": "adam", "batch": 3},
        {"rule": "quickprop"},
        {"data": "blobs", "classes": 3, "batch": 32},
    ],
)
def test_other_rules_give_what_is_needed_and_leak_nothing(settings):
    snapshot = Source(settings={"hidden": (2,), **settings}).open().snapshot
    snapshot.run.train(updates=3)
    blank, full = (exercise_of(snapshot, Focus(decimals=9), answers) for answers in (False, True))
    asked, worked = ([line for part in e.sections for line in part.lines] for e in (blank, full))
    assert [line.tex for line in asked] == [line.tex for line in worked]
    assert not any(line.numbers or (line.result and line.tex[:3] != "g =") for line in asked)
    assert any(line.result for line in asked) == (snapshot.moment.batch_size > 4)
    facts = [fact for part in blank.sections for fact in part.facts]
    assert any("last Δ" in f or "m of" in f for f in facts) == ("data" not in settings)
    (new,) = (part.lines for part in full.sections if part.title == "The new weights")
    snapshot.run.train(updates=1)
    found = sorted(float(line.result.replace("−", "-")) for line in new)
    assert found == pytest.approx(sorted(snapshot.moment.network.weights), abs=1e-9)


def test_a_long_sheet_is_paginated_within_the_margins(export):
    path = export("a.pdf", "--data odd.csv --hidden 2 --batch 2 --view worksheet-answers")
    pages = pages_of(path)
    assert len(pages) > 2 and "<b>x</b> & y" in text_of(path)
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page.get_text_range()
        width, height = page.page.get_size()
        for left, bottom, right, top in map(page.get_rect, range(page.count_rects())):
            assert 20 < left < right < width - 20 and 18 < bottom < top < height - 20


@pytest.mark.parametrize(
    ("line", "message"), [("--hidden 40", "room for 120"), ("--rule newton", "another learning")]
)
def test_what_cannot_be_worked_by_hand_is_refused(export, line, message):
    assert message in export("a.pdf", f"--view worksheet {line}")
