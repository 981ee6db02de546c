"""Colours, type sizes and spacing. Every colour comes from here, and every size through `px`."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtGui import QColor, QFont, QImage

from simulator.arrays import Floats

FAMILY = "Inter"
SMALL, BODY, LARGE, HUGE = 11, 13, 15, 20
GAP, RADIUS = 8, 10

# pyqtgraph's names for shapes. A class or a curve differs from the rest by more than colour.
MARKERS = ("t1", "o", "s", "d", "star", "t", "p", "+", "x", "h")


@dataclass(frozen=True)
class Palette:
    window: str
    card: str
    field: str
    border: str
    faint: str
    muted: str
    text: str
    accent: str
    accent_wash: str
    on_accent: str
    warning: str
    warning_wash: str
    series: tuple[str, ...]  # after Okabe and Ito; the first two are negative and positive

    @property
    def negative(self) -> str:
        return self.series[0]

    @property
    def positive(self) -> str:
        return self.series[1]

    @property
    def training(self) -> str:
        return self.text

    @property
    def validation(self) -> str:
        return self.series[2]


# fmt: off
LIGHT = Palette(
    window="#eef0f5", card="#ffffff", field="#f4f5f9", border="#dcdfe8", faint="#b4bac8",
    muted="#5f6779", text="#1d2130", accent="#5b4bdb", accent_wash="#eceafd", on_accent="#ffffff",
    warning="#b3261e", warning_wash="#fdeceb",
    series=("#ea7d12", "#1673cc", "#009e73", "#cc62a2", "#56b4e9", "#c9b400", "#8c4a1c", "#6b7280",
            "#7e3ff2", "#0b4f4a"))
DARK = Palette(
    window="#12141b", card="#1c1f2a", field="#272b39", border="#333849", faint="#596079",
    muted="#a0a7bb", text="#eceef5", accent="#a398ff", accent_wash="#2f2c55", on_accent="#14122b",
    warning="#ff9c94", warning_wash="#46252a",
    series=("#f7a040", "#4aa3f5", "#2fcf9f", "#ee8cc6", "#a5dcfa", "#f0e442", "#c98a5a", "#b0b6c4",
            "#b48cff", "#7fd6cd"))
# fmt: on

colours = LIGHT
scale = 1.0  # of type and lines, for the back row


def choose(palette: Palette, size: float = 1.0) -> None:
    """For widgets made from now on: the window rebuilds its contents after a change."""
    global colours, scale
    colours, scale = palette, size


def px(size: float) -> int:
    return round(size * scale)


def font(size: int = BODY, bold: bool = False) -> QFont:
    return _font(px(size), bold)


@cache
def _font(pixels: int, bold: bool) -> QFont:
    made = QFont(FAMILY)
    made.setPixelSize(pixels)
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setFeature(QFont.Tag("tnum"), 1)  # digits of one width, so that live numbers stand still
    return made


def series_colour(number: int) -> str:
    return colours.series[number % len(colours.series)]


def marker(number: int) -> str:
    # Shifting by one on each round keeps the pairs of colour and shape distinct past ten classes.
    return MARKERS[(number + number // len(MARKERS)) % len(MARKERS)]


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def rgb(colour: str) -> Floats:
    return np.array([int(colour[i : i + 2], 16) for i in (1, 3, 5)], dtype=np.float64)


def _packed(channels: Floats) -> np.ndarray:
    return (np.rint(channels) @ (65536, 256, 1) + 0xFF000000).astype(np.uint32)


@cache
def _ramps(palette: Palette, strength: float) -> np.ndarray:
    """[series, level]: from the card's colour at level 0 towards the series' at level 255."""
    shares = strength * np.linspace(0, 1, 256)[None, :, None]
    ends = np.array([rgb(colour) for colour in palette.series])[:, None, :]
    return _packed(rgb(palette.card) * (1 - shares) + ends * shares)


def tinted(series: np.ndarray, amount: Floats, strength: float = 1.0) -> np.ndarray:
    """32-bit pixels: each in its series' colour, by an amount from 0 to 1."""
    levels = (np.clip(np.nan_to_num(amount), 0, 1) * 255).astype(np.intp)
    return _ramps(colours, strength).ravel().take(series % len(colours.series) * 256 + levels)


def signed(values: Floats, strength: float = 1.0) -> np.ndarray:
    """32-bit pixels on the one scale for sign: orange at −1, blue at +1."""
    return tinted((values > 0).astype(np.intp), np.abs(values), strength)


def signed_colour(value: float, strength: float = 1.0) -> QColor:
    return QColor.fromRgb(int(signed(np.array([value]), strength)[0]))


def image(pixels: np.ndarray) -> QImage:
    """From 32-bit pixels [row, column]."""
    pixels = np.ascontiguousarray(pixels)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGB32).copy()


def washed(colour: str, strength: float) -> str:
    """Mixed with the card's colour. An opaque line is drawn far faster than a translucent one."""
    return f"#{_packed(rgb(colours.card) * (1 - strength) + rgb(colour) * strength) & 0xFFFFFF:06x}"
