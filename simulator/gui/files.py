"""Opening and saving, and the guard on unsaved work."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QFileDialog, QMessageBox

from simulator.experiment import storage
from simulator.experiment.experiment import Experiment
from simulator.experiment.lessons import handout
from simulator.experiment.settings.data import TABLE
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import SUFFIX
from simulator.gui import importing, preferences
from simulator.gui.autosave import Autosave
from simulator.gui.focus import Frame
from simulator.gui.panels.banner import Ways

if TYPE_CHECKING:
    from simulator.gui.window import Window

EXPERIMENTS = f"Experiments (*{SUFFIX})"
OPENABLE = f"Experiments and lessons (*{' *'.join(handout.SUFFIXES)})"
TABLES = "Tables (*.csv *.tsv *.txt *.data *.gz *.xlsx *.xls *.ods);;All files (*)"
_AFTER_EDIT, _WHILE_TRAINING = 1500, 15_000  # milliseconds until an autosave
Button = QMessageBox.StandardButton
Then = Callable[[], object]
Reading = Generator[float, None, Snapshot]  # it yields its progress, and can be cancelled


def ask_to_save(window: Window, text: str, why: str, save: Then, discard: Then) -> None:
    box = QMessageBox(window, text=text, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle("Unsaved work")
    box.setInformativeText(why)
    box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
    box.setDefaultButton(Button.Save)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.button(Button.Save).clicked.connect(lambda: save())
    box.button(Button.Discard).clicked.connect(lambda: QTimer.singleShot(0, window, discard))
    box.open()


def has_own_table(snapshot: Snapshot) -> bool:
    """Rather than one that came inside a lesson."""
    place = snapshot.place
    return snapshot.moment.settings.data == TABLE and not (place and place.scene.captured)


class Files(QObject):
    def __init__(self, window: Window, path: Path | None) -> None:
        super().__init__(window)
        self._window, self._lab = window, window.lab
        self.path, self.is_unsaved = path, False
        self._saved: Snapshot | None = None  # as last opened or saved
        self._predates_lecture = False  # whether the unsaved work does
        self.autosave = Autosave()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._autosave)
        self._lab.edited.connect(self._note_edit)
        self._lab.advanced.connect(self._follow)

    def _note_edit(self) -> None:
        self._set_unsaved(True)
        if not 0 <= self._timer.remainingTime() <= _AFTER_EDIT:
            self._timer.start(_AFTER_EDIT)

    def _follow(self, frame: Frame) -> None:
        """Training counts as work on a file or a table. An untouched lesson can be run again."""
        self._saved = self._saved or frame.snapshot
        last, place = self._lab.previous, frame.snapshot.place
        if last is None and place and place.is_handout:
            self.path = None  # so that Save never writes over a lesson
        if last and frame.snapshot.run.timeline is not last.snapshot.run.timeline:
            is_own = self.path is not None or has_own_table(frame.snapshot)
            if is_own and frame.snapshot.run.timeline is not self._saved.run.timeline:
                self._set_unsaved(True)
            if self.is_unsaved and not self._timer.isActive():
                self._timer.start(_WHILE_TRAINING)

    def _autosave(self) -> None:
        if self.is_unsaved and self._lab.frame:
            self.autosave.keep(handout.as_work(self._lab.frame.snapshot))

    def _set_unsaved(self, unsaved: bool) -> None:
        self.is_unsaved = unsaved
        self._window.setWindowModified(unsaved)

    def _opened(self, path: Path) -> None:
        status = self._lab.worker.status
        is_lesson = status and status.snapshot.place and status.snapshot.place.is_handout
        preferences.add_recent(path)
        self.start_afresh(None if is_lesson else path)

    def start_afresh(self, path: Path | None = None) -> None:
        """The work in the worker has just been opened, or saved."""
        self._predates_lecture = False
        status = self._lab.worker.status
        self.path, self._saved = path, status.snapshot if status else None
        self._set_unsaved(False)
        self.autosave.discard()
        if path:
            preferences.add_recent(path)
        self._window.name_itself()

    def begin_lecture(self) -> None:
        self._predates_lecture = self.is_unsaved

    @property
    def _is_demonstration(self) -> bool:
        """Changes made to a lesson before an audience. Undo brings them back if they are missed."""
        frame = self._lab.frame
        is_lesson = frame and frame.snapshot.place and not has_own_table(frame.snapshot)
        is_own = self.path or self._predates_lecture or not is_lesson
        return self._window.arrangement.presenting and not is_own

    def guard(self, then: Then, closing: bool = False) -> None:
        """Go on to `then` at once, or when the user has saved or given up unsaved work."""
        is_captured = self.path is None and self._window.author.holds(self._lab.frame)
        if not self.is_unsaved or is_captured or (self._is_demonstration and not closing):
            then()
            return
        self._lab.play(False)
        why = "The network, its data and its history have changed since they were saved."
        ask_to_save(self._window, "Save your work first?", why, partial(self.save, then), then)

    def ask(self, title: str, kinds: str, chosen: Callable[[Path], object], name: str = "") -> None:
        """For a file to open, or with a suggested `name`, for one to write."""
        dialog = QFileDialog(
            self._window, title, preferences.recall("folder", str(Path.home())), kinds
        )
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(
            QFileDialog.FileMode.AnyFile if name else QFileDialog.FileMode.ExistingFile
        )
        if name:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(Path(name).suffix)
            dialog.selectFile(name)
        dialog.fileSelected.connect(
            lambda file: preferences.remember("folder", str(Path(file).parent))
        )
        dialog.fileSelected.connect(lambda file: chosen(Path(file)))
        dialog.open()

    def save(self, then: Then | None = None) -> None:
        self.save_to(self.path, then) if self.path else self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        name = self.path.name if self.path else f"experiment{SUFFIX}"
        self.ask("Save the experiment", EXPERIMENTS, partial(self.save_to, then=then), name)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        def saved() -> None:
            self.start_afresh(path)
            if then:
                then()

        self._lab.send(
            lambda experiment: storage.save(handout.as_work(experiment.snapshot), path), then=saved
        )

    def open(self, path: Path) -> None:
        """An experiment, a lesson or a table, by its ending. An unreadable one changes nothing."""
        if path.suffix.lower() in handout.SUFFIXES:
            self.replace_work(
                path.name, partial(handout.loading, path), partial(self._opened, path)
            )
        else:
            importing.open_table(self._window, path)

    def replace_work(
        self, name: str, read: Callable[[], Snapshot | Reading], then: Then | None = None
    ) -> None:
        """`read` is called in the worker, once unsaved work has been seen to."""

        def replace(experiment: Experiment) -> Iterator[float]:
            work = read()
            snapshot = work if isinstance(work, Snapshot) else (yield from work)
            experiment.replace_all(f"Open {name}", snapshot)

        def go_on() -> None:
            self._lab.play(False)
            self._lab.send(replace, label=f"Opening {name}", then=then or self.start_afresh)

        self.guard(go_on)

    def offer_recovery(self) -> None:
        if orphans := self.autosave.orphans():
            path = orphans[0]
            when = datetime.fromtimestamp(path.stat().st_mtime)
            ways: Ways = {
                "Recover": partial(self._recover, path),
                "Discard": lambda: path.unlink(True),
            }
            text = f"The program ended with unsaved work, last kept on {when:%d %B at %H:%M}."
            self._window.banner.tell(text, ways=ways, stays=True)

    def _recover(self, path: Path) -> None:
        def recovered() -> None:
            self.start_afresh()
            status = self._lab.worker.status
            if status and status.snapshot.place and status.snapshot.place.is_handout:
                self._window.author.recover(status.snapshot.place.lesson, path)
            else:
                self._set_unsaved(True)
                self.autosave.adopt(path)

        self.replace_work("the recovered work", partial(handout.loading, path), recovered)

    def close(self, keep_work: bool) -> None:
        self._timer.stop()
        self._autosave() if keep_work else self.autosave.discard()
        self.autosave.close()
