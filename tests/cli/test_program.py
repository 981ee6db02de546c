"""The program as a whole: what it loads, how it ends, and what it hands to the window."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

from simulator import __version__
from simulator.cli import check
from simulator.experiment.lessons.library import all_lessons, find_lesson
from simulator.experiment.settings import SPECS

ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def started(line, *python_options):
    command = [sys.executable, *python_options, "-m", "simulator", *line.split()]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, env=environment, encoding="utf-8", **pipes)


@pytest.mark.parametrize(
    ("line", "unwanted"),
    [
        ("--version", "numpy"),
        ("--help", "numpy"),
        ("lessons", "numba"),
        ("inspect xor.csv", "numba"),
        ("train --data xor.csv --epochs 1", "PySide6"),
    ],
)
def test_a_command_loads_only_what_it_needs(lab, line, unwanted):
    with started(line, "-X", "importtime") as process:
        imports = process.communicate(timeout=120)[1]
    assert process.returncode == 0
    assert "simulator.cli" in imports
    assert unwanted not in imports
    assert "PySide6" not in imports


@posix_only
def test_ctrl_c_ends_training_without_a_traceback(lab):
    with started("train --data xor.csv --rule adam --momentum 0.5 --epochs 999999999") as process:
        assert "no effect" in process.stderr.readline()  # said just before training starts
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == 130


@posix_only
def test_a_closed_pipe_ends_quietly():
    with started("lessons") as process:
        process.stdout.close()
        assert process.stderr.read() == ""
    assert process.returncode == 141


def test_version_and_help(lab):
    assert lab("--version") == (0, f"perceptron-lab {__version__}\n", "")
    text = lab("train --help").out
    assert [key for key in SPECS if f"--{key} " not in text and f" {key}=" not in text] == []


def test_lessons_are_listed_in_teaching_order(lab):
    listed = [(e["id"], e["title"], e["variants"]) for e in lab("lessons --json").json]
    assert listed == [(e.id, e.title, [v.id for v in e.variants]) for e in all_lessons()]


def test_a_failing_claim_fails_the_check(lab, monkeypatch):
    result = lab("lessons --check perceptron --json")
    assert (result.code, len(result.json[0]["claims"][0]["other_seeds"])) == (0, 20)
    lesson = find_lesson("perceptron")
    untrained = msgspec.structs.replace(lesson, settings={"rate": 0, "stop_epoch": 1})
    monkeypatch.setattr(check, "find_lesson", lambda _: untrained)
    result = lab("lessons --check perceptron")
    assert result.code == 1
    assert "FAIL" in result.out


@pytest.fixture
def handed(monkeypatch):
    """The arguments of each call to the window or to its camera."""
    calls = []
    fake = SimpleNamespace(
        launch=lambda *a: calls.append(a) or 0, export_view=lambda *a: calls.append(a)
    )
    for module in ("simulator.gui.app", "simulator.gui.capture"):
        monkeypatch.setitem(sys.modules, module, fake)
    return calls


def test_the_window_is_handed_the_work(lab, handed):
    lab("--run")
    assert handed.pop() == (None, None, True)
    lab("--hidden 2 --epochs 7")
    snapshot, path, start = handed.pop()
    assert (snapshot.place.lesson.id, snapshot.place.step) == ("playground", 0)
    assert (snapshot.moment.structure.hidden, snapshot.run.stops.stop_epoch) == ((2,), 7)
    assert (path, start) == (None, False)
    lab("train --data xor.csv --epochs 2 --save a.plab")
    lab("a.plab")
    snapshot, path, _ = handed.pop()
    assert (snapshot.moment.clock.epoch, path) == (2, Path("a.plab"))


def test_export_trains_only_with_epochs(lab, handed):
    lab("export --to a.png")
    lab("export --to a.SVG --epochs 3 --view data --size 640x480")
    assert [(snapshot.moment.clock.epoch, *rest) for snapshot, *rest in handed] == [
        (0, "window", Path("a.png"), None),
        (3, "data", Path("a.SVG"), (640, 480)),
    ]
