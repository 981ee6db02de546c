"""Every action, by menu."""

from simulator.gui.actions import compare, edit, file, lessons, network, run, view
from simulator.gui.actions.record import Action, Entry

MENUS: dict[str, list[Entry]] = {
    "&File": file.MENU,
    "&Edit": edit.MENU,
    "&Run": run.MENU,
    "&Network": network.MENU,
    "&Compare": compare.MENU,
    "&View": view.MENU,
    "&Lessons": lessons.MENU,
}
ACTIONS = {
    entry.id: entry for menu in MENUS.values() for entry in menu if isinstance(entry, Action)
}
