"""The last updates as a spreadsheet: x, r, y, then every Δw and w."""

from collections.abc import Callable
from copy import copy

from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats
from simulator.experiment.run import Run
from simulator.experiment.settings import Stops
from simulator.experiment.trace import Trace
from simulator.experiment.tuning.procedures import backpropagates
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.symbols import Names
from simulator.gui.views.base import Slot, View
from simulator.gui.views.number_tools import NumberTools
from simulator.gui.views.tables.sheet import Column, Sheet, room_for
from simulator.gui.widgets import column, label
from simulator.notation import fixed, significant

MOST_UPDATES, MOST_WEIGHTS, MOST_UNITS = 100, 40, 8
_WHILE_RUNNING = 12


def recent_traces(run: Run, count: int) -> list[Trace]:
    """By replay, so the log needs no memory and agrees with a rewound run."""
    present, run, traces = run.moment, copy(run), list[Trace]()
    run.seek(present.update - count)
    while run.moment.update < present.update:
        ours, theirs = run.moment.structure, present.structure
        same_links = ours.sizes == theirs.sizes and len(ours.initial) == len(theirs.initial)
        traces = [*traces, Trace(run.moment)] if same_links and backpropagates(run.moment) else []
        before = run.moment.update
        run.advance(1, Stops())
        if run.moment.update == before:
            break
    return traces


def log_columns(frame: Frame, traces: list[Trace]) -> list[Column]:
    structure, decimals = frame.moment.structure, frame.focus.decimals
    names, room, muted = (
        Names(structure, frame.focus.notation),
        room_for(decimals),
        theme.colours.muted,
    )
    passes = [trace.example(0) if len(trace.rows) == 1 else None for trace in traces]
    changes, weights = [t.change for t in traces], [t.after.network.weights for t in traces]
    asked = (
        len(traces) - 1 if frame.cursor and frame.cursor.is_applied and frame.hides_result else None
    )

    def given(title: str, rows: list[Floats | None], at: int) -> Column:
        return Column(
            title, lambda n: "" if (row := rows[n]) is None else significant(row[at], 4), "−0.0000"
        )

    def found(
        title: str,
        rows: list[Floats] | list[Floats | None],
        at: int,
        colour: Callable[[int], str] | None = None,
    ) -> Column:
        def cell(n: int) -> str:
            return (
                "" if (row := rows[n]) is None else "?" if n == asked else fixed(row[at], decimals)
            )

        return Column(title, cell, room, colour=colour)

    columns = [
        Column(
            "Update",
            lambda n: f"{traces[n].after.update:,}",
            f"{frame.moment.update:,}",
            colour=lambda _: muted,
        )
    ]
    if None in passes:
        columns.append(Column("Examples", lambda n: f"{len(traces[n].rows):,}", "0"))
    if not traces or any(passes):
        outs, targets = (
            [p.out if p else None for p in passes],
            [p.targets if p else None for p in passes],
        )
        outputs = structure.layer(-1)[:MOST_UNITS].tolist()
        columns += [
            given(names.out(unit).text, outs, unit)
            for unit in structure.layer(0)[:MOST_UNITS].tolist()
        ]
        columns += [
            given(names.target(unit).text, targets, number) for number, unit in enumerate(outputs)
        ]
        columns += [found(names.out(unit).text, outs, unit) for unit in outputs]
    symbols = [names.weight(link).text for link in structure.first_links[:MOST_WEIGHTS]]
    columns += [
        found(f"Δ{symbol}", changes, entry, lambda _: theme.colours.accent)
        for entry, symbol in enumerate(symbols)
    ]
    return columns + [found(symbol, weights, entry) for entry, symbol in enumerate(symbols)]


class LogView(View):
    key, title, slot = "log", "Log of updates", Slot.DETAIL
    interval = 0.2

    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self.sheet, self.numbers = Sheet(lab, "Log of updates"), NumberTools(lab)
        self.note = label("", "muted", theme.SMALL + 1)
        self.setLayout(column(self.sheet, self.note, gap=0))

    def tools(self) -> list[QWidget]:
        return self.numbers.widgets

    def job(self, frame: Frame) -> Job:
        work = frame.moment.batch_size * len(frame.moment.structure.entries)
        count = min(
            _WHILE_RUNNING if frame.status.running else MOST_UPDATES, 1 + 20_000_000 // work
        )

        def logged() -> tuple[list[Column], int]:
            traces = recent_traces(frame.snapshot.run, count)
            return log_columns(frame, traces), len(traces)

        return logged

    def draw(self, frame: Frame, result: tuple[list[Column], int]) -> None:
        columns, rows = result
        self.sheet.set(columns, rows, rows - 1 if rows else None)
        self.numbers.draw(frame.focus)
        is_cut = len(frame.moment.network.weights) > MOST_WEIGHTS
        self.note.setText(
            "Each update adds a row." + " Press → to make one." * self.gives_hints
            if not rows
            else f"The first {MOST_WEIGHTS} weights are shown." * is_cut
        )
        self.note.setVisible(bool(self.note.text()))
