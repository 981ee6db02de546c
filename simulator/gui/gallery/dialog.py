"""The gallery: every lesson by topic, with a search."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from simulator.experiment.lessons.library import all_lessons
from simulator.experiment.lessons.model import Lesson
from simulator.gui import theme
from simulator.gui.gallery.tile import Tile
from simulator.gui.sheet import Sheet, matches, search_field
from simulator.gui.widgets import STRETCH, column, holding, label, push, row, scrolling, tool

_NARROWEST, _GAP, _HEADING, _MARGIN = 228, 12, 34, 18
Key = Qt.Key


def found(query: str) -> list[Lesson]:
    """The lessons that it names or sums up, and then those whose steps or sources mention it."""

    def rank(lesson: Lesson) -> int | None:
        name = f"{lesson.id} {lesson.title}"
        heading = " ".join(
            [name, lesson.topic, lesson.summary, *(v.title for v in lesson.variants)]
        )
        steps = (f"{step.title} {step.text} {step.attempt}" for step in lesson.steps)
        texts = (name, heading, " ".join([heading, *steps, *lesson.sources]))
        return next((n for n, text in enumerate(texts) if matches(query, text)), None)

    ranked = [(at, lesson) for lesson in all_lessons() if (at := rank(lesson)) is not None]
    return [lesson for _, lesson in sorted(ranked, key=lambda pair: pair[0])]


class Gallery(Sheet):
    chosen = Signal(object)  # a Lesson
    asked = Signal(str)  # for one of the window's actions

    def __init__(self, window: QWidget, open_lesson: str) -> None:
        super().__init__(window, "Lessons", 1380, 1000)
        if window.isFullScreen():  # an audience sees no frame
            self.setWindowFlag(Qt.WindowType.FramelessWindowHint)
            self.setGeometry(window.geometry())
        self.finished.connect(self.deleteLater)
        self.search = search_field("Search the lessons")
        self.search.textChanged.connect(self._search)

        self._wall = QWidget()
        self.tiles = {
            lesson.id: self._tile(lesson, number, lesson.id == open_lesson)
            for number, lesson in enumerate(all_lessons(), 1)
        }
        self.shown = list(self.tiles.values())
        self._headings: list[QWidget] = []
        self.scroller = scrolling(self._wall)
        self.scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._wall.installEventFilter(self)
        self.search.installEventFilter(self)
        header = row(
            label("Lessons", size=theme.HUGE + 2, bold=True),
            self.search,
            STRETCH,
            push("Open a lesson file…", partial(self._ask, "open")),
            push("Make your own…", partial(self._ask, "editor")),
            tool("Close", "close", self.reject),
            gap=_GAP,
            margin=(0, 0, 8, 0),
        )
        self.setLayout(column(header, self.scroller, gap=4, margin=(_MARGIN, 14, 6, 0)))
        self.search.setFocus()
        self._open = self.tiles.get(open_lesson)

    def _tile(self, lesson: Lesson, number: int, is_open: bool) -> Tile:
        tile = Tile(lesson, number, is_open)
        tile.setParent(self._wall)
        tile.clicked.connect(partial(self._choose, lesson))
        tile.installEventFilter(self)
        return tile

    def _choose(self, lesson: Lesson, *_: object) -> None:
        self.accept()
        self.chosen.emit(lesson)

    def _ask(self, action: str) -> None:
        self.accept()
        self.asked.emit(action)

    def showEvent(self, event: object) -> None:
        self._hang()
        if self._open:  # the lecture most likely goes on from here
            self._wall.resize(self._wall.width(), self._wall.minimumHeight())
            self._bring_into_sight(self._open)

    def _bring_into_sight(self, tile: Tile) -> None:
        self.scroller.ensureWidgetVisible(tile, 0, theme.px(_HEADING + _GAP))

    def _search(self, query: str) -> None:
        self.shown = [self.tiles[lesson.id] for lesson in found(query)]
        for tile in self.tiles.values():
            tile.is_first_found = bool(query.strip()) and [tile] == self.shown[:1]
            tile.setVisible(tile in self.shown)
            tile.update()
        self._hang()
        self.scroller.verticalScrollBar().setValue(0)

    def _topic(self, tile: Tile) -> str:
        return f"{len(self.shown)} found" if self.search.text().strip() else tile.lesson.topic

    def _hang(self) -> None:
        """Full rows in reading order, with each topic named over its stretch of every row."""
        for old in self._headings:
            old.hide()
            old.deleteLater()
        self._headings, named = [], set()
        gap, above, room = theme.px(_GAP), theme.px(_HEADING), self._wall.width() - theme.px(4)
        columns = max((room + gap) // (theme.px(_NARROWEST) + gap), 1)
        pitch, top = (room + gap) // columns, 0
        for first in range(0, len(self.shown), columns):
            left = 0
            for topic, tiles in groupby(self.shown[first : first + columns], self._topic):
                start = left
                for tile in tiles:
                    tile.set_width(pitch - gap)
                    tile.move(left, top + above)
                    left += pitch
                self._head(topic, QRect(start, top, left - start - gap, above), topic in named)
                named.add(topic)
            top += above + tile.height() + gap // 2
        if not self.shown:
            self._head("No lesson mentions that. Try fewer words.", QRect(0, 0, room, above), True)
        self._wall.setMinimumHeight(top + gap)

    def _head(self, title: str, place: QRect, is_quiet: bool) -> None:
        words = label(title, "muted") if is_quiet else label(title, size=theme.LARGE + 1, bold=True)
        rule = holding(row(), "rule")
        rule.setFixedHeight(1)
        line = row(words, rule, margin=(2, 4, 2, 0))
        line.setStretch(1, 1)
        heading = holding(line)
        heading.setParent(self._wall)
        heading.setGeometry(place)
        heading.show()
        self._headings.append(heading)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and watched is self._wall:
            if event.size().width() != event.oldSize().width():
                self._hang()
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and self.shown:
            if isinstance(watched, Tile):
                return self._key_on_tile(watched, event)
            return watched is self.search and self._key_in_search(event.key())
        return False

    def _key_in_search(self, key: int) -> bool:
        start = self._open if self._open and not self.search.text() else self.shown[0]
        if key in (Key.Key_Return, Key.Key_Enter):
            start.click()
        elif key in (Key.Key_Down, Key.Key_PageDown, Key.Key_PageUp):
            self._go_to(start)
        else:
            return False
        return True

    def _key_on_tile(self, tile: Tile, event: QKeyEvent) -> bool:
        key = event.key()
        along = {Key.Key_Right: 1, Key.Key_PageDown: 1, Key.Key_Left: -1, Key.Key_PageUp: -1}
        if key in (Key.Key_Return, Key.Key_Enter):
            tile.click()
        elif key in along:
            self._go_to(self.shown[(self.shown.index(tile) + along[Key(key)]) % len(self.shown)])
        elif key in (Key.Key_Up, Key.Key_Down):
            self._go_vertically(tile, 1 if key == Key.Key_Down else -1)
        elif event.text().isalnum() or key == Key.Key_Backspace:
            self.search.setFocus()
            QApplication.sendEvent(self.search, event)
        else:
            return False
        return True

    def _go_vertically(self, tile: Tile, direction: int) -> None:
        beyond = [other for other in self.shown if direction * (other.y() - tile.y()) > 0]
        if beyond:
            self._go_to(min(beyond, key=lambda t: (direction * t.y(), abs(t.x() - tile.x()))))
        elif direction < 0:
            self.search.setFocus()

    def _go_to(self, tile: Tile) -> None:
        tile.setFocus()
        self._bring_into_sight(tile)
