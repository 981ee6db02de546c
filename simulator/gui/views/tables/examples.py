"""The examples beside the network's answers: a live truth table, and a place to type exercises."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from simulator.data.dataset import PART_NAMES, TRAIN, VALIDATION, Axis, class_targets
from simulator.engine import measures
from simulator.errors import InputError
from simulator.experiment import edits
from simulator.experiment.settings import read_number
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot, View
from simulator.gui.views.tables.sheet import Column, Sheet, room_for
from simulator.gui.widgets import column, label, push
from simulator.notation import fixed, significant

MOST_ROWS, MOST_COLUMNS = 2000, 24


def example_columns(frame: Frame, lab: Lab) -> list[Column]:
    data, colours, decimals = frame.moment.data, theme.colours, frame.focus.decimals
    net, out = frame.moment.responses_to(slice(MOST_ROWS))
    hidden, target_letter = frame.hides_result, frame.focus.notation.target

    def type_in(side: int, number: int, axis: Axis, row: int, text: str) -> None:
        example = [data.points[row].copy(), data.targets[row].copy()]
        example[side][number] = axis.from_own(read_number(text))
        lab.edit(edits.set_example, row, *example)

    def type_class(row: int, text: str) -> None:
        if text.strip() not in data.classes:
            raise InputError(f"'{text}' is not a class. The classes are {', '.join(data.classes)}.")
        target = class_targets(np.array([data.classes.index(text.strip())]), len(data.classes))[0]
        lab.edit(edits.set_example, row, data.points[row], target)

    def given(title: str, side: int, number: int, axis: Axis) -> Column:
        values = np.round(axis.to_own((data.points, data.targets)[side][:MOST_ROWS, number]), 12)
        widest = max((significant(value, 6) for value in values[:40]), key=len).ljust(4, "0")
        return Column(
            title,
            lambda row: significant(values[row], 6),
            widest,
            partial(type_in, side, number, axis),
        )

    def answer(number: int, axis: Axis) -> Column:
        title = axis.name if data.origin is None else f"Output for {axis.name}"
        return Column(
            title,
            lambda row: "?" if hidden else fixed(axis.to_own(out[number, row]), decimals),
            room_for(decimals),
        )

    columns = [Column("Example", lambda row: f"{row + 1:,}", "0", colour=lambda _: colours.muted)]
    columns += [
        given(axis.name, 0, number, axis) for number, axis in enumerate(data.axes[:MOST_COLUMNS])
    ]
    outputs = list(enumerate(data.outputs[:MOST_COLUMNS]))
    if data.classes:
        chosen, widest = measures.classes_of(net), max(data.classes, key=len)
        right = chosen == data.labels[:MOST_ROWS]
        verdict = Column(
            "Answer",
            lambda row: (
                "?" if hidden else f"{data.classes[chosen[row]]} {'✓' if right[row] else '✗'}"
            ),
            widest + " ✓",
            colour=lambda row: colours.validation if right[row] or hidden else colours.warning,
        )
        columns.append(
            Column(
                f"Class {target_letter}",
                lambda row: data.classes[data.labels[row]],
                widest,
                type_class,
            )
        )
        columns += [verdict]
    else:
        for number, axis in outputs:
            columns.append(
                given(
                    axis.name if data.origin else axis.name.replace("y", target_letter),
                    1,
                    number,
                    axis,
                )
            )
    columns += [answer(number, axis) for number, axis in outputs]
    if (data.membership != TRAIN).any():
        columns.append(
            Column(
                "Used for",
                lambda row: PART_NAMES[data.membership[row]].lower(),
                PART_NAMES[VALIDATION].lower(),
                colour=lambda _: colours.muted,
            )
        )
    return columns


class ExamplesView(View):
    key, title, slot = "examples", "Examples", Slot.DETAIL
    interval = 0.1

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.sheet, self.note = Sheet(lab, "Examples"), label("", "muted", theme.SMALL + 1)
        self.setLayout(column(self.sheet))
        self.add = push("Add", self._add, "Add a copy of the last example, to type over.")
        self.remove = push("Remove", self._remove, "Remove the chosen example, or else the last.")

    def tools(self) -> list[QWidget]:
        return [self.note, self.add, self.remove]

    def job(self, frame: Frame) -> Job:
        return lambda: example_columns(frame, self.lab)

    def draw(self, frame: Frame, columns: list[Column]) -> None:
        data, cursor = frame.moment.data, frame.cursor
        row = int(cursor.trace.rows[cursor.step.example]) if cursor else frame.focus.row
        self.sheet.set(
            columns,
            min(len(data.points), MOST_ROWS),
            row if row is not None and row < MOST_ROWS else None,
        )
        cut = [f"first {MOST_ROWS:,} rows"] * (len(data.points) > MOST_ROWS) + [
            f"first {MOST_COLUMNS} inputs"
        ] * (len(data.axes) > MOST_COLUMNS)
        self.note.setText(
            f"The {' and '.join(cut)}" if cut else "Double-click a value to change it"
        )

    def _add(self) -> None:
        if self.frame:
            data = self.frame.moment.data
            self.lab.edit(
                edits.paint, data.points[-1:], (data.labels if data.classes else data.targets)[-1:]
            )

    def _remove(self) -> None:
        self.lab.edit(
            edits.erase, np.array([self.sheet.currentIndex().row() % max(self.sheet.cells.rows, 1)])
        )
