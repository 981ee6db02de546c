"""The installed program's real window on a virtual X display, worked from the keyboard."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PIL import ImageGrab

from environment import say
from product import NAME, WORK
from smoke_user import PATIENCE, User, finish

LAUNCH_TARGET = 2.0  # seconds until the second launch shows its window
_BEAT = 1.0  # for a key to be acted on, where nothing outside the window shows that it has been


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE / 3
    while not condition():
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.03)


class Desktop:
    def __init__(self, display: str) -> None:
        self.display = display

    def xdotool(self, *arguments: str) -> str:
        variables = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        done = subprocess.run(["xdotool", *arguments], env=variables, capture_output=True)
        return done.stdout.decode().strip()

    def title(self) -> str:
        return self.xdotool("getactivewindow", "getwindowname")

    def expect(self, words: str) -> None:
        wait_for(lambda: words in self.title(), f"a window called {words}")

    def press(self, *keys: str) -> None:
        for key in keys:
            self.xdotool("key", key)
            time.sleep(_BEAT)

    def choose(self, shortcut: str, dialog: str, file: str, preview: str = "") -> None:
        self.press(shortcut)
        self.expect(dialog)
        self.xdotool("key", "ctrl+a", "type", file)
        self.press("Return")
        if preview:
            self.expect(preview)
            time.sleep(2 * _BEAT)
            self.press("Return")
        self.expect(f"{file} – {NAME}")
        time.sleep(_BEAT)

    def save(self, file: Path) -> None:
        before = file.stat().st_mtime_ns
        self.press("ctrl+s")
        wait_for(lambda: file.stat().st_mtime_ns != before, f"{file.name} to be saved")


@contextmanager
def virtual_desktop() -> Iterator[Desktop]:
    with ExitStack() as started:

        def start(*command: str, **variables: str) -> subprocess.Popen[str]:
            process = subprocess.Popen(
                command, env=os.environ | variables, stdout=subprocess.PIPE, text=True
            )
            started.enter_context(process)
            started.callback(process.terminate)
            return process

        server = start("Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24")
        assert server.stdout
        desktop = Desktop(f":{server.stdout.readline().strip()}")
        manager = start("openbox", "--startup", "echo ready", DISPLAY=desktop.display)
        assert manager.stdout and manager.stdout.readline()
        yield desktop


@contextmanager
def window(user: User, desktop: Desktop, label: str) -> Iterator[float]:
    """Open it, wait until it is ready, and afterwards quit. Gives the seconds until it showed."""
    began = time.monotonic()
    process = user.start(DISPLAY=desktop.display)
    try:
        wait_for(lambda: NAME in desktop.title() or process.poll() is not None, "the window")
        shown = time.monotonic() - began
        assert process.poll() is None, finish(process)
        desktop.expect(f" – {NAME}")
        ready = time.monotonic() - began
        say(f"{label} launch: window after {shown:.2f} s, ready after {ready:.2f} s")
        time.sleep(_BEAT)
        yield shown
        desktop.press("ctrl+q")
        finish(process)
    except AssertionError:
        ImageGrab.grab(xdisplay=desktop.display).save(WORK / "smoke-failure.png")
        raise
    finally:
        process.kill()


def progress(user: User, file: str) -> dict:
    return json.loads(user.run("train", file, "--epochs", "0", "--json"))


def check_window(user: User) -> None:
    with virtual_desktop() as desktop:
        with window(user, desktop, "First"):
            desktop.press("space")
            wait_for(lambda: list(user.home.rglob("epochs.train*.nbi")), "the kernels to compile")
            time.sleep(3 * _BEAT)
            desktop.press("space")
            desktop.choose("ctrl+s", "Save", "class.plab")
            ImageGrab.grab(xdisplay=desktop.display).save(WORK / "smoke.png")
        trained = progress(user, "class.plab")["updates"]
        assert trained > 0, "Space did not train"

        with window(user, desktop, "Second") as seconds:
            verdict = "met" if seconds <= LAUNCH_TARGET else "MISSED"
            say(f"The target of {LAUNCH_TARGET} s is {verdict}.")
            desktop.choose("ctrl+o", "Open an experiment", "class.plab")
            desktop.press("Right")
            desktop.save(user.home / "class.plab")
            assert progress(user, "class.plab")["updates"] == trained + 1, "Right did not step"

            desktop.choose("ctrl+t", "Open a table", "sizes.xlsx", preview="Columns")
            desktop.press("shift+Right")
            desktop.choose("ctrl+s", "Save", "table.plab")
        assert progress(user, "table.plab")["epochs"] == 1
    assert not list(user.home.rglob("errors.log")), "the window logged a fault"
