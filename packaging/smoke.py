"""Install what is in dist/, use it as a lecturer would, and remove it. `launch.py smoke` runs this.

Linux needs root or sudo, and the packages xvfb, xdotool and openbox.
"""

import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from openpyxl import Workbook

import smoke_window
from environment import say
from product import BUNDLE, COMMAND, DIST, DOWNLOAD, NOTICES, VERSION
from smoke_user import User

# A file to export, how it must begin or what it must hold, and the view that it shows.
EXPORTS = [
    ("window.png", b"\x89PNG", "window"),
    ("step.png", b"\x89PNG", "step"),
    ("network.svg", b"<svg", "network"),
    ("errors.pdf", b"%PDF", "errors"),
    ("training.gif", b"GIF89a", ""),
    ("model.onnx", b"MatMul", ""),
    ("model.py", b"import numpy", ""),
    ("weights.csv", b",", "weights"),
    ("history.csv", b"epoch", "history"),
    ("worksheet.pdf", b"%PDF", "worksheet"),
]
SAMPLE = 3  # lessons to check


def write_table(path: Path) -> None:
    book = Workbook()
    book.active.append(["length", "width", "kind"])
    for row in range(60):
        book.active.append([row, row * 7 % 11, "short" if row < 30 else "long"])
    book.save(path)


def check_training(user: User) -> None:
    assert VERSION in user.run("--version")
    user.run("train", "--data", "sizes.xlsx", "--save", "sizes.plab")
    kinds = [line.split(",")[0] for line in user.run("predict", "sizes.plab", "sizes.xlsx").split()]
    assert (kinds[1], kinds[-1]) == ("short", "long"), kinds


def check_cache(user: User) -> None:
    def kernels() -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in user.home.rglob("*.nb[ic]")}

    before = kernels()
    user.run("train", "--data", "sizes.xlsx")
    assert before and kernels() == before, "the kernels were compiled again"


def check_encodings(user: User) -> None:
    rows = ["größe;qualité", *(f"{row},5;très élevé" for row in range(20))]
    (user.home / "old.csv").write_bytes("\n".join(rows).encode("cp1252"))
    columns = json.loads(user.run("inspect", "old.csv", "--json"))["columns"]
    assert [column["name"] for column in columns] == ["größe", "qualité"], columns


def check_exports(user: User) -> None:
    faults = []
    for name, mark, view in EXPORTS:
        try:
            user.run("export", "--epochs", "5", "--to", name, *(["--view", view] if view else []))
            assert mark in (user.home / name).read_bytes(), f"{name} lacks {mark!r}"
        except AssertionError as fault:
            faults.append(str(fault))
    assert not faults, "\n".join(faults)


def check_lessons(user: User) -> None:
    lessons = [lesson["id"] for lesson in json.loads(user.run("lessons", "--json"))]
    say(user.run("lessons", "--check", *lessons[:: max(1, len(lessons) // SAMPLE)][:SAMPLE]))


def check_portable(user: User) -> None:
    """From a folder that the user cannot write to, with spaces and accents in its name."""
    folder = user.home.parent / "clé USB (é à ü)"
    with tarfile.open(DIST / f"{DOWNLOAD}.tar.gz") as archive:
        archive.extractall(folder, filter="tar")
    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    assert "GNU LESSER GENERAL" in (folder / COMMAND / NOTICES.name).read_text(encoding="utf-8")
    portable = User(folder / COMMAND / COMMAND, user.home)
    check_training(portable)
    check_cache(portable)
    portable.run("export", "--to", "portable.png")


@contextmanager
def debian_package() -> Iterator[Path]:
    apt = [*(["sudo"] if shutil.which("sudo") else []), "apt-get", "-y", "-qq", "-oDpkg::Use-Pty=0"]
    subprocess.run([*apt, "install", "--reinstall", str(DIST / f"{DOWNLOAD}.deb")], check=True)
    listed = subprocess.check_output(["dpkg-query", "--listfiles", COMMAND], text=True)
    try:
        yield Path("/usr/bin", COMMAND)
    finally:
        subprocess.run([*apt, "purge", COMMAND], check=True)
    own = [Path(line) for line in listed.splitlines() if COMMAND in line]
    assert own and not [path for path in own if path.exists() or path.is_symlink()]


@contextmanager
def inno_setup(folder: Path) -> Iterator[Path]:
    silently = ["/VERYSILENT", "/SUPPRESSMSGBOXES"]
    subprocess.run([str(DIST / f"{DOWNLOAD}.exe"), *silently, f"/DIR={folder}"], check=True)
    try:
        yield folder / f"{COMMAND}.exe"
    finally:
        subprocess.run([str(folder / "unins000.exe"), *silently], check=True)


@contextmanager
def disk_image(folder: Path) -> Iterator[Path]:
    image = DIST / f"{DOWNLOAD}.dmg"
    subprocess.run(["hdiutil", "attach", "-nobrowse", "-mountpoint", folder, image], check=True)
    try:
        yield folder / BUNDLE.name / "Contents" / "MacOS" / COMMAND
    finally:
        subprocess.run(["hdiutil", "detach", "-force", folder], check=True)


def failures(user: User) -> int:
    checks = [check_training, check_cache, check_encodings, check_exports, check_lessons]
    if sys.platform == "linux":
        checks = [smoke_window.check_window, *checks, check_portable]
    failed = 0
    for check in checks:
        say(f"--- {check.__name__}")
        try:
            check(user)
        except (AssertionError, OSError, subprocess.SubprocessError):
            traceback.print_exc()
            failed += 1
    say(f"{len(checks) - failed} passed, {failed} failed")
    return failed


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch).chmod(0o755)
        installed = {"win32": inno_setup, "darwin": disk_image}.get(sys.platform)
        with installed(Path(scratch, "program é")) if installed else debian_package() as program:
            user = User(program, Path(scratch, "Zoë's home"))
            write_table(user.home / "sizes.xlsx")
            failed = failures(user)
    say("Uninstalled.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
