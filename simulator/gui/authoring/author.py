"""The lesson being made. It outlasts the window's work, so its steps can come from anywhere."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from simulator.errors import InputError
from simulator.experiment.lessons import captures, handout
from simulator.experiment.lessons.draft import Draft
from simulator.experiment.lessons.model import Lesson, Step
from simulator.experiment.snapshot import Place
from simulator.experiment.storage import SUFFIX
from simulator.gui import preferences, scenes
from simulator.gui.authoring.editor import Editor
from simulator.gui.autosave import Autosave
from simulator.gui.files import Then, ask_to_save
from simulator.gui.focus import Frame

if TYPE_CHECKING:
    from simulator.gui.window import Window

_AUTOSAVE_AFTER = 3000  # milliseconds


class Author(QObject):
    changed = Signal()
    said = Signal(str, bool)  # and whether it is a refusal

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window, self._lab = window, window.lab
        self.draft, self.path = Draft(), Path()
        self.step = -1  # the one being written, if there are any
        self.editor: Editor | None = None
        self._saved: Lesson | None = self.draft.lesson
        self._captured: tuple[object, object] = (None, None)  # the last snapshot, and its bytes
        self._autosave = Autosave()
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_AFTER)
        self._timer.timeout.connect(self._keep)

    @property
    def is_unsaved(self) -> bool:
        return self.draft.lesson is not self._saved and bool(self.draft.lesson.steps)

    def show(self) -> Editor:
        self.editor = self.editor or Editor(self._window, self)
        self.editor.show()
        self.editor.raise_()
        self.editor.activateWindow()
        return self.editor

    def restyle(self) -> None:
        editor, self.editor = self.editor, None
        if editor:
            was_showing = editor.isVisible()
            editor.dispose()
            if was_showing and not self._window.arrangement.presenting:
                self.show()

    def begin(self, start: Lesson | None = None) -> None:
        self.guard(partial(self._take_up, start))

    def begin_from_open_lesson(self) -> None:
        if place := self._lab.frame and self._lab.frame.snapshot.place:
            self.begin(place.lesson)

    def recover(self, lesson: Lesson, orphan: Path) -> None:
        def adopt() -> None:
            self._take_up(lesson)
            self._saved = None
            self._autosave.adopt(orphan)
            self.changed.emit()

        self.guard(adopt)

    def _take_up(self, start: Lesson | None) -> None:
        self.draft, self.path = Draft(start), Path()
        self._saved = self.draft.lesson
        self._autosave.discard()
        self.revise(lambda draft: None, 0)
        self.show()

    def revise(self, change: Callable[[Draft], None], step: int | None = None) -> None:
        """Make a change, and go to `step`."""
        try:
            change(self.draft)
        except InputError as error:
            self.said.emit(str(error), True)
            return
        self.step = min(
            max(self.step if step is None else step, 0), len(self.draft.lesson.steps) - 1
        )
        if not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def capture(self, again: bool = False) -> None:
        """The window's scene as a step after the present one, or `again` as that one's scene."""
        if (frame := self._lab.frame) is None:
            return
        self._lab.play(False)
        fields: dict[str, Any] = scenes.staging_of(self._window, frame)

        def add() -> None:
            editor, after = self.show(), self.step + 1
            self._captured = frame.snapshot, fields["captured"]
            if again and after:
                self.revise(lambda draft: draft.change_step(self.step, **fields))
                self.said.emit("The step has the window's scene now.", False)
            else:
                step = Step(title=f"Step {len(self.draft.lesson.steps) + 1}", text="", **fields)
                self.revise(lambda draft: draft.insert(after, step), after)
                editor.start_writing()

        self._lab.send(
            lambda _: fields.update(captured=captures.capture(frame.snapshot)),
            label="Capturing",
            then=add,
        )

    def try_step(self) -> None:
        """As a student would find it on coming back to it."""
        place = Place(copy(self.draft.lesson)).at(self.step)  # a copy, so no run is carried on
        files = self._window.files
        files.guard(partial(self._lab.go_to, place, then=files.start_afresh))

    def holds(self, frame: Frame | None) -> bool:
        """Whether the window's work is in one of the steps, and so cannot be lost."""
        snapshot, captured = self._captured
        kept = any(step.captured is captured for step in self.draft.lesson.steps)
        return bool(frame and kept and frame.snapshot is snapshot)

    def save(self, then: Then | None = None) -> None:
        name = self.path.name or f"{_file_name(self.draft.lesson.title)}{SUFFIX}"
        chosen = partial(self.save_to, then=then)
        self._window.files.ask("Save the lesson", f"Lessons (*{SUFFIX})", chosen, name)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        lesson = self.draft.lesson

        def saved() -> None:
            self.path, self._saved = path, lesson
            self._keep()
            preferences.add_recent(path)
            self.changed.emit()
            self.said.emit(f"Saved. {path.name} is all that students need.", False)
            if then:
                then()

        self._lab.send(lambda _: handout.saving(lesson, path), label="Saving", then=saved)

    def guard(self, then: Then) -> None:
        if self.is_unsaved:
            why = "The lesson that you are making has changed since it was saved."
            save = partial(self.save, then)
            ask_to_save(self._window, "Save your lesson first?", why, save, then)
        else:
            then()

    def _keep(self) -> None:
        if self.is_unsaved and self._lab.frame:
            place = handout.first_place(self.draft.lesson)._replace(is_handout=True)
            self._autosave.keep(replace(self._lab.frame.snapshot, place=place))
        else:
            self._autosave.discard()

    def close(self, keep_work: bool) -> None:
        self._timer.stop()
        if self.editor:
            self.editor.dispose()
        self._keep() if keep_work else self._autosave.discard()
        self._autosave.close()


def _file_name(title: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in title.lower()).split()) or "lesson"
