"""An exercise set on pages: formula, working and a box for the result, row after row."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QLocale, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageSize, QPainter, QPen

from simulator.gui import theme
from simulator.gui.capture import formats
from simulator.gui.capture.relay import relayed, with_plain_glyphs
from simulator.gui.capture.subject import Subject
from simulator.gui.capture.tasks import Task, in_background
from simulator.gui.capture.worksheet import figure
from simulator.gui.capture.worksheet.exercise import Exercise, Section
from simulator.gui.typeset import Formula, formula
from simulator.gui.views.step.working import Line

Align, _INK = Qt.AlignmentFlag, theme.LIGHT
_RESOLUTION, _MARGIN = 96, 56  # so lengths here are in pixels of 1/96 inch
_TEXT, _MATHS, _GAP = 12, 15, 10
_WIDE = 0.36  # of the page; a wider formula has its working under it
_AXIS = 4.5  # from the middle of a row down to its baseline
_WRITING = 32  # the height of a row that is filled in by hand
_LEFT = int(Align.AlignLeft | Align.AlignVCenter) | Qt.TextFlag.TextWordWrap.value
_RIGHT = int(Align.AlignRight | Align.AlignVCenter)


class Block(NamedTuple):
    height: float
    draw: Callable[[QPainter, QRectF], None]
    leads: bool = False  # it stays on one page with the next


def printing(exercise: Exercise, subject: Subject) -> Task[bytes]:
    in_inches = QLocale().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    paper = QPageSize(QPageSize.PageSizeId.Letter if in_inches else QPageSize.PageSizeId.A4)
    area = QRectF(paper.rectPixels(_RESOLUTION)).adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
    blocks = list(_opening(exercise, subject, area.width()))
    for number, section in enumerate(exercise.sections):
        maths = yield from in_background(partial(_typeset, section))
        blocks += _section(section, maths, area.width(), exercise)
        yield number / len(exercise.sections)
    pages, buffer = _paginated(blocks, area.height()), formats.new_buffer()
    title = exercise.title + (", with answers" if exercise.has_answers else "")
    writer = formats.pdf_writer(buffer, title, paper, _RESOLUTION)
    with formats.painting(writer) as painter:
        for number, page in enumerate(pages, 1):
            if number > 1:
                writer.newPage()
            for top, block in page:
                block.draw(
                    painter, QRectF(area.left(), area.top() + top, area.width(), block.height)
                )
                yield None
            foot = QRectF(area.left(), area.bottom() + 12, area.width(), 16)
            _write(painter, foot, title, _font(10), _INK.muted)
            _write(painter, foot, f"Page {number} of {len(pages)}", _font(10), _INK.muted, _RIGHT)
    return formats.contents(buffer)


def _paginated(blocks: list[Block], height: float) -> list[list[tuple[float, Block]]]:
    pages: list[list[tuple[float, Block]]] = [[]]
    top = 0.0
    for number, block in enumerate(blocks):
        end = next((n for n in range(number, len(blocks)) if not blocks[n].leads), number)
        if top and top + sum(kept.height for kept in blocks[number : end + 1]) > height:
            pages.append([])
            top = 0.0
        pages[-1].append((top, block))
        top += block.height
    return pages


def _font(pixels: int = _TEXT, bold: bool = False) -> QFont:
    font = QFont(theme.font(bold=bold))
    font.setPixelSize(pixels)  # whatever the size of the window's type
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return with_plain_glyphs(font)


def _write(
    painter: QPainter, box: QRectF, text: str, font: QFont, colour: str, flags: int = _LEFT
) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box, flags, text)


def _height(text: str, font: QFont, width: float) -> float:
    return QFontMetricsF(font).boundingRect(QRectF(0, 0, width - 2, 9999), _LEFT, text).height()


def _paragraph(text: str, width: float, font: QFont, colour: str, above: int = 0) -> Block:
    def draw(painter: QPainter, box: QRectF) -> None:
        _write(painter, box.adjusted(0, above, 0, 0), text, font, colour)

    return Block(above + _height(text, font, width) + 6, draw, leads=True)


def _opening(exercise: Exercise, subject: Subject, width: float) -> Iterator[Block]:
    moment = exercise.trace.before
    byline = "Answers" if exercise.has_answers else f"Name {'_' * 42}     Date {'_' * 16}"
    yield _paragraph(exercise.title, width, _font(24, bold=True), _INK.text)
    if exercise.has_answers:
        yield _paragraph(byline, width, _font(14, bold=True), _INK.accent)
    else:
        yield _paragraph(byline, width, _font(), _INK.muted, above=12)
    yield _paragraph(exercise.summary, width, _font(), _INK.text, above=6)
    network = partial(figure.draw_network, moment=moment, subject=subject)
    yield Block(figure.shape_of(moment, width)[1], network)


def _typeset(section: Section) -> list[Formula]:
    return [formula(line.tex, _MATHS, _INK.text, inline=True) for line in section.lines]


def _section(
    section: Section, maths: list[Formula], width: float, exercise: Exercise
) -> Iterator[Block]:
    if section.is_minor:
        yield _paragraph(section.title, width, _font(bold=True), _INK.text, above=6)
    else:
        yield _paragraph(section.title, width, _font(15, bold=True), _INK.accent, above=14)
    if section.note:
        yield _paragraph(section.note, width, _font(11), _INK.muted)
    yield from _facts(section.facts, width)
    indent = max((each.width for each in maths if each.width < _WIDE * width), default=0)
    results = (line.result for line in section.lines)
    box = max([96, *map(QFontMetricsF(_font(bold=True)).horizontalAdvance, results)]) + 16
    for line, typeset in zip(section.lines, maths, strict=True):
        yield _row(line, typeset, (indent if typeset.width <= indent else 0) + _GAP, width - box)


def _facts(facts: tuple[str, ...], width: float) -> Iterator[Block]:
    def draw(some: tuple[str, ...], painter: QPainter, box: QRectF) -> None:
        for place, fact in enumerate(some):
            cell = box.adjusted(place * width / across, 0, 0, 0)
            _write(painter, cell, fact, _font(13), _INK.text)

    widest = max(map(QFontMetricsF(_font(13)).horizontalAdvance, facts), default=0)
    across = max(min(int(width / (widest + 16)), 6), 1)
    for first in range(0, len(facts), across):
        yield Block(21, partial(draw, facts[first : first + across]))


def _row(line: Line, maths: Formula, left: float, right: float) -> Block:
    """The working goes between `left` and `right`, and the result beyond."""
    working, room = line.numbers and f"= {line.numbers}", right - left - 2 * _GAP
    own = 2 * max(maths.ascent - _AXIS, maths.descent + _AXIS) + 6
    above = own if maths.width > left else 0

    def draw(painter: QPainter, box: QRectF) -> None:
        space = QRectF(box.left() + left, box.top() + above, room, box.height() - above)
        with relayed(painter, box.adjusted(-_GAP, 0, _GAP, 0)) as inner:
            maths.draw(inner, box.left(), box.top() + (above or box.height()) / 2 + _AXIS)
        _write(painter, space, working, _font(), _INK.text)
        answer = QRectF(box.left() + right, space.center().y() - 12, box.width() - right, 24)
        _result(painter, line, answer)
        if not line.result:
            painter.setPen(QPen(QColor(_INK.faint), 0.7))
            painter.drawLine(QLineF(space.left(), answer.bottom(), space.right(), answer.bottom()))

    least = 28 if line.result else _WRITING
    return Block(above + max(own - above, _height(working, _font(), room) + 7, least), draw)


def _result(painter: QPainter, line: Line, box: QRectF) -> None:
    if not line.is_given:
        painter.setPen(QPen(QColor(_INK.faint), 0.7))
        painter.setBrush(QColor(_INK.accent_wash if line.result else _INK.card))
        painter.drawRoundedRect(box, 4, 4)
    _write(painter, box.translated(-15, 0), "=", _font(), _INK.text)
    _write(painter, box.translated(-8, 0), line.result, _font(bold=True), _INK.text, _RIGHT)
