"""Mathematics as pictures, and lesson text as rich text that can load nothing."""

import re
import threading
from functools import lru_cache
from html import escape
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import QRectF, Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QTextDocument
from PySide6.QtSvg import QSvgRenderer

from simulator.gui import theme

_LONGEST, _DEEPEST = 600, 14  # characters in a formula, and levels of its MathML
_EFFORT = 6000  # for one text's formulas, of which the longest lesson's need a tenth; see `_effort`
_LARGEST = 60  # a side of a formula, in sizes of its type
_MACRO = re.compile(r"\\(def|newcommand|newenvironment|DeclareMathOperator)")
_LONG_LENGTH = re.compile(r"(?<![.\d#a-fA-F])\d{3}|\d[eE][+\d]")
_MATHS = re.compile(r"(\$[^$]+\$[.,]?)")  # with its stop, which could otherwise begin a line
_SIGN = re.compile(r"(=\s*)([-+])")  # which ziamath would space as a difference or a sum
_one_at_a_time = threading.Lock()  # ziamath reads its font through one file position


class Formula(NamedTuple):
    svg: bytes
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def draw(self, painter: QPainter, left: float, baseline: float) -> None:
        _renderer(self.svg).render(
            painter, QRectF(left, baseline - self.ascent, self.width, self.height)
        )


@lru_cache(maxsize=256)
def _renderer(svg: bytes) -> QSvgRenderer:
    return QSvgRenderer(svg)


@lru_cache(maxsize=1024)
def formula(tex: str, size: int, colour: str, inline: bool = False) -> Formula:
    """Slow the first time, so call it from a view's job."""
    import ziamath  # a third of a second, which most launches can do without

    tex = _SIGN.sub(r"\1{\2}", tex).replace(r"\partial", r"\mathit{∂}")
    with _one_at_a_time:
        ziamath.config.svg2 = False  # Qt knows only SVG 1
        root = ziamath.Latex(tex, size=size, color=colour, inline=inline).svgxml()
    _, top, width, height = map(float, root.attrib["viewBox"].split())
    return Formula(ElementTree.tostring(root), width, -top, height + top)


class RichText(NamedTuple):
    html: str
    formulas: list[Formula]  # the HTML names them as formula:0 and so on
    size: int

    def fill(self, document: QTextDocument, pixel_ratio: float) -> None:
        document.clear()
        for number, maths in enumerate(self.formulas):
            image = _centred(maths, self.size, 2 * pixel_ratio)
            document.addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(f"formula:{number}"), image
            )
        document.setHtml(self.html)


def rich_text(paragraphs: list[tuple[str, str]], size: int, gap: float = 0.36) -> RichText:
    """From (text, CSS) pairs. All is escaped but **bold**, *italics* and $mathematics$."""
    formulas: list[Formula] = []
    allowance = _EFFORT

    def piece(text: str) -> str:
        nonlocal allowance
        tex = text.replace("$", "")
        effort = _effort(tex) if _MATHS.fullmatch(text) else None
        if effort is None or effort > allowance:
            return escape(text)
        allowance -= effort
        if (maths := _tried(tex, size)) is None:
            return escape(text)
        formulas.append(maths)
        return f'<img src="formula:{len(formulas) - 1}" style="vertical-align: middle">'

    html = ""
    for text, css in paragraphs:
        marked = "".join(piece(part) for part in _MATHS.split(" ".join(text.split())))
        marked = re.sub(r"\*\*(.+?)\*\*", r'<span style="font-weight: 600">\1</span>', marked)
        marked = re.sub(r"(?<!\w)\*(\S.*?)\*(?!\w)", r"<i>\1</i>", marked)
        html += f'<p style="margin: 0 0 {round(gap * size)}px 0; {css}">{marked}</p>'
    return RichText(html, formulas, size)


@lru_cache(maxsize=1024)
def _effort(tex: str) -> int | None:
    """The work of setting a formula, which doubles with each group that a symbol is inside.

    None for one that is refused. Macros and lengths could ask for any amount of memory.
    """
    from ziamath.zmath import tex2mml

    def effort(node: ElementTree.Element, depth: int) -> int:
        if depth > _DEEPEST or _LONG_LENGTH.search(" ".join(node.attrib.values())):
            return 4 * _EFFORT
        within = sum(effort(child, depth + 1) for child in node)
        return 1 + within * (2 if depth > 1 else 1)

    if len(tex) > _LONGEST or _MACRO.search(tex):
        return None
    try:
        return 20 + effort(ElementTree.fromstring(tex2mml(tex)), 0) // 4
    except Exception:  # the LaTeX libraries raise whatever they stumble on
        return None


def _tried(tex: str, size: int) -> Formula | None:
    """A formula that cannot be set is shown as it was typed."""
    try:
        maths = formula(tex, round(1.14 * size), theme.colours.text, True)
    except Exception:  # as above
        return None
    sides = (maths.width, maths.ascent, maths.descent)
    return maths if maths.width > 0 and max(map(abs, sides)) < _LARGEST * size else None


def _centred(maths: Formula, size: int, ratio: float) -> QImage:
    """Padded so that its middle is the line's, since rich text cannot sink a picture's baseline."""
    axis = 0.29 * size
    half = max(maths.ascent - axis, maths.descent + axis)
    image = QImage(
        int(ratio * maths.width) + 1,
        int(ratio * 2 * half) + 1,
        QImage.Format.Format_ARGB32_Premultiplied,
    )
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        maths.draw(painter, 0, half + axis)
    return image
