"""Actions on tables."""

from simulator.experiment.settings.data import TABLE
from simulator.gui import files, importing
from simulator.gui.actions.record import Action, Entry

MENU: list[Entry] = [
    Action(
        "open-table",
        "Open a table…",
        lambda w: w.files.ask("Open a table", files.TABLES, w.files.open),
        ("Ctrl+T",),
        "table",
    ),
    Action("paste-table", "Paste a table", importing.paste_table, ("Ctrl+V",)),
    Action(
        "columns",
        "Columns…",
        importing.show_columns,
        ("Ctrl+Shift+T",),
        tip="Choose the table's inputs and target again.",
        enabled=lambda frame: frame.moment.settings.data == TABLE,
    ),
    Action(
        "predict",
        "Predict…",
        importing.show_predictor,
        ("Ctrl+P",),
        tip="The network's answers for an example you type, or for a table.",
    ),
]
