"""Actions to compare."""

from simulator.gui.actions.record import Entry

MENU: list[Entry] = []
