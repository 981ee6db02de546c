"""Actions to export."""

from simulator.gui.actions.record import Entry

MENU: list[Entry] = []
