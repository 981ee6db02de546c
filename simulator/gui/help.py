"""Help: the keys, made from the actions; the settings, from their declarations; and the credits."""

from collections.abc import Mapping
from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QButtonGroup, QTextBrowser, QWidget

from simulator import __version__
from simulator.experiment.lessons.library import all_lessons
from simulator.experiment.settings import SPECS
from simulator.gui import theme
from simulator.gui.actions.record import Action, Entry
from simulator.gui.messages import log_path
from simulator.gui.panels.sidebar import SECTIONS
from simulator.gui.sheet import Sheet, matches, search_field
from simulator.gui.widgets import STRETCH, Panel, column, row, tool
from simulator.locations import RESOURCES

KEYS, SETTINGS, ABOUT = "Shortcuts", "Settings", "About"
Groups = dict[str, list[tuple[str, str]]]  # under each heading, terms with their meanings
_COLUMNS = 3

_MADE_WITH = [
    ("Qt", "Qt and Qt for Python, by The Qt Company, under the LGPL 3."),
    (
        "Libraries",
        "pyqtgraph, NumPy, Numba, ContourPy, ziamath, msgspec, CleverCSV, chardet, "
        "python-calamine, ONNX, Pillow, platformdirs and threadpoolctl.",
    ),
    ("Typeface", "Inter, by the Inter Project Authors, under the SIL Open Font License."),
    ("Colours", "Those of classes and curves are after Masataka Okabe and Kei Ito."),
]


def keys_by_menu(menus: Mapping[str, list[Entry]]) -> Groups:
    def written(keys: tuple[str, ...]) -> str:
        native = QKeySequence.SequenceFormat.NativeText
        return " or ".join(QKeySequence(key).toString(native) for key in keys)

    groups: Groups = {}
    presenting = []
    for title, entries in menus.items():
        actions = [entry for entry in entries if isinstance(entry, Action)]
        groups[title.replace("&", "")] = [(written(a.keys), a.name) for a in actions if a.keys]
        for action in actions:  # Left and Right are for those who have asked for them
            if keys := tuple(key for key in action.clicker if key not in ("Left", "Right")):
                presenting.append((written(keys), action.name))
    return groups | {"While presenting": presenting}


def settings_by_section() -> Groups:
    groups: Groups = {title: [] for title in SECTIONS}
    for spec in SPECS.values():
        groups.setdefault(spec.group or "Elsewhere", []).append((spec.title, spec.help))
    return groups


def about() -> Groups:
    credits = (RESOURCES / "datasets" / "CREDITS.md").read_text(encoding="utf-8")
    rows = (line.split("|") for line in credits.splitlines() if line.startswith("| `"))
    return {
        "Perceptron Lab": [
            (f"Version {__version__}", "A simulator for teaching neural networks."),
            ("Privacy", "It needs no connection, and sends nothing anywhere."),
            ("Log of errors", str(log_path())),
        ],
        "Made with": _MADE_WITH,
        "Data": [(row[1], row[2]) for row in rows],
        "Sources of the lessons": [(one.title, "\n".join(one.sources)) for one in all_lessons()],
    }


def _cell(text: str) -> str:
    return escape(text.replace("`", "")).replace("\n", "<br>")


def _table(groups: Groups, share: int) -> str:
    html, gap = "", theme.px(2)
    for title, entries in groups.items():
        style = f"color: {theme.colours.accent}; font-weight: 600; padding-top: {5 * gap}px"
        html += f'<tr><td colspan="2" style="{style}">{escape(title)}</td></tr>'
        for term, meaning in entries:
            html += f'<tr><td width="{share}%" style="font-weight: 600">{_cell(term)}</td>'
            html += f"<td>{_cell(meaning)}</td></tr>"
    return f'<table width="100%" cellspacing="0" cellpadding="{gap}">{html}</table>'


def _in_columns(groups: Groups) -> str:
    columns: list[Groups] = [{} for _ in range(_COLUMNS)]
    for title, entries in groups.items():
        min(columns, key=lambda one: sum(len(e) + 2 for e in one.values()))[title] = entries
    cells = "".join(f'<td width="33%">{_table(one, 36)}</td>' for one in columns)
    return f'<table width="100%" cellspacing="{theme.px(6)}"><tr>{cells}</tr></table>'


class HelpSheets(Sheet):
    def __init__(self, window: QWidget, menus: Mapping[str, list[Entry]], page: str) -> None:
        super().__init__(window, "Help", 1080, 800)
        self.finished.connect(self.deleteLater)
        self._groups = {KEYS: keys_by_menu(menus), SETTINGS: settings_by_section(), ABOUT: about()}
        self.search, self.text = search_field("Search the help"), QTextBrowser(openLinks=False)
        self.search.textChanged.connect(self._fill)
        self.text.setAccessibleName("Help")
        self._pages = QButtonGroup(self)
        for name in (KEYS, SETTINGS, ABOUT):
            button = tool(name, clicked=self._fill)
            button.setFont(theme.font(theme.LARGE, bold=True))
            button.setCheckable(True)
            button.setChecked(name == page)
            self._pages.addButton(button)
        card = Panel()
        card.setLayout(column(self.text, margin=(14, 6, 6, 6)))
        header = row(
            *self._pages.buttons(), STRETCH, self.search, tool("Close", "close", self.reject)
        )
        self.setLayout(column(header, card, margin=12))
        self._fill()
        self.search.setFocus()

    def _fill(self) -> None:
        page = next(button.text() for button in self._pages.buttons() if button.isChecked())
        query = self.search.text()
        found = {
            title: kept
            for title, entries in self._groups[page].items()
            if (kept := [e for e in entries if matches(query, " ".join((title, *e)))])
        }
        html = _in_columns(found) if page == KEYS else _table(found, 22)
        self.text.setHtml(html if found else "<p>Nothing matches. Try fewer words.</p>")
