"""Training speed beside FANN, JAX, PyTorch and scikit-learn on one core: docs/speed.md's tables.

python -m tests.benchmarks.peers [online] [batch] [full] [adam] [shared] [command] [start]

It needs Linux, the `benchmark` extra and FANN (Debian's libfann-dev). Missing peers are left out.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from threadpoolctl import threadpool_limits

from tests.benchmarks import peers_problems as problems
from tests.benchmarks.peers_problems import RATE, ROWS, SHAPES
from tests.benchmarks.peers_trainers import installed_peers, ours

LONG_ENOUGH = 0.25  # seconds for one timing
COMMAND_SECONDS = 10  # FANN's time for the job that the command line is given
# The title, batch size and rule of each table of dense networks.
DENSE = {
    "online": ("Online", 1, "sgd"),
    "batch": ("Batch 32", 32, "sgd"),
    "full": (f"Full batch of {ROWS:,}", ROWS, "sgd"),
    "adam": ("Adam, batch 32", 32, "adam"),
}


def seconds(work, *arguments):
    before = time.process_time()
    work(*arguments)
    return time.process_time() - before


def examples_per_second(train):
    """The best of three, after a first call that compiles."""
    train(1)
    epochs = 1
    while (first := seconds(train, epochs)) < LONG_ENOUGH:
        epochs = int(epochs * min(10, 1.2 * LONG_ENOUGH / first)) + 1
    return epochs * ROWS / min(first, seconds(train, epochs), seconds(train, epochs))


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_head(title, *columns):
    print(f"\n### {title}\n")
    print_row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def rounded(speed):
    return f"{float(f'{speed / 1000:.3g}'):,g}" if speed else "–"


def compare(title, cases, batch, rule, yardstick=None):
    """Print speeds and our ratio to a named peer, and return our ratios to the fastest."""
    peers = installed_peers()
    named = [yardstick] if yardstick in peers else []
    columns = [f"Ours ÷ {name}" for name in [*named, "fastest"]]
    print_head(f"{title}, in thousands of examples a second", "Network", "Ours", *peers, *columns)
    ratios = []
    for problem in cases:
        speed = examples_per_second(ours(problem, batch, rule))
        trainers = {name: peer(problem, batch, rule) for name, peer in peers.items()}
        speeds = {name: examples_per_second(t) if t else 0 for name, t in trainers.items()}
        against = [*(speeds[name] for name in named), max(speeds.values(), default=0) or np.nan]
        ratios.append([speed / other for other in against])
        cells = map(rounded, [speed, *speeds.values()])
        print_row(problem.name, *cells, *(f"{ratio:.2f}" for ratio in ratios[-1]))
    means = (f"**{geometric_mean(column):.2f}**" for column in zip(*ratios, strict=True))
    print_row("Geometric mean", *[""] * (1 + len(peers)), *means)
    return [row[-1] for row in ratios]


def command_seconds(*arguments, cache=None):
    """The processor time of a whole `perceptron-lab train`, from launch to exit."""
    environment = os.environ | ({"NUMBA_CACHE_DIR": cache} if cache else {})
    command, before = [sys.executable, "-m", "simulator", "train", *map(str, arguments)], os.times()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def compare_command(fann):
    columns = ("Network", "Epochs", "`perceptron-lab train`", "FANN", "Our speed ÷ FANN's")
    print_head("The whole command, online, in seconds", *columns)
    for problem in map(problems.dense, [(2, 8, 8, 1), (64, 32, 10)]):
        inputs, *hidden, outputs = problem.sizes
        theirs = fann(problem, 1, "sgd")
        epochs = int(COMMAND_SECONDS * examples_per_second(theirs) / ROWS)
        names = [f"x{i}" for i in range(inputs)] + [f"r{i}" for i in range(outputs)]
        with tempfile.TemporaryDirectory() as folder:
            table, rows = Path(folder, "table.csv"), np.hstack([problem.inputs, problem.targets])
            np.savetxt(table, rows, "%.8f", ",", header=",".join(names), comments="")
            options = ["--data", table, "--target", ",".join(names[inputs:]), "--validation", 0]
            options += ["--hidden", ",".join(map(str, hidden)), "--activation", "tanh"]
            options += ["--rule", "sgd", "--rate", RATE, "--batch", 1, "--momentum", 0]
            options += ["--decay", 0]
            command_seconds(*options, "--epochs", 1)
            times = command_seconds(*options, "--epochs", epochs), seconds(theirs, epochs)
        cells = (f"{value:.1f}" for value in (*times, times[1] / times[0]))
        print_row(problem.name, f"{epochs:,}", *cells)


def time_start():
    print_head(
        "From launch to the end of one epoch, in seconds", "Launch", "`perceptron-lab train`"
    )
    with tempfile.TemporaryDirectory() as cache:
        for launch in ("The first, which compiles", "Later ones"):
            print_row(launch, f"{command_seconds('--epochs', 1, cache=cache):.1f}")


def main():
    everything = [*DENSE, "shared", "command", "start"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", help=", ".join(everything))
    tables = parser.parse_args().tables or everything
    if unknown := set(tables) - set(everything):
        parser.error(f"there is no table {unknown.pop()}; choose from {', '.join(everything)}")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    threadpool_limits(1)
    ratios = {}
    for table, (title, batch, rule) in DENSE.items():
        if table in tables:
            yardstick = "FANN" if batch == 1 else None
            ratios[table] = compare(title, map(problems.dense, SHAPES), batch, rule, yardstick)
        if table == "full" and {"batch", "full"} <= ratios.keys():
            both = geometric_mean(ratios["batch"] + ratios["full"])
            print(f"\nOver batch 32 and full batch together, the geometric mean is **{both:.2f}**.")
    if "shared" in tables:
        cases = [problems.net5(), problems.recurrent()]
        compare("Shared weights, online", cases, 1, "sgd", "PyTorch")
    if "command" in tables and "FANN" in (peers := installed_peers()):
        compare_command(peers["FANN"])
    if "start" in tables:
        time_start()


if __name__ == "__main__":
    main()
