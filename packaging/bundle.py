"""Build the program's folder and wrap it for this platform. `launch.py bundle` runs this."""

import os
import shutil
import sys
from importlib.metadata import distributions

import PyInstaller.__main__
from packaging.utils import canonicalize_name
from PIL import ImageQt
from PySide6.QtGui import QGuiApplication, QIcon

import installers
from environment import PACKAGING, say
from product import COMMAND, DIST, DOWNLOAD_LIMIT, DRAWING, ICON, WORK


def unpinned() -> list[str]:
    lines = (PACKAGING / "constraints.txt").read_text(encoding="utf-8").splitlines()
    known = {canonicalize_name(line.split("==")[0]) for line in lines} | {"pip", COMMAND}
    loose = (found for found in distributions() if canonicalize_name(found.name) not in known)
    return sorted(f"{found.name}=={found.version}" for found in loose)


def draw_icons() -> None:
    program = QGuiApplication(["icons", "-platform", "offscreen"])
    picture = ImageQt.fromqpixmap(QIcon(str(DRAWING)).pixmap(1024))
    program.shutdown()
    picture.save(ICON.with_suffix(".ico"))
    picture.save(ICON.with_suffix(".icns"))
    picture.resize((256, 256)).save(ICON.with_suffix(".png"))


def main() -> None:
    if loose := unpinned():
        sys.exit("\n".join(["Add these lines to packaging/constraints.txt first:", *loose]))
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    draw_icons()
    os.environ["PYINSTALLER_CONFIG_DIR"] = str(WORK / "cache")
    places = [f"--distpath={DIST}", f"--workpath={WORK}"]
    PyInstaller.__main__.run([str(PACKAGING / f"{COMMAND}.spec"), "--noconfirm", *places])
    downloads = installers.wrap()
    for download in downloads:
        say(f"{download}: {download.stat().st_size / 1e6:.1f} MB")
    if any(download.stat().st_size > DOWNLOAD_LIMIT for download in downloads):
        sys.exit(f"A download may be at most {DOWNLOAD_LIMIT / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
