"""A comparison's runs on one plot. Clicking one opens it in every view."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QWidget

from simulator.engine.kernels import epochs as log
from simulator.errors import InputError
from simulator.experiment import standings
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.standings import Standing
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, error_name, nearest, nearest_line, set_log
from simulator.gui.views.comparing.figure import NO_CURVE, PARTS, Scales, readings, run_name
from simulator.gui.views.comparing.pens import Pens, within
from simulator.gui.views.comparing.race import Race, race_of
from simulator.gui.views.comparing.sweep import Sweep, sweep_of
from simulator.gui.views.plot import Plot
from simulator.gui.widgets import chip
from simulator.notation import significant

_LEGEND_SHARE = 0.3  # of the view's height, at most


class CompareView(Chart):
    key, title, slot = "compare", "Compare", Slot.CURVE
    interval, leads = 0.08, True
    shown: Race | Sweep

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return snapshot.comparison is not None

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("The errors of the compared runs")
        super().__init__(lab, plot)
        self.validation, self.log_scale, self.log_epochs = (
            chip(name, lambda _: self.refresh(), tip)
            for name, tip in (
                ("Validation", "Plot the validation error, not the training error."),
                ("Log", "Show the error on a log scale."),
                ("Log epochs", "Show the epochs on a log scale, which spreads out quick runs."),
            )
        )
        self.log_scale.setChecked(True)
        self.foot.addWidget(self.log_epochs)
        colours = theme.colours
        self._goal = plot.curve(colours.muted, 1, dashed=True)
        self._opened = plot.curve(theme.washed(colours.accent, 0.28), 7)
        self._thread = plot.curve(colours.accent, 1.4)
        self._thread.setZValue(3)
        self._diverged = plot.marks("x", 10, colours.card, colours.warning, 0.5)
        self._best = plot.marks("d", 16, colours.card, colours.validation)
        self._rings = plot.marks("o", 15, colours.accent, None, 2)
        for item in (self._best, self._rings):
            item.setZValue(7)
        self._pens: list[Pens] = []
        self._looks: object = None
        self._ticks: object = None
        self._study: object = None

    def tools(self) -> list[QWidget]:
        return [self.validation, self.log_scale]

    def _suit_study(self, frame: Frame) -> None:
        """In a race to a goal the times differ by factors, which a log scale shows best."""
        comparison = frame.snapshot.comparison
        if comparison and comparison.study != self._study:
            self._study, stops = comparison.study, comparison.entrants[0].run.stops
            self.log_epochs.setChecked(len(comparison.study.variants) > 1 and stops.stop_error > 0)

    def job(self, frame: Frame) -> Job:
        self._suit_study(frame)
        held_out, logs = self.validation.isChecked(), (self.log_scale, self.log_epochs)
        log_error, log_epochs = (button.isChecked() for button in logs)

        def figure() -> Race | Sweep:
            if (comparison := frame.snapshot.comparison) is None:
                raise InputError("Nothing is being compared. Start from the Compare menu.")
            column = list(PARTS)[held_out and _has_validation(frame)]
            of = sweep_of if comparison.study.sweep else race_of
            return of(frame.snapshot, Scales(column, log_error, log_epochs))

        return figure

    def display(self, frame: Frame) -> None:
        shown, plot = self.shown, self.plot
        is_sweep = isinstance(shown, Sweep)
        self.validation.setVisible(not is_sweep and _has_validation(frame))
        self.log_epochs.setVisible(not is_sweep)
        set_log(plot.up, shown.scales.log_error)
        set_log(plot.across, shown.scales.log_epochs and not is_sweep)
        errors = {error_name(runs[0].entrant.run.moment) for runs in shown.variants.values()}
        plot.up.name(errors.pop() if len(errors) == 1 else "Each run's own error")
        plot.show_box(shown.box)
        looks = is_sweep, [stroke.key[1:4] for stroke in shown.strokes]
        if looks != self._looks:
            self._clear()
            self._looks, self._pens = looks, [Pens(plot, s.key, is_sweep) for s in shown.strokes]
        if isinstance(shown, Sweep):
            self._display_sweep(shown, frame.snapshot.entrant)
        else:
            self._display_race(shown)
        self.legend.set(
            [s.key for s in shown.strokes] + (shown.keys if isinstance(shown, Sweep) else [])
        )
        is_open = frame.snapshot.entrant is not None
        self.say(
            shown.note, _opened(frame.snapshot), hint="" if is_open else "Click a run to open it."
        )

    def resizeEvent(self, event: object) -> None:
        self.legend.limit(max(2, int(_LEGEND_SHARE * self.height() / self.legend.row_height)))

    def _clear(self) -> None:
        for pens in self._pens:
            pens.remove()
        for item in (
            self._goal,
            self._opened,
            self._thread,
            self._diverged,
            self._best,
            self._rings,
        ):
            item.setData(*NO_CURVE)

    def _display_race(self, race: Race) -> None:
        self._name_across("Epoch", None, whole=True)
        for number, (label, runs) in enumerate(race.variants.items()):
            threads = [c for run, c in race.threads if run.entrant.label == label and len(runs) > 1]
            phase = (number + 0.5) / len(race.strokes)
            self._pens[number].set(race.strokes[number], threads, race.box, phase)
        opened, is_one_of_many = within(race.opened, race.box), len(race.strokes[0].band[0]) > 0
        self._opened.setData(*(NO_CURVE if is_one_of_many else opened))
        self._thread.setData(*(opened if is_one_of_many else NO_CURVE))
        self._goal.setData(np.array(race.box[:2]), np.full(2, race.goal))

    def _display_sweep(self, sweep: Sweep, entrant: int | None) -> None:
        step = 1 + int(len(sweep.variants) * theme.px(44) / max(self.plot.area.width(), 1))
        whole = all(label.isdigit() for label in sweep.variants)
        self._name_across(sweep.title, [sweep.ticks[::step]] if sweep.ticks else None, whole)
        for pens, stroke in zip(self._pens, sweep.strokes, strict=True):
            pens.set(stroke, [], sweep.box, 0)
        self._diverged.setData(*sweep.diverged)
        self._best.setData(*sweep.best)
        opened = [i for i, run in enumerate(sweep.runs) if run.number == entrant]
        self._rings.setData(pos=sweep.places[opened].reshape(-1, 2))

    def _name_across(self, name: str, ticks: object, whole: bool) -> None:
        axis = self.plot.across
        axis.name(name)
        if (ticks, whole) != self._ticks:
            self._ticks, axis.whole_numbers = (ticks, whole), whole
            axis.setTicks(ticks)

    def _run_at(self, place: QPointF) -> Standing | None:
        shown = self.shown
        if isinstance(shown, Sweep):
            found = nearest(self.plot, shown.places.reshape(-1, 2), place)
            return None if found is None else shown.runs[found // len(shown.strokes)]
        found = nearest_line(self.plot, [curve for _, curve in shown.threads], place)
        return None if found is None else shown.threads[found][0]

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        shown, run = self.shown, self._run_at(place)
        if isinstance(shown, Race):
            return _about_race(
                shown, run, 10 ** place.x() if shown.scales.log_epochs else place.x()
            )
        if run is None:
            return []
        group = shown.variants[run.entrant.label]
        means = np.full(log.LOG_COLUMNS, np.nan)
        means[list(PARTS)] = [standings.mean_error(group, column) for column in PARTS]
        return [
            f"{shown.title} {run_name(run, len(group))}",
            *(f"{text} at epoch {run.epoch:,}" for text in readings(run.rows[-1])),
            *(f"Mean {text.lower()}" for text in readings(means) if len(group) > 1),
            "Click to open this run",
        ]

    def press(self, frame: Frame, place: QPointF) -> None:
        if run := self._run_at(place):
            self.lab.send(lambda experiment: experiment.select_entrant(run.number))


def _opened(snapshot: Snapshot) -> str:
    if snapshot.comparison is None or snapshot.entrant is None:
        return ""
    (label, repeat, *_), study = (
        snapshot.comparison.entrants[snapshot.entrant],
        snapshot.comparison.study,
    )
    label = f"{study.sweep.replace('_', ' ')} {label}".lstrip()
    names = [label] * (len(snapshot.comparison.entrants) > study.repeats)
    names += [f"run {repeat + 1}"] * (study.repeats > 1)
    return f"Open: {', '.join(names)}." * bool(names)


def _has_validation(frame: Frame) -> bool:
    entrants = frame.snapshot.comparison.entrants if frame.snapshot.comparison else ()
    return all(entrant.run.moment.has_validation for entrant in entrants)


def _about_race(race: Race, run: Standing | None, epoch: float) -> list[str]:
    """Of the run under the pointer, or else of every variant at that epoch."""
    column = race.scales.column
    rows = (run or max((r for g in race.variants.values() for r in g), key=lambda r: r.epoch)).rows
    row = rows[np.abs(rows[:, log.EPOCH] - epoch).argmin()]
    if run:
        return [
            run_name(run, len(race.variants[run.entrant.label])),
            *(f"{text} at epoch {row[log.EPOCH]:,.0f}" for text in readings(row)),
            "Click to open this run",
        ]
    lines = [f"{PARTS[column]} error at epoch {row[log.EPOCH]:,.0f}"]
    for label, runs in race.variants.items():
        if all(run.reason or run.epoch >= row[log.EPOCH] for run in runs):
            median = significant(standings.quartiles(runs, row[[log.EPOCH]], column)[1, 0], 6)
            ended = " (ended)" * all(run.epoch < row[log.EPOCH] for run in runs)
            lines.append(f"{label}: {'median ' * (len(runs) > 1)}{median}{ended}")
    return lines
