"""What stays out of the bundle. Qt's parts are kept by name, so no GPL-only one can slip in."""

import re
import subprocess
import sys
from pathlib import Path

from product import WORK

Entry = tuple[str, str, str]  # as PyInstaller lists a file: its place, its source and its kind

UNUSED_MODULES = [
    *("scipy", "matplotlib", "openpyxl", "setuptools", "pkg_resources", "tkinter", "sqlite3"),
    *("ssl", "_ssl", "_hashlib", "curses", "readline"),  # the last of these is under the GPL
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool", "numpy.f2py", "pydoc_data"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "pyqtgraph.opengl"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
]
QT_LIBRARIES = {
    *("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "PrintSupport", "DBus"),
    *("XcbQpa", "WaylandClient"),
}
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|wayland|offscreen|windows|cocoa)\.|styles/|iconengines/"
    r"|imageformats/(lib)?q(svg|jpeg|ico)\.|platformthemes/libqxdgdesktopportal"
    r"|platforminputcontexts/lib(compose|ibus)|wayland-decoration-client/|.*/libxdg-shell"
)
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?translations/|.*opengl32sw|pyqtgraph/icons/peegee/|onnx/backend/"
)
# Python's own needs, and the small helpers of X that desktops often lack. The rest of a Linux
# system's libraries must match its drivers and fonts, so they are the system's to provide.
_CARRIED = re.compile(
    r"lib(python|ffi|bz2|lzma|expat|uuid|mpdec|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)


def is_wanted(place: str) -> bool:
    if plugin := re.search(r"PySide6/(?:Qt/)?plugins/(.+)", place):
        return bool(_QT_PLUGINS.match(plugin[1]))
    if library := re.search(
        r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)(\.(so|dll|framework|abi3|pyd)|$)", place
    ):
        return library[1] in QT_LIBRARIES
    return not _UNUSED_FILES.match(place)


def is_from_system(entry: Entry) -> bool:
    """PyInstaller puts a Linux system's libraries at the top of the folder."""
    place, _, kind = entry
    return sys.platform == "linux" and kind == "BINARY" and "/" not in place


def trimmed(entries: list[Entry]) -> list[Entry]:
    return [
        entry
        for entry in entries
        if is_wanted(Path(entry[0]).as_posix())
        and (not is_from_system(entry) or _CARRIED.match(entry[0]))
    ]


def stripped(entries: list[Entry]) -> list[Entry]:
    """Without debugging symbols. Stripping breaks the libraries that wheels have patched."""
    return [
        (place, _strip(place, source), kind)
        if kind != "SYMLINK"
        and re.search(
            r"(libpython|(lib-dynload|llvmlite|numba|regex|chardet|ml_dtypes)/).*\.so", place
        )
        else (place, source, kind)
        for place, source, kind in entries
    ]


def _strip(place: str, source: str) -> str:
    copy = WORK / "stripped" / place
    copy.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return str(copy)
