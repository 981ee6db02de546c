"""The figures in docs/images.md. Accuracies come from the `train` command.

    xvfb-run -s "-screen 0 1600x900x24" python -m tests.benchmarks.images [PART ...]

The parts are `speed`, `usps`, `usps-choice`, `le-cun` and `lessons`. Only `speed` needs a display.
`usps`, `usps-choice` and `le-cun` read outside data from ../shared/data.
"""

import io
import json
import shlex
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.model_selection import train_test_split

from simulator import cli
from simulator.experiment.experiment import Experiment
from simulator.experiment.lessons.library import find_lesson
from simulator.experiment.snapshot import Place
from simulator.experiment.sources import Source
from tests.benchmarks import window

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data"
SEEDS = range(10)

USPS = ["--lesson", "zip-codes:net5", "--data", SHARED / "usps" / "zip.train.gz", "--target", "1"]
_ADAM = "--activation relu --rule adam --rate 0.001 --batch 32 --decay 0 --epochs 10"
_MOVED = "--set virtual=4 --set max_shift=1 --set max_turn=10 --set max_scale=0.1"
_WIDE = "--set 'layers=shared 5x5 stride 2 maps 12 pad 3 tied, full 64'"
_DEEP = (
    "--set 'layers=shared 5x5 maps 12 pad 2 tied, average 2x2, shared 3x3 maps 24 tied, full 64'"
)
CANDIDATES = {
    "Net-5": "",
    "wide": f"{_WIDE} {_ADAM}",
    "wide, virtual examples": f"{_WIDE} {_ADAM} {_MOVED}",
    "deep": f"{_DEEP} {_ADAM}",
    "deep, virtual examples": f"{_DEEP} {_ADAM} {_MOVED}",
}
CHOSEN = "wide, virtual examples"  # the best in `usps-choice`


def train(*options):
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()) as said:
        code = cli.main(["train", *map(str, options), "--json"])
    assert code == 0, said.getvalue()
    return json.loads(printed.getvalue())


def accuracies(lesson, options_for=lambda seed: ()):
    for variant in find_lesson(lesson).variants:
        name = f"{lesson}:{variant.id}"
        results = [train("--lesson", name, "--seed", seed, *options_for(seed)) for seed in SEEDS]
        print(f"{name:<18}", end="")
        for part in filter(results[0].get, ("validation", "test")):
            scores = [100 * result[part]["accuracy"] for result in results]
            print(f"{part} {np.mean(scores):.1f}% (s.d. {np.std(scores, ddof=1):.1f})", end="  ")
        print(flush=True)


def le_cun_split(folder, seed):
    """32 images of each digit to train on and 16 to test, as in the paper."""
    header, *rows = (SHARED / "lecun-style-480.csv").read_text().splitlines()
    digits = [row.partition(",")[0] for row in rows]
    parts = train_test_split(rows, test_size=160, stratify=digits, random_state=seed)
    data, test = folder / "train.csv", folder / "test.csv"
    for path, part in zip((data, test), parts, strict=True):
        path.write_text("\n".join([header, *part]))
    columns = "--target", "digit", "--ignore", "drawing,shift"
    return "--data", data, "--test", test, *columns, "--validation", 0


def le_cun():
    with TemporaryDirectory() as folder:
        accuracies("zip-codes", partial(le_cun_split, Path(folder)))


def lessons():
    accuracies("zip-codes")
    accuracies("hints")


def usps_choice():
    """The test file is not read."""
    for name, options in CANDIDATES.items():
        started = time.process_time()
        held_out = train(*USPS, *shlex.split(options), "--validation", 0.2)["validation"]
        seconds = time.process_time() - started
        print(f"{name:<24}held out {held_out['accuracy']:.2%}, {seconds:.0f} s", flush=True)


def usps():
    """In a process of its own, so that the time runs from launch to exit."""
    test = "--test", SHARED / "usps" / "zip.test.gz", "--validation", "0", "--json"
    command = sys.executable, "-m", "simulator", "train", *USPS, *shlex.split(CANDIDATES[CHOSEN])
    started = time.perf_counter()
    result = json.loads(subprocess.check_output([*command, *test]))
    print(f"{CHOSEN}: test {result['test']['accuracy']:.2%}, {time.perf_counter() - started:.0f} s")


def speed():
    experiment = Experiment(Source(lesson="zip-codes:net5").open().snapshot)
    experiment.advance(1)  # loads the kernels
    wall, processor = time.perf_counter(), time.process_time()
    list(experiment.go_to(Place(find_lesson("zip-codes"), "net5", 2)))
    experiment.advance_comparison()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"Setting up and racing all five: {wall:.1f} s, {processor:.1f} s of processor time")
    window.main(["zip-codes:net5"])


if __name__ == "__main__":
    parts = {
        "speed": speed,
        "usps": usps,
        "usps-choice": usps_choice,
        "le-cun": le_cun,
        "lessons": lessons,
    }
    for part in sys.argv[1:] or parts:
        print(f"# {part}", flush=True)
        parts[part]()
