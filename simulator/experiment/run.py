"""One network learning one data set. The window, the command line and the API all drive this."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any, Concatenate, ParamSpec

from simulator.arrays import Floats
from simulator.data.table import Tables
from simulator.engine.kernels.epochs import UPDATE
from simulator.errors import InputError
from simulator.experiment import changes, datasets, divergence, pauses, setup
from simulator.experiment.edits import Edit
from simulator.experiment.moment import Moment
from simulator.experiment.pauses import Pause, Reason
from simulator.experiment.settings import SPECS, Settings, Stops, read_values
from simulator.experiment.settings.declare import Effect
from simulator.experiment.timeline import Timeline, next_checkpoint
from simulator.experiment.tuning import procedures

Arguments = ParamSpec("Arguments")
FULL_DETAIL = 5


@dataclass(eq=False)
class Run:
    """Its fields are immutable, so `copy.copy` gives a run that goes its own way."""

    moment: Moment
    timeline: Timeline
    stops: Stops
    detail: int = FULL_DETAIL  # see `next_checkpoint`
    held: frozenset[Reason] = frozenset()  # the conditions that held after the last epoch
    last_stall: int | None = None  # the epoch at which the error stalled when it last stopped early

    @classmethod
    def start(cls, tables: Tables | None = None, /, **given: Any) -> Run:
        values, stops = _sorted_out(given)
        values = changes.with_companions(values, Settings.rule)
        settings = Settings(**({**values, "data": "table"} if tables else values))
        first = changes.first_moment(settings, datasets.make_dataset(settings, tables))
        return cls.from_moment(first, Stops(**stops))

    @classmethod
    def from_moment(cls, moment: Moment, stops: Stops) -> Run:
        """A run whose update 0 is `moment`."""
        setup.check_together(moment.settings, moment.data, moment.network)
        moment = procedures.begin(moment).with_fresh_record()
        # A procedure may have brought another rule.
        setup.check_together(moment.settings, moment.data, moment.network)
        return cls(moment, Timeline.starting(moment), stops)

    @property
    def values(self) -> dict[str, Any]:
        """Every setting by its key."""
        return asdict(self.moment.settings) | asdict(self.stops)

    @property
    def is_rewound(self) -> bool:
        return self.moment.update < self.timeline.head.update

    def apply(
        self,
        edit: Callable[Concatenate[Moment, Arguments], Edit],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Edit:
        """Make one of the edits in `edits` now. If the run was rewound, its future is dropped."""
        done = edit(self.moment, *args, **kwargs)
        if done.restarts:
            fresh = Run.from_moment(done.moment, self.stops)
            self.moment, self.timeline = fresh.moment, fresh.timeline
        else:
            setup.check_together(done.moment.settings, done.moment.data, done.moment.network)
            self._pin(done.moment, done.label)
        self.held, self.last_stall = frozenset(), None
        return done

    def change(self, tables: Tables | None = None, /, **given: Any) -> Edit | None:
        """Change settings. None if nothing that affects the weights is different."""
        values, stops = _sorted_out(given)
        changed = {key for key, new in values.items() if new != getattr(self.moment.settings, key)}
        cures = not tables and {SPECS[key].effect for key in changed} == {Effect.RULE}
        if cures and divergence.is_at(self.timeline, self.moment.update):
            done: Edit | None = self._recover(values)
        else:
            done = self.apply(changes.change, values, tables) if changed or tables else None
        if done and values.keys() & {"grow", "prune"} and procedures.is_active(self.moment):
            stops = {"stop_epoch": 0, "stop_solved": False, **stops}  # it ends by its own rule
        if stops:
            self.stops = replace(self.stops, **stops)
            self.held, self.last_stall = frozenset(), None
        return done

    def _recover(self, values: dict[str, Any]) -> Edit:
        """Change how a diverged run trains, at an update from which it can go on cleanly."""
        run = replace(self)
        run.seek(divergence.fresh_start(self.timeline))
        # The rule's momentum would throw the weights out again at any rate.
        run.moment = replace(run.moment, learner=replace(run.moment.learner, memory=None))
        done = run.apply(changes.change, values)
        if run.moment.update < self.moment.update:
            back = f"Training goes on from update {run.moment.update:,}, before it diverged."
            done = done._replace(notice=back)
        vars(self).update(vars(run))
        return done

    def train(self, epochs: int | None = None, *, updates: int | None = None) -> Pause:
        """Exactly so many more epochs or updates; with neither, until the run pauses by itself."""
        if epochs is None and updates is None:
            return self._train_until_pause()
        if min(epochs or 0, updates or 0) < 0:
            raise InputError("The number of epochs or updates cannot be negative.")
        last_epoch, last_update = (
            self.moment.clock.epoch + (epochs or 0),
            self.moment.update + (updates or 0),
        )
        while self.moment.clock.epoch < last_epoch or self.moment.update < last_update:
            left = max(self.moment.updates_until(last_epoch), last_update - self.moment.update)
            pause = self.advance(left, Stops())
            if pause and pause.reason is Reason.DIVERGED:
                return pause
        reason = Reason.UPDATES if epochs is None else Reason.EPOCHS
        return pauses.explained(reason, self.stops, self.moment)

    def _train_until_pause(self) -> Pause:
        stops = self.stops
        if not procedures.is_active(self.moment) and stops.stop_epoch <= self.moment.clock.epoch:
            stops = replace(stops, early_stopping=True)  # something has to end it
        self.held, self.last_stall = self.held - {Reason.EARLY}, None
        while True:
            pause = self.advance(sys.maxsize, stops)
            if pause and pause.reason is not Reason.DECISION:
                return pause

    def advance(self, updates: int, stops: Stops | None = None) -> Pause | None:
        """One short stretch of at most `updates` updates, or one decision of a procedure.

        A rewound run follows its recorded future, edits included.
        """
        if updates < 1:
            return None
        stops, before, rewound = stops or self.stops, self.moment, self.is_rewound
        if not rewound and (decision := procedures.decide(before)):
            self._pin(decision.moment, decision.label)
            return Pause(Reason.TUNED if decision.finished else Reason.DECISION, decision.label)
        recorded = self.timeline.following(before.update) if rewound else None
        goal = recorded.moment.update if recorded else next_checkpoint(before, self.detail)
        updates = min(updates, next_checkpoint(before, 0) - before.update, goal - before.update)
        after, log, reason = self._stretch(updates, stops)
        if recorded:
            self.moment = recorded.moment if after.update == goal else after
        else:
            self.moment = after
            self.timeline = self.timeline.extended(after, log, keep=after.update == goal)
        return self._paused(reason, stops) if reason else None

    def _stretch(self, updates: int, stops: Stops) -> tuple[Moment, Floats, Reason | None]:
        """Train on, then go over the ground again as far as the first thing that had to stop it.

        So the kernels know nothing of stopping, and where a run pauses depends on no clock.
        """
        before, until_mistake = self.moment, stops.stop_mistake and bool(self.moment.data.classes)
        after, log, diverges = divergence.guarded(before, updates, until_mistake)
        reason = Reason.DIVERGED if diverges else None
        if len(log):
            holds = pauses.conditions(stops, before, log, self.last_stall)
            onset, due = pauses.first_onset(holds, self.held), procedures.first_due(before, log)
            last = min(len(log) - 1 if due is None else due, onset[0] if onset else len(log))
            self.held = frozenset(reason for reason, series in holds.items() if series[last])
            if onset or due is not None:
                reason = onset[1] if onset and onset[0] == last else None
                if log[last, UPDATE] < after.update:
                    after, log = procedures.advance(before, int(log[last, UPDATE]) - before.update)
        if reason in (None, Reason.DIVERGED) and until_mistake and after.update > before.update:
            reason = Reason.MISTAKE if after.has_mistake_next else reason
        return after, log, reason

    def _paused(self, reason: Reason, stops: Stops) -> Pause:
        pause = pauses.explained(reason, stops, self.moment)
        best = self.moment.record
        if reason is Reason.EARLY or (reason is Reason.EPOCHS and self._owes_its_best(stops)):
            self.last_stall = best.progress_epoch
            self.seek(best.update)
            pause = Pause(reason, f"{pause.message} Back at its best, epoch {best.epoch:,}.")
        elif reason is Reason.DIVERGED and not self.is_rewound and self.moment.update:
            self.timeline = self.timeline.marked(divergence.MARK)
        return pause

    def _owes_its_best(self, stops: Stops) -> bool:
        """Early stopping goes back at the last epoch too; but once, so that Run can pass it."""
        best = self.moment.record
        watches = stops.early_stopping and not procedures.is_active(self.moment)
        return (
            watches and best.update < self.moment.update and best.progress_epoch != self.last_stall
        )

    def seeking(self, update: int) -> Iterator[float]:
        """Go to an update of the past, yielding progress. Abandoned, it changes nothing."""
        update = min(max(update, self.timeline.horizon), self.timeline.head.update)
        moment = self.timeline.base(update)
        if moment.update <= self.moment.update <= update:
            moment = self.moment
        first = moment.update
        while moment.update < update:
            moment = replayed(moment, min(update, next_checkpoint(moment, 0)))
            yield (moment.update - first) / (update - first)
        self.moment, self.held = moment, frozenset()

    def seek(self, update: int) -> None:
        for _ in self.seeking(update):
            pass

    def _pin(self, moment: Moment, label: str) -> None:
        self.moment, self.timeline = moment, self.timeline.edited(moment, label)


def replayed(moment: Moment, update: int) -> Moment:
    """The moment at a later update, with no edit on the way."""
    while moment.update < update:
        moment = procedures.advance(moment, update - moment.update)[0]
    return moment


def _sorted_out(given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Checked values for Settings, and for Stops."""
    values = read_values(given)
    stops = {key: value for key, value in values.items() if SPECS[key].effect is Effect.PAUSE}
    return {key: value for key, value in values.items() if key not in stops}, stops
