"""The series in time that come with the program."""

from dataclasses import replace

import numpy as np

from simulator.arrays import Bools
from simulator.data.generators import Request
from simulator.data.reader import read_table
from simulator.data.table import NUMBER, Column, Table, Tables
from simulator.locations import RESOURCES

SUNSPOTS, SINES = "sunspots", "sines"
SIGNALS = {SUNSPOTS: "Sunspots", SINES: "Sum of sines"}
_WAVES = ((1.0, 25.0), (0.5, 9.3))  # amplitude and period
_LAST_TRAINING_YEAR = 1920  # as in Weigend, Huberman and Rumelhart (1990)


def signal_tables(key: str, request: Request) -> Tables:
    if key == SUNSPOTS:
        table = replace(read_table(RESOURCES / "datasets" / "sunspots.csv"), name=SIGNALS[key])
        early = table.columns[0].values <= _LAST_TRAINING_YEAR
        return Tables(_rows(table, early), _rows(table, ~early))
    times = np.arange(1.0, request.points + 1)
    waves = sum(size * np.sin(2 * np.pi * times / period) for size, period in _WAVES)
    columns = Column("t", NUMBER, times), Column("x", NUMBER, request.jitter(np.asarray(waves)))
    return Tables(Table(SIGNALS[key], columns))


def _rows(table: Table, chosen: Bools) -> Table:
    return replace(table, columns=tuple(replace(c, values=c.values[chosen]) for c in table.columns))
