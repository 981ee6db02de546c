"""What the dialogs that read a table have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QProgressBar, QSizePolicy, QWidget

from simulator.data.delimited import CODE_PAGES, NAME_THE_ALPHABET
from simulator.data.reader import Progress, read_table, table_from_text
from simulator.data.table import NUMBER, Table
from simulator.gui import files, theme
from simulator.gui.importing.errand import Errand
from simulator.gui.importing.profiles import Profiled, profiled
from simulator.gui.views.tables import sheet
from simulator.gui.widgets import Choice, Item, Panel, column, label, scrolling

if TYPE_CHECKING:
    from simulator.gui.window import Window

NOTHING_TO_PASTE = "There is no table to paste. Copy some cells in a spreadsheet first."
_STEPS, _NOTICE_LINES = 1000, 6


class Supply(NamedTuple):
    """Where a table comes from: a file, pasted text, or one that is read already."""

    name: str
    content: Path | str | Table
    code_page: str | None = None

    def read(self, progress: Progress) -> Profiled:
        table = self.content
        if isinstance(table, Path):
            table = read_table(table, progress, self.code_page)
        elif isinstance(table, str):
            table = table_from_text(table, self.name, progress)
        return profiled(table, progress)


def supply_in(data: QMimeData) -> Supply | None:
    """What was copied or dragged: a file, or cells."""
    for path in (Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()):
        return Supply(path.name, path)
    text = data.text()
    return Supply("Pasted table", text) if text.strip() else None


def copied() -> Supply | None:
    data = QGuiApplication.clipboard().mimeData()
    return supply_in(data) if data else None


def card(*items: Item, gap: int = theme.GAP, margin: int = 8) -> Panel:
    made = Panel()
    made.setLayout(column(*items, gap=gap, margin=margin))
    return made


def rows_sheet(window: Window, name: str) -> sheet.Sheet:
    made = sheet.Sheet(window.lab, name)
    made.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
    return made


def cells_of(read: Profiled, colours: Sequence[str] = ()) -> list[sheet.Column]:
    """A table's rows for a sheet, after their numbers. A gap is a question mark."""

    def shown(place: int) -> sheet.Column:
        source, muted = read.table.columns[place], theme.colours.muted
        ink = colours[place] if colours else theme.colours.text
        minus = "−" if source.kind == NUMBER else "-"
        return sheet.Column(
            source.name,
            lambda row: source.cell(row).replace("-", minus) or "?",
            read.profiles[place].widest,
            colour=lambda row: ink if source.cell(row) else muted,
        )

    numbers = sheet.Column(
        "Row",
        lambda row: f"{row + 1:,}",
        f"{read.table.rows:,}",
        None,
        lambda _: theme.colours.muted,
    )
    return [numbers, *map(shown, range(len(read.profiles)))]


class Notices(QWidget):
    """A few lines high at most, and absent when there are none."""

    def __init__(self) -> None:
        super().__init__()
        self.text = label("", "muted", theme.SMALL + 1, wrap=True)
        self.text.setAccessibleName("Notices")
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(scrolling(self.text), margin=(4, 0, 0, 0)))
        self.hide()

    def set(self, notices: Sequence[str]) -> None:
        self.text.setText("\n".join(f"•  {notice}" for notice in notices))
        self.setVisible(bool(notices))
        self._fit()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _fit(self) -> None:
        most = round((_NOTICE_LINES + 0.6) * self.text.fontMetrics().lineSpacing())
        self.text.setMinimumHeight(0)  # or it would bound the answer
        wanted = max(self.text.heightForWidth(self.width() - theme.px(16)), 0)
        self.text.setMinimumHeight(wanted)
        self.setFixedHeight(min(wanted + 2, most))


class TableDialog(QDialog):
    """It does not block the window, and closing it cancels whatever it is doing."""

    def __init__(self, window: Window, title: str, width: int, height: int) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle(title)
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(
            min(theme.px(width), window.width() - 32), min(theme.px(height), window.height() - 56)
        )
        self.reading, self.working = Errand(self), Errand(self)
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.problem, self.notices = label("", "problem", wrap=True), Notices()
        self.problem.setAccessibleName("Problem")
        self.problem.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.alphabet = Choice("Alphabet", self._reread, "The code page the file was saved in.")
        self.alphabet.offer({key: f"{name} alphabet" for key, name in CODE_PAGES.items()})
        for widget in (self.bar, self.problem, self.alphabet):
            widget.hide()
        self._last: tuple[Supply, Callable[[Profiled], object]] | None = None
        self.reading.progressed.connect(self.show_progress)
        self.reading.failed.connect(self.refuse)
        self.reading.failed.connect(self._offer_alphabets)
        self.working.failed.connect(self.refuse)
        window.lab.worker.finished.connect(self.close)

    @property
    def is_busy(self) -> bool:
        return self.reading.is_busy or self.working.is_busy

    def ask_for_table(self, title: str, then: Callable[[Supply], object]) -> None:
        def chosen(path: Path) -> None:
            self.activateWindow()
            then(Supply(path.name, path))

        self._window.files.ask(title, files.TABLES, chosen)

    def read(self, supply: Supply, then: Callable[[Profiled], object]) -> None:
        self._last = supply, then
        self.refuse("")
        self.reading.start(supply.read, partial(self._was_read, then))

    def _was_read(self, then: Callable[[Profiled], object], read: Profiled) -> None:
        self.bar.hide()
        self._offer_alphabets(*read.table.notices)
        then(read)

    def _offer_alphabets(self, *messages: str) -> None:
        """Where a message asks for one, or the one that was chosen has spoilt the table."""
        assert self._last
        supply = self._last[0]
        is_asked = supply.code_page is not None or any(NAME_THE_ALPHABET in m for m in messages)
        self.alphabet.setVisible(is_asked and isinstance(supply.content, Path))
        self.alphabet.show_value(supply.code_page or next(iter(CODE_PAGES)))

    def _reread(self, code_page: str) -> None:
        assert self._last
        self.read(self._last[0]._replace(code_page=code_page), self._last[1])

    def show_progress(self, share: float) -> None:
        self.bar.setValue(round(share * _STEPS))
        self.bar.show()

    def refuse(self, text: str) -> None:
        """With no text, the last refusal is taken back."""
        self.bar.hide()
        self.problem.setText(text)
        self.problem.setVisible(bool(text))

    def done(self, result: int) -> None:
        for errand in self.findChildren(Errand):
            errand.close()
        super().done(result)
