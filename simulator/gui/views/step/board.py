"""A working written out as on a blackboard, with factors that can be pointed at."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from simulator.gui import theme
from simulator.gui.typeset import Formula, formula
from simulator.gui.views.step.working import Factor, Working

HIDDEN = "?"
_TEXT, _MATHS = theme.BODY + 1, theme.LARGE + 2


class Piece(NamedTuple):
    """A word, a formula, or with both a card: a factor over its value."""

    text: str = ""
    maths: Formula | None = None
    style: str = ""  # result or note
    factor: Factor | None = None


Rows = list[list[Piece]]


def _typeset(tex: str) -> Formula:
    return formula(tex, theme.px(_MATHS), theme.colours.text, inline=True)


def rows_of(working: Working, hide: bool) -> Rows:
    """Typesetting is slow, so this belongs in a view's job."""

    def card(factor: Factor, hidden: bool = False) -> Piece:
        maths = formula(factor.tex, theme.px(_MATHS - 2), theme.colours.text)
        return Piece(HIDDEN if hidden else factor.value, maths, factor=factor)

    rows: Rows = []
    if working.product:
        factors = [piece for factor in working.factors for piece in (Piece("×"), card(factor))]
        rows.append([card(working.product, hide), Piece("="), *factors[1:]])
    worked_out = bool(working.product)
    for line in working.lines:
        # Later lines are made of earlier results, so their numbers would give those away.
        numbers = line.numbers if not (hide and worked_out) else ""
        worked_out |= not line.is_given
        words = [Piece(word) for word in f"= {numbers}".split(" ")] if numbers else []
        first, *rest = (HIDDEN if hide and not line.is_given else line.result).split(" ")
        style = "result" if line.is_given else ""
        rows.append(
            [
                Piece(maths=_typeset(line.tex)),
                *words,
                Piece(f"= {first}", style="result"),
                *(Piece(word, style=style) for word in rest),
            ]
        )
    return rows + [[Piece(word, style="note") for word in working.note.split()]] * bool(
        working.note
    )


def _font(piece: Piece) -> QFontMetricsF:
    return QFontMetricsF(
        theme.font(_TEXT, bold=piece.style == "result" or piece.factor is not None)
    )


def _extent(piece: Piece, row: list[Piece]) -> tuple[float, float, float]:
    """Width, and height above and below the baseline. A row's cards are as tall as its tallest."""
    metrics, pad = _font(piece), theme.px(4)
    width = metrics.horizontalAdvance(piece.text)
    if piece.maths is None:
        return width, metrics.ascent(), metrics.descent()
    if piece.factor is None:
        return piece.maths.width, piece.maths.ascent, piece.maths.descent
    cards = [other.maths for other in row if other.factor and other.maths]
    above, below = max(card.ascent for card in cards), max(card.descent for card in cards)
    return max(width, piece.maths.width) + 2 * pad, above + pad / 2, below + metrics.height() + pad


class Board(QWidget):
    pointed = Signal(object)  # a Factor, or None

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows = []
        self.placed: list[tuple[Piece, QRectF, float]] = []  # with its box and baseline
        self._pointed: Factor | None = None
        self.setMouseTracking(True)
        self.setAccessibleName("The working")

    @property
    def text(self) -> str:
        return "\n".join(" ".join(piece.text for piece in row if piece.text) for row in self.rows)

    def set(self, rows: Rows) -> None:
        self.rows = rows
        self.setAccessibleDescription(self.text)
        self._lay_out()

    def resizeEvent(self, event: object) -> None:
        self._lay_out()

    def _wrapped(self, row: list[Piece]) -> Iterator[list[tuple[Piece, float]]]:
        line: list[tuple[Piece, float]] = []
        left = 0.0
        widths = [_extent(piece, row)[0] for piece in row]
        for number, (piece, width) in enumerate(zip(row, widths, strict=True)):
            # Numbers that cannot all follow their formula start a line of their own.
            whole = number == 1 and piece.text == "=" and row[0].factor is None
            needed = sum(widths[1:]) + theme.px(4) * len(row) if whole else width
            if line and left + needed > self.width():
                yield line
                line, left = [], 0.0 if piece.style == "note" else theme.px(22)
            line.append((piece, left))
            left += width + theme.px(4)
        yield line

    def _lay_out(self) -> None:
        self.placed, top = [], 1.0
        for row in self.rows:
            for line in self._wrapped(row):
                extents = [_extent(piece, row) for piece, _ in line]
                baseline = top + max(extent[1] for extent in extents)
                for (piece, left), (width, above, below) in zip(line, extents, strict=True):
                    self.placed.append(
                        (piece, QRectF(left + 1, baseline - above, width, above + below), baseline)
                    )
                top = baseline + max(extent[2] for extent in extents) + 2
            top += theme.px(4)
        self.setMinimumHeight(int(top))
        self.update()

    def _point(self, factor: Factor | None) -> None:
        if factor != self._pointed:
            self._pointed = factor
            self.pointed.emit(factor)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(
            next(
                (piece.factor for piece, box, _ in self.placed if box.contains(event.position())),
                None,
            )
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for piece, box, baseline in self.placed:
                if box.intersects(QRectF(event.rect())):
                    self._draw(painter, piece, box, baseline)

    def _draw(self, painter: QPainter, piece: Piece, box: QRectF, baseline: float) -> None:
        colours = theme.colours
        if piece.factor:
            is_lit = self._pointed is not None and piece.factor.tex == self._pointed.tex
            painter.setPen(QColor(colours.accent if is_lit else colours.border))
            painter.setBrush(QColor(colours.accent_wash if is_lit else colours.field))
            painter.drawRoundedRect(box, theme.px(6), theme.px(6))
        if piece.maths:
            piece.maths.draw(painter, box.center().x() - piece.maths.width / 2, baseline)
        painter.setFont(theme.font(_TEXT, bold=piece.style == "result" or piece.factor is not None))
        painter.setPen(
            QColor({"result": colours.accent, "note": colours.muted}.get(piece.style, colours.text))
        )
        align = (
            Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextDontClip
        )
        painter.drawText(box.adjusted(0, 0, 0, -2 * (piece.factor is not None)), align, piece.text)
