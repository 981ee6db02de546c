"""Every weight in a table, to read, type over or freeze."""

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from simulator.engine.network import LinkId
from simulator.experiment import edits
from simulator.experiment.settings import read_number
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.symbols import Names
from simulator.gui.views.base import Slot, View
from simulator.gui.views.number_tools import NumberTools
from simulator.gui.views.tables.sheet import Column, Sheet, room_for
from simulator.gui.widgets import column
from simulator.notation import fixed


def weight_columns(frame: Frame, lab: Lab) -> list[Column]:
    structure, weights, cursor = frame.moment.structure, frame.moment.network.weights, frame.cursor
    names, links, decimals = (
        Names(structure, frame.focus.notation),
        structure.first_links,
        frame.focus.decimals,
    )
    room = room_for(decimals)

    def value(entry: int) -> str:
        if cursor and cursor.is_applied and frame.hides_result:
            return "?"
        return "pruned" if structure.pruned[entry] else fixed(weights[entry], decimals)

    def type_in(entry: int, text: str) -> None:
        lab.edit(edits.set_weights, {structure.link_id(links[entry]): read_number(text)})

    def freeze(entry: int, frozen: bool) -> None:
        lab.edit(edits.freeze, [structure.link_id(links[entry])], frozen)

    def worked_out(title: str, values: np.ndarray, known: np.ndarray) -> Column:
        def cell(entry: int) -> str:
            return (
                ""
                if not known[entry]
                else "?"
                if frame.hides_result
                else fixed(values[entry], decimals)
            )

        return Column(title, cell, room)

    columns = [
        Column("Weight", lambda entry: names.weight(links[entry]).text, "w₀₀₀⁽⁰⁾"),
        Column(
            "From",
            lambda entry: names.out(structure.sources[links[entry]]).text.replace("1", "bias"),
            "z₀₀⁽⁰⁾",
            colour=lambda _: theme.colours.muted,
        ),
        Column(
            "To",
            lambda entry: names.out(structure.targets[links[entry]]).text,
            "z₀₀⁽⁰⁾",
            colour=lambda _: theme.colours.muted,
        ),
        Column(
            "Value",
            value,
            room,
            type_in,
            lambda entry: (
                theme.colours.series[int(weights[entry] > 0)]
                if weights[entry]
                else theme.colours.muted
            ),
        ),
        Column("Frozen", lambda entry: bool(structure.frozen[entry]), edit=freeze),
    ]
    if cursor and len(cursor.trace.change) == len(weights):
        trace, known = cursor.trace, cursor.known_changes()
        columns += [
            worked_out("∂E/∂w", trace.gradient, known),
            worked_out("Δw", trace.change, known),
        ]
        if cursor.is_applied:
            columns.append(
                Column(
                    "Was", lambda entry: fixed(trace.before.network.weights[entry], decimals), room
                )
            )
    return columns


class WeightsView(View):
    key, title, slot = "weight-table", "Weights", Slot.DETAIL
    interval = 0.15

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.sheet, self.numbers = Sheet(lab, "Weights"), NumberTools(lab)
        self.setLayout(column(self.sheet))
        self.sheet.selectionModel().currentRowChanged.connect(self._select)

    def tools(self) -> list[QWidget]:
        return self.numbers.widgets

    def job(self, frame: Frame) -> Job:
        return lambda: weight_columns(frame, self.lab)

    def draw(self, frame: Frame, columns: list[Column]) -> None:
        structure, selected = frame.moment.structure, frame.focus.selected
        link = structure.find(selected) if isinstance(selected, LinkId) else None
        stepped = frame.cursor.step.entry if frame.cursor else None
        self.frame = None  # so that keeping the current cell is not taken for a choice
        self.sheet.set(
            columns,
            len(structure.initial),
            stepped if link is None else int(structure.entries[link]),
        )
        self.numbers.draw(frame.focus)

    def _select(self, index: QModelIndex) -> None:
        if self.frame and index.isValid():
            structure = self.frame.moment.structure
            self.lab.look(selected=structure.link_id(structure.first_links[index.row()]))
