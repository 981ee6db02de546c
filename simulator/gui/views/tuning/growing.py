"""The page for growing: the candidates' scores as they race, or the trigger as it closes in."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats
from simulator.engine.cascade import Race
from simulator.experiment.plane import Box
from simulator.experiment.settings import SPECS
from simulator.experiment.settings.tuning import NONE
from simulator.experiment.tuning import phases, procedures, readings
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.panels.editors import editor_for
from simulator.gui.views.curves import Line, box_around, stepped_up, thinned
from simulator.gui.views.legend import Key, Legend
from simulator.gui.views.plot import Plot
from simulator.gui.widgets import STRETCH, column, holding, label, push, row
from simulator.notation import significant

CONTROLS = 236  # pixels across
_SOLID, _DASHED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine
_POINTS = 40  # of each candidate's curve


class GrowingPage(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        colours = theme.colours
        self.method = editor_for("grow", lambda value: lab.change(grow=value))
        self.next = push("Next decision", lab.run_to_decision, "Run until a unit is added (G).")
        self.status = label("", "muted", wrap=True)
        controls = holding(column(self.method.widget, self.next, self.status, STRETCH, gap=6))
        controls.setFixedWidth(theme.px(CONTROLS))
        self.plot, self.legend = Plot("Growing"), Legend()
        self.plot.across.whole_numbers = True
        self._field = self.plot.curve(colours.faint, 1.2)
        self._limit = self.plot.curve(colours.warning, 1.6, dashed=True)
        self._lead = Line(self.plot, colours.accent, width=3)
        self._heads = self.plot.marks("o", 8, colours.card, colours.muted)
        self._head = self.plot.marks("o", 12, colours.card, colours.accent)
        self.setLayout(row(controls, column(self.legend, self.plot, gap=0), gap=12))
        self.race: Race | None = (
            None  # the last one seen, which stays up while its winner settles in
        )

    def draw(self, frame: Frame) -> None:
        moment = frame.moment
        self.method.show(moment.settings.grow)
        self.next.setEnabled(procedures.is_active(moment))
        idle = SPECS["grow"].help if moment.settings.grow == NONE else ""
        self.status.setText(idle or readings.status(moment))
        race = readings.race(moment)
        is_recent = moment.settings.grow != NONE and moment.structure.hidden and moment.update > 0
        self.race = race or (self.race if is_recent and frame.status.running else None)
        if trigger := readings.trigger(moment):
            self._draw_trigger(frame, trigger)
        elif self.race:
            self._draw_race(self.race, is_over=race is None)
        elif phase := phases.tuning_of(moment).phase:
            self._draw_error(frame, phase.recent)
        else:
            self._draw_sizes(frame)

    def _show(
        self,
        lead: tuple[Floats, Floats],
        box: Box,
        field: Floats | None = None,
        limit: float = np.nan,
        marked: int = 1,
    ) -> None:
        """`field` is [curve, point] along the lead's x, whose last `marked` points have a dot."""
        x, y = lead
        field = np.empty((0, len(x))) if field is None else field
        gaps = np.full((len(field), 1), np.nan)
        self._field.setData(
            np.tile(np.append(x, np.nan), len(field)), np.hstack([field, gaps]).ravel()
        )
        self._heads.setData(x[-1:].repeat(len(field)), field[:, -1:].ravel())
        self._lead.set(x, y)
        self._head.setData(x[-marked:], y[-marked:])
        self._limit.setData(np.array(box[:2]), np.full(2, limit))
        self.plot.show_box(box)

    def _draw_race(self, race: Race, is_over: bool) -> None:
        epochs = np.unique(np.linspace(0, race.epochs, _POINTS).astype(np.int64))
        scores = race.scores[epochs].T
        box = box_around(max(race.epochs, 50), [scores.ravel()], logarithmic=False)
        self._show((epochs.astype(np.float64), scores[race.leader]), box, scores)
        self.plot.across.name("Epochs of the race")
        self.plot.up.name("Correlation score S")
        role, score = "Winner" if is_over else "Leader", significant(scores[race.leader, -1], 3)
        leader = f"{role}: candidate {race.leader + 1}, S = {score}"
        self.legend.set(
            [
                Key(f"{len(scores)} candidates", theme.colours.faint, line=_SOLID),
                Key(leader, theme.colours.accent, line=_SOLID),
            ]
        )

    def _draw_trigger(self, frame: Frame, trigger: readings.Trigger) -> None:
        """The last window's errors, and how low they must be by now for no unit to be added."""
        errors = phases.phase_of(phases.tuning_of(frame.moment)).recent
        last = frame.moment.clock.epoch
        epochs = np.arange(last - len(errors) + 1.0, last + 1)
        top = stepped_up(max(errors.max(), 1e-12))
        box = Box(epochs[0], epochs[0] + 1.02 * trigger.window, -0.04 * top, 1.04 * top)
        self._show(thinned(epochs, errors), box, limit=trigger.error_needed)
        self.plot.across.name(f"The last {trigger.window:,} epochs")
        self.plot.up.name("Training error")
        keys = [Key(f"Waiting for {trigger.window:,} epochs to pass since the last unit")]
        if not np.isnan(trigger.value):
            keys = [
                Key(
                    f"Fall {significant(trigger.value, 2)}",
                    theme.colours.accent,
                    line=_SOLID,
                    room="Fall 0.0000",
                ),
                Key(
                    f"Trigger {trigger.threshold:g}: a unit is added if the error is above this",
                    theme.colours.warning,
                    line=_DASHED,
                ),
            ]
        self.legend.set(keys)

    def _draw_error(self, frame: Frame, errors: Floats) -> None:
        """Between races: the training error of the phase that decides whether one is needed."""
        epochs = frame.moment.clock.epoch - np.arange(len(errors))[::-1].astype(np.float64)
        box = box_around(frame.moment.clock.epoch, [errors], logarithmic=False)
        self._show(
            thinned(epochs, errors), box._replace(left=epochs[0]) if len(errors) > 1 else box
        )
        self.plot.across.name("Epoch")
        self.plot.up.name("Lowest training error")
        self.legend.set([Key("When the error levels off, a unit is added.")])

    def _draw_sizes(self, frame: Frame) -> None:
        """With nothing under way: what each unit has brought."""
        sizes, errors = readings.errors_by_size(frame.snapshot.run.timeline, frame.moment)
        box = box_around(1, [errors], logarithmic=False)
        box = box._replace(left=sizes[0] - 0.5, right=sizes[-1] + 0.5)
        self._show((sizes, errors), box, marked=len(sizes))
        self.plot.across.name("Hidden units")
        self.plot.up.name("Training error")
        hint = "Choose a way to grow, then run." * (frame.moment.settings.grow == NONE)
        self.legend.set([Key(hint or "The error that each size of network ended with.")])
