import os
import re
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageSequence
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from simulator.experiment.sources import Source
from simulator.gui import theme
from simulator.gui.capture import formats
from simulator.gui.capture.film import FRAMES, updates_to_show
from simulator.gui.views import VIEWS

ODD, SVG = "<b>x</b> & y", "{http://www.w3.org/2000/svg}"


def pixels(image):
    """Coarsely, so that two ways of smoothing an edge do not count as a difference."""
    image = Image.fromqimage(image) if isinstance(image, QImage) else image
    return np.asarray(image.convert("RGB").resize((160, 90), Image.Resampling.BOX), dtype=float)


def texts_in(svg):
    return [element.text for element in ElementTree.parse(svg).iter(f"{SVG}text")]


def test_the_drawing_is_the_live_windows_own(lab_window):
    user = lab_window()
    user.press("Right", "Right")
    user.until(lambda: user.view("network").animation.state().name == "Stopped")
    panels = user.window.centralWidget()
    before = panels.grab().toImage()
    shot = formats.Shot(panels, (2 * panels.width(), 2 * panels.height()), "", theme.colours.window)
    assert np.abs(pixels(formats.as_image(shot)) - pixels(before)).mean() < 1.5
    assert panels.grab().toImage() == before


def test_every_view_that_applies_can_be_exported(export):
    snapshot = Source().open(guided=True).snapshot
    for key in [key for key, kind in VIEWS.items() if kind.applies(snapshot)]:
        path = export(f"{key}.svg", f"--view {key} --epochs 2")
        assert VIEWS[key].title in " ".join(texts_in(path))
        assert len(texts_in(path)) > 4
        assert not re.search("Click|Drag|Point at|Press", " ".join(texts_in(path)))


@pytest.mark.parametrize(
    ("view", "size"), [("window", (1023, 767)), ("network", (16, 3000)), ("data", (2501, 1000))]
)
def test_the_size_is_exact(export, view, size):
    with Image.open(export("a.png", f"--view {view} --size {size[0]}x{size[1]}")) as image:
        assert image.size == size
        assert pixels(image).std() > 1


def test_the_three_formats_show_the_same_in_vectors_and_plain_text(export):
    line = "--data odd.csv --epochs 9 --view data --size 960x540"
    png, svg, pdf = (export(f"a.{ending}", line) for ending in ("png", "svg", "pdf"))
    assert {ODD, "=1+1"} <= set(texts_in(svg))
    assert len(list(ElementTree.parse(svg).iter(f"{SVG}image"))) == 1  # the shaded regions
    assert "non-scaling-stroke" not in svg.read_text(encoding="utf-8")
    (page,) = pypdfium2.PdfDocument(pdf.read_bytes())
    assert page.get_size() == (480, 270)
    assert all(text in page.get_textpage().get_text_range() for text in (ODD, "=1+1"))
    assert sum(isinstance(part, pypdfium2.PdfImage) for part in page.get_objects()) == 1
    drawn = QImage(960, 540, QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(str(svg)).render(painter)
    with Image.open(png) as expected:
        for found in (drawn, page.render(2).to_pil()):
            assert np.abs(pixels(found) - pixels(expected)).mean() < 1.5


def test_a_view_has_no_controls_but_keeps_its_captions(export):
    texts = texts_in(export("a.svg", "--view network --hidden 3 --activation tanh"))
    assert "tanh" in texts and "Values" not in texts


def test_type_keeps_its_size_and_weight(export):
    texts = ElementTree.parse(export("a.svg", "--view errors")).iter(f"{SVG}text")
    fonts = {text.text: (int(text.get("font-size")), text.get("font-weight")) for text in texts}
    assert fonts["Error"] == (theme.LARGE + 1, "600")
    assert fonts["Epoch"] == (theme.SMALL + 1, "400")


def test_a_table_is_shown_whole(export):
    weights = Source(settings={"hidden": (9,)}).open().snapshot.moment.network.weights
    texts = texts_in(export("a.svg", "--view weight-table --hidden 9"))
    assert f"{weights[-1]:.6f}".replace("-", "−") in texts


@pytest.mark.parametrize(("first", "last"), [(0, 1), (0, 7), (0, 59), (0, 61), (40, 10**9)])
def test_frames_run_from_start_to_present_and_dwell_on_the_start(first, last):
    updates = updates_to_show(first, last)
    assert (updates[0], updates[-1]) == (first, last)
    assert len(updates) == min(FRAMES, last - first + 1)
    assert all(a < b for a, b in pairwise(updates))
    assert last < 100 or updates[FRAMES // 2] < last / 9


def test_an_animation_ends_on_the_present_picture(export):
    line = "--view data --batch all --rate 0.5 --epochs 5 --size 480x360"
    with Image.open(export("a.gif", line)) as gif, Image.open(export("a.png", line)) as still:
        frames = [pixels(frame) for frame in ImageSequence.Iterator(gif)]
        assert (gif.size, len(frames), gif.info["loop"]) == ((480, 360), 6, 0)
        gaps = [np.abs(frame - pixels(still)).mean() for frame in frames]
    assert gaps[-1] == min(gaps) < 1.5 < gaps[0]


def test_a_race_is_replayed(export):
    line = "--lesson convergence --view compare --epochs 4 --size 480x270"
    with Image.open(export("a.gif", line)) as gif:
        plots = [pixels(frame)[20:] for frame in ImageSequence.Iterator(gif)]  # below the clock
    assert len(plots) == 5 and all(np.abs(a - b).max() > 30 for a, b in pairwise(plots))


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("a.png", "--view nothing", "worksheet"),
        ("a.gif", "--view data", "--epochs"),
        ("a.gif", "--epochs 1 --size 4000x4000", "smaller"),
        ("a.png", "--view worksheet", ".pdf"),
        ("a.png", "--view history", ".csv"),
    ],
)
def test_refusals_name_the_way_out(export, name, line, message):
    assert message in export(name, line)


def test_it_needs_no_display_and_leaves_the_users_files_alone(tmp_path, home):
    preferences = home / "config" / "perceptron-lab" / "preferences.ini"
    preferences.parent.mkdir(parents=True)
    preferences.write_text("[General]\ntheme=dark\n")
    before = sorted(home.rglob("*"))
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    done = subprocess.run(
        [sys.executable, "-m", "simulator", "export", "--to", tmp_path / "a.png"],
        env={key: value for key, value in os.environ.items() if key not in unset},
        cwd=Path(__file__).parents[3],
        capture_output=True,
        timeout=300,
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert sorted(home.rglob("*")) == before
    assert preferences.read_text() == "[General]\ntheme=dark\n"
    with Image.open(tmp_path / "a.png") as image:
        assert image.size == (1920, 1080) and pixels(image).mean() > 200


def test_a_picture_of_a_wide_table_has_no_cut_column(export):
    line = "--lesson softmax --epochs 1 --view examples --size 800x500"
    texts = texts_in(export("examples.svg", line))
    assert [text for text in texts if "Output for" in text] == ["Output for Adelie"]


def test_a_picture_of_a_confusion_matrix_names_its_examples(export):
    texts = texts_in(export("confusion.svg", "--data moons --view confusion"))
    assert "of 90 validation examples" in texts
