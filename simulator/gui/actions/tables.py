"""Actions on tables."""

from simulator.gui import files
from simulator.gui.actions.record import Action, Entry

MENU: list[Entry] = [
    Action(
        "open-table",
        "Open a table…",
        lambda w: w.files.ask("Open a table", files.TABLES, w.files.open),
        ("Ctrl+T",),
        "table",
    ),
]
