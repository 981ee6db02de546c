"""The program's own icons, in the theme's colours."""

import tomllib
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from simulator.gui import theme
from simulator.locations import RESOURCES

_PIXELS = 96


@cache
def _glyphs() -> dict[str, dict[str, str]]:
    return tomllib.loads((RESOURCES / "icons" / "glyphs.toml").read_text(encoding="utf-8"))


def svg(name: str, colour: str) -> bytes:
    filled = name in _glyphs()["filled"]
    path = _glyphs()["filled" if filled else "outline"][name]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">'
        f'<path d="{path}" fill="{colour if filled else "none"}" stroke="{colour}"'
        ' stroke-width="2" stroke-linecap="round" stroke-linejoin="round"/></svg>'
    ).encode()


@cache
def _pixmap(source: bytes) -> QPixmap:
    pixmap = QPixmap(_PIXELS, _PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(source).render(painter)
    return pixmap


def icon(name: str, colour: str = "") -> QIcon:
    made = QIcon(_pixmap(svg(name, colour or theme.colours.text)))
    made.addPixmap(_pixmap(svg(name, theme.colours.faint)), QIcon.Mode.Disabled)
    return made


def program_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "perceptron-lab.svg"))
