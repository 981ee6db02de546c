"""The main window: it puts the panels together and follows the lesson's scene."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow

from simulator.experiment.settings.data import TABLE
from simulator.experiment.snapshot import Place, Snapshot
from simulator.experiment.stepping import Grain
from simulator.gui import preferences, theme
from simulator.gui.files import Files
from simulator.gui.focus import Frame, Tool
from simulator.gui.icons import program_icon
from simulator.gui.lab import Lab
from simulator.gui.menus import Menus
from simulator.gui.panels.banner import Banner
from simulator.gui.panels.stage import Arrangement, Stage
from simulator.gui.panels.timeline import TimelineBar
from simulator.gui.panels.transport import Transport
from simulator.gui.style import apply_theme
from simulator.gui.views.base import Slot
from simulator.gui.widgets import column, holding
from simulator.gui.worker import FLAT_OUT

NAME = "Perceptron Lab"


class Window(QMainWindow):
    lab: Lab
    files: Files
    arrangement: Arrangement
    stage: Stage

    def __init__(self, first: Callable[[], Snapshot], path: Path | None = None) -> None:
        """`first` is called in the worker, so the window is up while the kernels compile."""
        super().__init__()
        self.setWindowIcon(program_icon())
        self.setWindowTitle(f"{NAME}[*]")
        self.setAcceptDrops(True)
        self.lab = Lab(first)
        self.arrangement = Arrangement()
        self.theme_name: str = preferences.recall("theme", "system")
        self.keeps_pace = False  # whether the first scene leaves the pace alone
        self._may_close = self._keeps_work = False
        self.files, self.menus = Files(self, path), Menus(self)
        self.rebuild()
        self.lab.advanced.connect(self._follow)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.rebuild)
        self.lab.worker.start()

    def rebuild(self) -> None:
        """Make the panels anew in the present theme. They hold no state, so nothing is lost."""
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = self.theme_name == "dark" or (self.theme_name == "system" and system_is_dark)
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        apply_theme(theme.DARK if is_dark else theme.LIGHT)
        self.menus.restyle()
        self.transport = Transport(self.lab, self.menus.actions)
        self.stage = Stage(self.lab, self.arrangement)
        self.banner = Banner(
            self.lab, lambda message: bool(message.about) and self.stage.sidebar.isVisible()
        )
        self.stage.arranged.connect(self.menus.update)
        self.timeline = TimelineBar(self.lab)
        middle = column(self.banner, self.stage, margin=(theme.GAP, theme.GAP, theme.GAP, 3))
        middle.setStretch(1, 1)
        whole = column(self.transport, middle, self.timeline, gap=0)
        whole.setStretch(1, 1)
        centre = holding(whole)
        self.setCentralWidget(centre)
        centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        centre.setFocus()  # not a field, which would swallow Space

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        preferences.remember("theme", name)
        self.rebuild()

    def show_steps(self) -> None:
        if Slot.DETAIL not in self.arrangement.views and self.arrangement.enlarged is None:
            self.stage.bring_forward(["step"])

    def name_itself(self) -> None:
        frame, name = self.lab.frame, NAME
        if self.files.path:
            name = self.files.path.name
        elif frame and frame.moment.settings.data == TABLE:
            name = frame.moment.data.name
        elif frame and frame.snapshot.place:
            name = frame.snapshot.place.lesson.title
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – {NAME}")

    def _follow(self, frame: Frame) -> None:
        last = self.lab.previous
        if last is None or last.snapshot.place is not frame.snapshot.place:
            self._set_scene(frame.snapshot.place)
        steady = last and last.status.running and frame.status.running and last.focus is frame.focus
        if not (
            last and steady and last.status.served == frame.status.served and last.moment.update
        ):
            self.menus.update()
            self.name_itself()

    def _set_scene(self, place: Place | None) -> None:
        scene = place.scene if place else None
        self.arrangement.lesson = place is not None
        self.arrangement.views.clear()
        self.stage.bring_forward((scene and scene.views) or [])
        if not self.keeps_pace:
            self.lab.worker.set_pace((scene and scene.pace) or FLAT_OUT)
        self.keeps_pace = False
        grain = Grain[scene.grain.upper()] if scene and scene.grain else Grain.EXAMPLE
        values = bool(scene and scene.show_values)
        self.lab.look(
            grain=grain,
            pruner="",
            show_values=values,
            selected=None,
            hovered=None,
            tool=Tool.POINTER,
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        for url in [url for url in event.mimeData().urls() if url.isLocalFile()][:1]:
            self.files.open(Path(url.toLocalFile()))

    def leave(self, keep_work: bool = False) -> None:
        """Close without asking. With `keep_work`, unsaved work is offered at the next launch."""
        self._may_close, self._keeps_work = True, keep_work
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.files.is_unsaved and not self._may_close:
            event.ignore()
            self.files.guard(self.leave)
        elif self.lab.worker.isRunning():
            self.hide()
            self.lab.close()
            self.files.close(self._keeps_work)
