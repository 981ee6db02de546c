"""Ways to read a doubtful column as numbers after all. Only the user can choose one."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simulator.data.columns import number_readings
from simulator.data.grid import SEPARATOR
from simulator.data.phrases import counted, listed, quoted
from simulator.data.spelling import NUMBER_GAPS, is_number
from simulator.data.table import LARGEST, NUMBER, Column, Table, number_label


class Remedy(NamedTuple):
    title: str
    column: Column
    notice: str

    def applied_to(self, table: Table) -> Table:
        old = table.columns[table.position(self.column.name)]
        columns = tuple(self.column if column is old else column for column in table.columns)
        notices = [notice for notice in table.notices if not notice.startswith(old.doubt)]
        return replace(table, columns=columns, notices=(*notices, self.notice))


def remedies(column: Column) -> list[Remedy]:
    """One for each decimal mark that suits all the numbers. Words become gaps."""
    if not column.doubt:
        return []
    labels = column.labels
    cells = [label if is_number(label) else "" for label in labels]
    words = [c for c, label in enumerate(labels) if not (cells[c] or label in NUMBER_GAPS)]
    readings = list(number_readings(SEPARATOR.join(cells)).values())
    made = []
    for reading in readings:
        title, said = "Count words as gaps", []
        if len(readings) > 1:
            code = int(np.argmax(np.abs(readings[0] - readings[1]) > 0))
            meaning = f"{labels[code]} as {number_label(reading[code])}"
            title, said = f"Read {meaning}", [f"Read {meaning}, and the others likewise."]
        if words:
            gaps = counted(int(np.isin(column.codes, words).sum()), "gap")
            said.append(f"Made {gaps} of {listed([labels[code] for code in words])}.")
        values = np.append(np.where(np.abs(reading) > LARGEST, np.nan, reading), np.nan)
        notice = " ".join([f"Column {quoted(column.name)}:", *said])
        made.append(Remedy(title, Column(column.name, NUMBER, values[column.codes]), notice))
    return made
