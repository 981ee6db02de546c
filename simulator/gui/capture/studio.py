"""A copy of a view or of the window, off the screen, with a run of its own to show."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from PySide6.QtCore import QAbstractAnimation, QCoreApplication, QEvent, QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QHeaderView,
    QLayout,
    QTableView,
    QToolButton,
    QWidget,
)

from simulator.errors import InputError
from simulator.experiment.experiment import Experiment
from simulator.gui import theme
from simulator.gui.actions import ACTIONS
from simulator.gui.capture.choices import CONTROLS, make_choices
from simulator.gui.capture.formats import Shot, Size
from simulator.gui.capture.subject import Subject
from simulator.gui.capture.tasks import Task
from simulator.gui.icons import icon
from simulator.gui.lab import Lab
from simulator.gui.messages import Message
from simulator.gui.panels.stage import Stage
from simulator.gui.panels.timeline import TimelineBar
from simulator.gui.panels.transport import Transport
from simulator.gui.panels.view_choices import choose
from simulator.gui.views import find_view
from simulator.gui.views.base import Slot, View
from simulator.gui.widgets import STRETCH, column, label, row

WINDOW = "window"
_LONGEST = 4096  # a side of the widget; a picture of a more extreme shape gets margins
_LARGEST_TABLE = QSize(1600, 1400)  # some sixty rows; of a larger one, a slide's worth is shown
_MOST_SHRINKING = 1.7  # of the type, so that a long table or working shows more of itself


class Studio(ABC):
    """Its worker is its own, so nothing done here reaches the user's run."""

    title: str
    background: str
    usual_size: Size
    area: float  # in the widget's pixels: the less there is, the larger the type in the picture

    def __init__(self, subject: Subject) -> None:
        self.subject, self.lab = subject, Lab(lambda: subject.snapshot)
        self.lab.focus = subject.focus
        self.lab.worker.set_pace(subject.pace)
        self.lab.said.connect(self._hear)
        self.widget = QWidget()
        self.widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.widget.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._theme, self._fault = (theme.colours, theme.scale), ""

    @abstractmethod
    def _contents(self) -> QLayout: ...

    def open(self, size: Size | None) -> Task[None]:
        self.size, self._is_size_free = size or self.usual_size, size is None
        self.widget.setLayout(layout := self._contents())
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self._resize()
        self.widget.show()
        self.lab.worker.start()
        yield from self._settle()
        for _ in range(2):  # one choice may bring the options of another
            views, choices = self.widget.findChildren(View), self.subject.choices
            if sum(make_choices(view, choices.get(type(view), {})) for view in views):
                yield from self._settle()
        yield from self._fit()

    def _fit(self) -> Task[None]:
        self._resize()
        yield from self._settle()

    def _resize(self, more: float = 1.0) -> None:
        (width, height), least = self.size, self.widget.minimumSizeHint().expandedTo(QSize(1, 1))
        zoom = max(math.sqrt(width * height / self.area) / theme.scale, 1) / more
        zoom = min(zoom, width / least.width(), height / least.height())
        self.widget.resize(*(min(round(side / zoom), _LONGEST) for side in self.size))

    def change(self, do: Callable[[Experiment], Iterator[float] | None]) -> Task[None]:
        self.lab.send(do)
        yield from self._settle()

    def _settle(self) -> Task[None]:
        while True:
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            if self._theme != (theme.colours, theme.scale):
                raise InputError("The theme changed while the picture was drawn. Export it again.")
            if self._fault:
                raise InputError(self._fault)
            if not self.lab.is_settled:
                yield None
            elif not self._tidy():
                break
        for animation in self.widget.findChildren(QAbstractAnimation):
            animation.stop()

    def _tidy(self) -> bool:
        """True if it changed anything."""
        return False

    def _hear(self, message: Message) -> None:
        self._fault = message.text if message.is_fault else self._fault

    @property
    def shot(self) -> Shot:
        return Shot(self.widget, self.size, self.title, self.background)

    def close(self) -> None:
        self.lab.close()
        self.widget.hide()
        self.widget.deleteLater()
        self.lab.deleteLater()


class ViewStudio(Studio):
    """One view under its title and the epoch, without its controls."""

    area: float = 800 * 450

    def __init__(self, subject: Subject, kind: type[View]) -> None:
        super().__init__(subject)
        self._kind, self.title, self.background = kind, kind.title, theme.colours.card
        self.usual_size = (1440, 1080) if kind.slot is Slot.PLOT else (1920, 1080)
        self._tidied: set[QWidget] = set()

    def _contents(self) -> QLayout:
        self.view, self.clock = self._kind(self.lab), label("", "muted", theme.LARGE)
        self.view.gives_hints = False
        tools = QWidget(self.widget, visible=False)  # with no parent they would open as windows
        tools.setLayout(row(*self.view.tools()))
        heading = row(label(self.title, size=theme.LARGE + 1, bold=True), STRETCH, self.clock)
        whole = column(heading, self.view, gap=4, margin=(14, 10, 14, 8))
        whole.setStretch(1, 1)
        return whole

    def _tidy(self) -> bool:
        assert self.lab.frame
        clock = self.lab.frame.moment.clock
        self.clock.setText(f"Epoch {clock.epoch:,} · update {clock.update:,}")
        new = [widget for widget in self.view.findChildren(QWidget) if widget not in self._tidied]
        for widget in new:
            if isinstance(widget, QToolButton) and widget.menu():  # it names a choice: a caption
                widget.setObjectName("")
                widget.style().unpolish(widget)
                widget.style().polish(widget)
            elif isinstance(widget, QAbstractScrollArea):
                widget.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
                widget.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            elif isinstance(widget, CONTROLS):
                widget.setFixedSize(0, 0)  # the view would show a hidden one again
        self._tidied.update(new)
        self.widget.layout().activate()  # type: ignore[union-attr]
        return bool(new)

    def _fit(self) -> Task[None]:
        choose(self.view, self.subject.arrangement.choices.get(self.view.key, {}))  # a lesson's
        yield from super()._fit()
        bars = [area.verticalScrollBar() for area in self._areas()]
        places = [(bar, bar.value(), 0 < bar.value() == bar.maximum()) for bar in bars]
        if self._is_size_free:
            yield from self._take_shape_of_table()
        for more in (1.2, 1.45, _MOST_SHRINKING, 1):  # what will never fit stays large
            if any(bar.maximum() for bar in bars):
                self._resize(more)
                yield from self._settle()
        for table in (area for area in self._areas() if isinstance(area, QTableView)):
            table.setMaximumSize(table.size() - table.viewport().size() + _whole_cells(table))
        yield from self._settle()
        for bar, value, was_at_end in places:
            bar.setValue(bar.maximum() if was_at_end else value)
        if self.view.frame is None:
            raise _nothing_in(self._kind)

    def _areas(self) -> list[QAbstractScrollArea]:
        areas = self.view.findChildren(QAbstractScrollArea)
        return [area for area in areas if area.isVisible() and not isinstance(area, QHeaderView)]

    def _take_shape_of_table(self) -> Task[None]:
        match self._areas():
            case [QTableView() as table] if not table.horizontalHeader().stretchLastSection():
                shape = self.widget.size() - table.viewport().size() + _cells_to_show(table)
                shape = shape.expandedTo(self.widget.minimumSizeHint())
                self.size = 2 * shape.width(), 2 * shape.height()
                self.area = shape.width() * shape.height() / theme.scale**2
                yield from super()._fit()


class WindowStudio(Studio):
    """The window's panels, without its menus, files and preferences."""

    title, usual_size, area = "Perceptron Lab", (1920, 1080), 1600 * 900

    def _contents(self) -> QLayout:
        self.background = theme.colours.window
        actions = {name: QAction(record.name, self.widget) for name, record in ACTIONS.items()}
        for name, record in ACTIONS.items():
            if record.glyph:
                actions[name].setIcon(icon(record.glyph))
        gap, stage = theme.GAP, Stage(self.lab, self.subject.arrangement)
        middle = column(stage, margin=(gap, gap, gap, 3))
        whole = column(
            Transport(self.lab, actions, self.subject.arrangement.presenting),
            middle,
            TimelineBar(self.lab),
            gap=0,
        )
        whole.setStretch(1, 1)
        return whole


def studio_for(subject: Subject, view: str) -> Studio:
    if view == WINDOW:
        return WindowStudio(subject)
    kind = find_view(view)
    if not kind.applies(subject.snapshot):
        raise _nothing_in(kind)
    return ViewStudio(subject, kind)


def _cells_to_show(table: QTableView) -> QSize:
    whole = QSize(table.horizontalHeader().length(), table.verticalHeader().length())
    return (
        whole if whole == whole.boundedTo(_LARGEST_TABLE) else whole.boundedTo(_whole_cells(table))
    )


def _whole_cells(table: QTableView) -> QSize:
    """The room less any cells that it cuts: half a number would mislead."""
    room = table.viewport().size()
    cut = table.columnAt(room.width())
    width = table.columnViewportPosition(cut) if cut > 0 else room.width()
    return QSize(width, room.height() - room.height() % table.verticalHeader().defaultSectionSize())


def _nothing_in(kind: type[View]) -> InputError:
    return InputError(
        f"The view '{kind.key}' has nothing to show for this experiment. Choose another."
    )
