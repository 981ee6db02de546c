import json
import re
from pathlib import Path

import pytest
from PySide6.QtGui import QImage, QTextDocument

from simulator.cli import main
from simulator.errors import InputError
from simulator.experiment.lessons import handout, limits
from simulator.experiment.lessons.model import Lesson, Scene, Step, Variant
from simulator.experiment.sources import Source
from simulator.gui.panels.prose import typeset
from tests.gui.test_files import drop

HEAD = 'id = "own"\ntitle = "Mine"\ntopic = ""\nsummary = ""\n'
STEP = '[[steps]]\ntitle = "One"\ntext = "Words."\n'
MANUAL = (Path(__file__).parents[3] / "docs" / "lesson-format.md").read_text(encoding="utf-8")


def fragments(document):
    block = document.begin()
    while block.isValid():
        yield from (part.format for part in block.textFormats())
        block = block.next()


def test_markup_is_shown_as_typed_and_loads_nothing(lab_window, tmp_path):
    picture, marker, path = tmp_path / "red.png", tmp_path / "ran", tmp_path / "lesson.toml"
    QImage(40, 40, QImage.Format.Format_RGB32).save(str(picture))
    lines = [
        f'<img src="{picture}"> <a href="{picture.as_uri()}">link</a> ![picture]({picture})',
        f'<link rel="stylesheet" href="{picture}"> <script>alert(1)</script> &lt; 2*3*4',
        f"{{open('{marker}', 'w')}} {{{{7 + 7}}}}",
    ]
    title = "<h1>Large</h1>"
    step = {"title": title, "text": "\n\n".join(lines), "try": lines[0]}
    path.write_text(
        HEAD + "[[steps]]\n" + "".join(f"{k}={json.dumps(v)}\n" for k, v in step.items())
    )
    user = lab_window()
    drop(user, path)
    panel = user.window.stage.lesson
    assert panel.text.toPlainText().splitlines() == [*lines, f"Try: {lines[0]}"]
    assert not any(f.isImageFormat() or f.isAnchor() for f in fragments(panel.text.document()))
    assert panel.heading.text == title and not marker.exists()
    kind = QTextDocument.ResourceType.ImageResource
    assert panel.text.loadResource(kind.value, picture.as_uri()) is None


@pytest.mark.parametrize(
    "tex",
    [
        r"\href{red.png}{x}",
        r"\includegraphics{red.png}",
        r"\input{red.png}",
        r'\text{<image href="red.png"/>}',
        r'\color{red" href="red.png}{x}',
        r"\def\a{\a\a}\a",
        r"\hspace{99999999em}x",
        "x^{" * 90 + "}" * 90,
    ],
    ids=lambda tex: tex[:9],
)
def test_a_formula_is_only_outlines_or_else_its_own_text(qapp, tex):
    text = typeset(f"${tex}$", "", 14)
    assert len(text.formulas) == text.html.count("<img") == ("$" not in text.html)
    for formula in text.formulas:
        assert not re.search(rb'<(image|script|a)\b|href="(?!#)', formula.svg)
        assert formula.width < 1000


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "missing required field `id`"),
        (HEAD + "[[steps]\n", "line 5"),
        (HEAD + STEP + 'run = "x.py"', "unknown field `run`, in `steps[0]`"),
        (HEAD + STEP + "settings = { rate = 'fast' }", "fast"),
        (HEAD + STEP + "settings = { raet = 1 }", "raet"),
        (HEAD + STEP + "settings = { data = 'iris.csv' }", "must be one of"),
        (HEAD + STEP + "controls = ['raet']", "'raet', which is not a setting"),
        (HEAD + STEP + "variant = 'other'", "no variant 'other'"),
        (HEAD + STEP + "trained = 1000000000", "'trained' must be from 0 to 100,000"),
        (HEAD + STEP + "weights = [nan]", "must be from"),
        (HEAD + STEP * 201, "200 at most"),
        (HEAD + "order = " + "[" * 5000, "nested too deeply"),
        (HEAD + "#" * limits.TEXT_FILE, "1,048,576 at most"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_mistake_in_a_written_lesson_is_named(tmp_path, text, reason):
    (path := tmp_path / "week.toml").write_text(text)
    with pytest.raises(InputError, match=r"week\.toml cannot be opened") as refusal:
        handout.read_text(path)
    assert reason in str(refusal.value)


def test_a_damaged_lesson_gets_a_message_and_the_work_stays(lab_window, tmp_path):
    user, whole = lab_window("xor"), tmp_path / "whole.plab"
    list(handout.saving(user.snapshot.place.lesson, whole))
    before, banner = user.snapshot, user.window.banner
    for name, contents, reason in [
        ("cut.plab", whole.read_bytes()[:-40], "cut.plab"),
        ("binary.toml", whole.read_bytes(), "not text in UTF-8"),
        ("capture.toml", (HEAD + STEP + 'captured = "AAAA"').encode(), "A step of this lesson"),
        ("table.toml", (HEAD + STEP + "settings = { data = 'table' }").encode(), "table"),
        (
            "race.toml",
            (HEAD + STEP + "compare = { epochs = 1, repeats = 99999 }").encode(),
            "1,000",
        ),
    ]:
        (tmp_path / name).write_bytes(contents)
        drop(user, tmp_path / name)
        user.until(banner.isVisible)
        assert reason in banner.text.text() and user.snapshot is before
    (tmp_path / "view.toml").write_text(HEAD + STEP + 'views = ["netwrok"]')
    drop(user, tmp_path / "view.toml")
    assert "'netwrok', which is not a view" in banner.text.text() and banner.isVisible()


def test_going_back_to_a_step_that_names_no_variant():
    variants = [Variant(id=name, title=name) for name in "abc"]
    steps = [Step(title="", text="", variant=name) for name in ("b", "", "c")]
    lesson = Lesson(id="own", title="", topic="", summary="", variants=variants, steps=steps)
    middle = handout.first_place(lesson).neighbour(1)
    assert middle.neighbour(1).neighbour(-1) == middle and middle.variant == "b"


def test_the_manuals_example_works(lab_window, tmp_path):
    (path := tmp_path / "example.toml").write_text(re.search(r"```toml\n(.*?)```", MANUAL, re.S)[1])
    user = lab_window()
    drop(user, path)
    first = user.moment.settings
    user.press("PgDown", "PgDown")
    assert user.snapshot.comparison
    user.press("PgUp")
    assert user.moment.settings == first and user.moment.clock.epoch == 200


def test_work_done_on_a_lesson_from_the_command_line_opens_as_it_was_left(tmp_path):
    (lesson := tmp_path / "week.toml").write_text(HEAD + STEP)
    assert main(["train", str(lesson), "--epochs", "3", "--save", str(tmp_path / "a.plab")]) == 0
    assert Source(file=tmp_path / "a.plab").open().snapshot.moment.clock.epoch == 3


def test_the_manual_names_every_key():
    keys = {key for kind in (Scene, Step, Lesson) for key in kind.__struct_encode_fields__}
    assert [key for key in keys if f"`{key}`" not in MANUAL] == []
