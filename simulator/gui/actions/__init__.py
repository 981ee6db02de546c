"""Every action, by menu."""

from simulator.gui.actions import compare, edit, file, help, lessons, network, present, run, view
from simulator.gui.actions.record import Action, Entry

MENUS: dict[str, list[Entry]] = {
    "&File": file.MENU,
    "&Edit": edit.MENU,
    "&Run": run.MENU,
    "&Network": network.MENU,
    "&Compare": compare.MENU,
    "&View": view.MENU,
    "&Lessons": lessons.MENU,
    "&Present": present.MENU,
    "&Help": help.MENU,
}
ACTIONS = {
    entry.id: entry for menu in MENUS.values() for entry in menu if isinstance(entry, Action)
}
