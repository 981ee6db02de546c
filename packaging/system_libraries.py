"""The libraries that Qt expects of a Linux system, and the Debian packages that hold them."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys

from environment import SetupError, say

# Qt cannot be imported without these. Fontconfig's package brings a font with it.
ESSENTIAL = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libbrotlidec.so.1": "libbrotli1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libstdc++.so.6": "libstdc++6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libz.so.1": "zlib1g",
    "libzstd.so.1": "libzstd1",
}
# These are needed only to put a window on an X display.
WINDOW = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
PACKAGES = ESSENTIAL | WINDOW
_VENV = "ensurepip"  # Debian's Python leaves it to a package of its own


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing() -> list[str]:
    absent = [library for library in PACKAGES if not can_load(library)]
    return absent if importlib.util.find_spec(_VENV) else [*absent, _VENV]


def install_commands(absent: list[str]) -> list[list[str]]:
    if shutil.which("apt-get"):
        names = PACKAGES | {_VENV: f"python3.{sys.version_info.minor}-venv"}
        install = ["apt-get", "install", "-y", "--no-install-recommends"]
        return [["apt-get", "update"], [*install, *(names[name] for name in absent)]]
    for manager in filter(shutil.which, ("dnf", "zypper")):  # both find a library by its name
        return [[manager, "install", "-y", *(f"{name}()(64bit)" for name in absent)]]
    return []


def _as_administrator() -> list[str] | None:
    """What to put before a command to run it as root, if that needs no password."""
    if sys.platform == "linux" and os.geteuid() == 0:
        return []
    sudo = ["sudo", "--non-interactive"]
    if shutil.which("sudo") and not subprocess.run([*sudo, "true"], capture_output=True).returncode:
        return sudo
    return None


def _advice(absent: list[str]) -> str:
    line = " && ".join(shlex.join(["sudo", *command]) for command in install_commands(absent))
    if line:
        return f"Some system libraries are missing. Install them with:\n\n    {line}\n"
    return f"Install the system packages that provide {', '.join(absent)}."


def provide() -> None:
    """Install what is missing, or say how. Without a window's libraries, the rest still works."""
    if sys.platform != "linux" or not (absent := missing()):
        return
    if (prefix := _as_administrator()) is not None:
        for command in install_commands(absent):
            say(f"Running {shlex.join([*prefix, *command])}")
            quietly = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
            subprocess.call([*prefix, *command], stdout=sys.stderr, env=quietly)
        importlib.invalidate_caches()
        absent = missing()
    if set(absent) - set(WINDOW):
        raise SetupError(_advice(absent))
    if absent:
        say(_advice(absent))
