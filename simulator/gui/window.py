"""The main window: it puts the panels together and follows the lesson's scene."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow

from simulator.experiment.lessons.model import Scene
from simulator.experiment.snapshot import Snapshot
from simulator.gui import preferences, scenes, theme
from simulator.gui.authoring.author import Author
from simulator.gui.files import Files, has_own_table
from simulator.gui.focus import Frame
from simulator.gui.icons import program_icon
from simulator.gui.lab import Lab
from simulator.gui.menus import Menus
from simulator.gui.messages import Message
from simulator.gui.panels.arrangement import Arrangement
from simulator.gui.panels.banner import Banner
from simulator.gui.panels.stage import Stage
from simulator.gui.panels.timeline import TimelineBar
from simulator.gui.panels.transport import Transport
from simulator.gui.presenter import Presenter
from simulator.gui.rescue import Rescue
from simulator.gui.style import entering_theme
from simulator.gui.views import VIEWS
from simulator.gui.views.base import Slot
from simulator.gui.widgets import column, holding
from simulator.gui.worker import FLAT_OUT

NAME = "Perceptron Lab"
_FRAME = QSize(8, 40)  # which the system draws round a window, and tells only afterwards


class Window(QMainWindow):
    lab: Lab
    files: Files
    arrangement: Arrangement
    stage: Stage
    banner: Banner
    menus: Menus
    presenter: Presenter
    author: Author

    def __init__(self, first: Callable[[], Snapshot], path: Path | None = None) -> None:
        """`first` is called in the worker, so the window is up while the kernels compile."""
        super().__init__()
        self.setWindowIcon(program_icon())
        self.setWindowTitle(f"{NAME}[*]")
        self.setAcceptDrops(True)
        self.lab = Lab(first)
        self.arrangement = Arrangement()
        self.arrangement.recall()
        self.theme_name: str = preferences.recall("theme", "system")
        self.keeps_pace = False  # whether the first scene leaves the pace alone
        self._may_close = self._keeps_work = False
        self.files, self.menus = Files(self, path), Menus(self)
        self.presenter, self.author, self.rescue = Presenter(self), Author(self), Rescue(self)
        self._staged = self.lab.focus  # as the scene or the user last left it
        self.rebuild()
        self.lab.advanced.connect(self._follow)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.rebuild)
        self.lab.worker.start()

    def rebuild(self) -> None:
        """Make the panels anew in the present theme. They hold no state, so nothing is lost."""
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = self.theme_name == "dark" or (self.theme_name == "system" and system_is_dark)
        old_banner = self.banner if self.centralWidget() else None
        if old_banner:
            self.arrangement.choices.update(self.stage.choices())
        if old := self.takeCentralWidget():
            old.hide()
            old.deleteLater()
        with entering_theme(theme.DARK if is_dark else theme.LIGHT, self.presenter.scale):
            self.setFont(theme.font())  # the window is older than the theme
            self._build(old_banner)

    def _build(self, old_banner: Banner | None) -> None:
        self.menus.restyle()
        self.transport = Transport(self.lab, self.menus.actions, self.arrangement.presenting)
        self.stage = Stage(self.lab, self.arrangement)
        self.banner = Banner(self.lab, self._is_beside_its_setting)
        if old_banner:
            self.banner.take_over(old_banner)
        self.stage.lesson.finished.connect(self.menus.actions["next-lesson"].trigger)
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
        self.presenter.raise_veils()
        self.author.restyle()

    def _is_beside_its_setting(self, message: Message) -> bool:
        sidebar = self.stage.sidebar
        return bool(message.about) and sidebar.isVisible() and sidebar.offers(message.about)

    def take_usual_place(self) -> None:
        if not self.restoreGeometry(preferences.recall("geometry", QByteArray())):
            room = self.screen().availableSize() - _FRAME
            self.resize(min(room.width(), 1600), min(room.height(), 960))

    def reset_preferences(self) -> None:
        self.presenter.stop()
        self.presenter.set_sideways(False)
        preferences.forget_all()
        self.arrangement.recall()
        self.arrangement.text, self.arrangement.every_setting = True, False
        self.theme_name = "system"
        self.showNormal()
        self.take_usual_place()
        self.rebuild()
        if self.lab.frame:
            self._stage_scene(self.lab.frame)

    def set_theme(self, name: str) -> None:
        self.theme_name = name
        preferences.remember("theme", name)
        self.rebuild()

    def show_steps(self) -> None:
        if Slot.DETAIL not in self.arrangement.views and self.arrangement.enlarged is None:
            self.stage.bring_forward(["step"])

    def name_itself(self) -> None:
        frame, name = self.lab.frame, ""
        if self.files.path:
            name = self.files.path.name
        elif frame and frame.snapshot.place and not has_own_table(frame.snapshot):
            name = frame.snapshot.place.lesson.title
        elif frame:
            name = frame.moment.data.name
        title = f"{name.replace('[*]', '[*][*]')}[*] – {NAME}"
        self.setWindowTitle(title if name else f"{NAME}[*]")

    def _follow(self, frame: Frame) -> None:
        last = self.lab.previous
        if last is None or last.snapshot.place is not frame.snapshot.place:
            self._set_scene(frame)
        else:
            scenes.note_preferences(self._staged, self.lab.focus)
            self._staged = self.lab.focus
        steady = last and last.status.running and frame.status.running and last.focus is frame.focus
        if not (
            last and steady and last.status.served == frame.status.served and last.moment.update
        ):
            self.menus.update()
            self.name_itself()

    def _set_scene(self, frame: Frame) -> None:
        place, last = frame.snapshot.place, self.lab.previous
        scene = self._stage_scene(frame)
        if not self.keeps_pace:
            self.lab.worker.set_pace(scene.pace or FLAT_OUT)
        self.keeps_pace = False
        before = last and last.snapshot.place
        is_same_lesson = place and before and place.lesson is before.lesson
        is_saved_work = not (is_same_lesson or (place and place.is_handout)) and frame.moment.update
        if scene.running and not is_saved_work and not self.lab.is_busy:
            self.lab.play(True)

    def _stage_scene(self, frame: Frame) -> Scene:
        place = frame.snapshot.place
        scene = scenes.preferred().under(place.scene if place else Scene())
        self.arrangement.lesson = place is not None
        self.arrangement.take(scene)
        self.stage.set_scene()
        if unknown := [key for key in scene.views or () if key not in VIEWS]:
            self.lab.say(f"This step asks for '{unknown[0][:40]}', which is not a view.")
        self.lab.look(**vars(scenes.focus_for(scene)))
        self._staged = self.lab.focus
        return scene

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
        if (self.files.is_unsaved or self.author.is_unsaved) and not self._may_close:
            event.ignore()
            self.presenter.lift_blank()
            self.author.guard(lambda: self.files.guard(self.leave, closing=True))
        elif self.lab.worker.isRunning():
            self.presenter.stop()
            self.arrangement.remember()
            preferences.remember("geometry", self.saveGeometry())
            self.hide()
            self.lab.close()
            self.author.close(self._keeps_work)
            self.files.close(self._keeps_work)
