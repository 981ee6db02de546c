"""The names and places that every installer shares."""

import platform
import sys

from environment import BUILD, ROOT
from simulator import __version__ as VERSION

NAME, COMMAND = "Perceptron Lab", "perceptron-lab"
SUMMARY = "A desktop simulator for teaching neural networks"
DOWNLOAD = f"{COMMAND}-{VERSION}-{platform.system().lower()}-{platform.machine().lower()}"
DOWNLOAD_LIMIT = 110_000_000  # bytes

DIST, WORK = ROOT / "dist", BUILD / "bundle"
BUNDLE = DIST / (f"{NAME}.app" if sys.platform == "darwin" else COMMAND)
DRAWING = ROOT / "resources" / "icons" / f"{COMMAND}.svg"
ICON = WORK / COMMAND  # with the ending that a platform wants
NOTICES = WORK / "THIRD-PARTY-NOTICES.txt"
