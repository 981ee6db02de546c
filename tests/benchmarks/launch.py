"""The real program from outside: how soon it is usable, and its memory after a long run.

xvfb-run -s "-screen 0 1600x900x24" python -m tests.benchmarks.launch [times] [memory]
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MINUTES = 20
# The program as it is, but for a timer that reports on it.
PROGRAM = """
import sys
from PySide6.QtCore import QTimer
from simulator.cli import main
from simulator.gui import app

def open_window(*arguments, original=app.open_window):
    window = original(*arguments)
    stages = [
        lambda: window.windowHandle().isExposed(),
        lambda: any(card.view and card.view.frame for card in window.stage.cards.values()),
        lambda: window.lab.frame.moment.update,
    ]
    def report():
        if stages[0]():
            print(flush=True)
            stages.pop(0)
            window.lab.play(len(stages) <= 1)
        if not stages:
            timer.stop()
    timer = QTimer(window, interval=5, timeout=report)
    timer.start()
    return window

app.open_window = open_window
sys.exit(main())
"""


def started(home, *arguments):
    """The process, and the seconds until it is on screen, has drawn its network and has trained."""
    folders = ("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME")
    command, began = [sys.executable, "-c", PROGRAM, *arguments], time.perf_counter()
    environment = os.environ | dict.fromkeys(folders, home)
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    return process, [process.stdout.readline() and time.perf_counter() - began for _ in range(3)]


def time_launches(home):
    launches = []
    for _ in range(6):
        process, times = started(home)
        process.terminate()
        process.wait()
        launches.append(times)
    later = map(statistics.median, zip(*launches[1:], strict=True))
    for name, times in (("First launch", launches[0]), ("Median of 5 more", later)):
        print("{}: on screen {:.2f} s, drawn {:.2f} s, training {:.2f} s".format(name, *times))


def watch_memory(home):
    options = ["--data", "spirals", "--hidden", "8,8", "--rate", "0.01", "--run"]
    process, _ = started(home, *options)
    for minute in range(1, MINUTES + 1):
        time.sleep(60)
        pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
        print(f"{minute} min: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB", flush=True)
    process.terminate()
    process.wait()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asked = sys.argv[1:] or ["times", "memory"]
        if "times" in asked:
            time_launches(folder)
        if "memory" in asked:
            watch_memory(folder)
