"""Opening work from a saved file, a lesson or a table, with some settings overridden."""

from collections.abc import Generator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from simulator.data.series import is_series
from simulator.data.table import Table, Tables
from simulator.data.truth_tables import is_truth_table
from simulator.engine.method import RULES
from simulator.errors import InputError
from simulator.experiment import changes
from simulator.experiment.experiment import Experiment, opening
from simulator.experiment.lessons.handout import loading
from simulator.experiment.lessons.library import OPENING_LESSON, find_lesson
from simulator.experiment.lessons.staging import stage
from simulator.experiment.moment import Moment
from simulator.experiment.run import Run
from simulator.experiment.settings import SPECS, Settings, Stops, read_values
from simulator.experiment.settings.data import FORECAST, TABLE
from simulator.experiment.settings.tuning import NONE
from simulator.experiment.snapshot import Place, Snapshot
from simulator.experiment.tables import (
    COLUMN_SETTINGS,
    data_set_defaults,
    implied_by_rule,
    table_defaults,
    tunes,
)


class Opened(NamedTuple):
    snapshot: Snapshot
    notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    """Where work comes from. Naming no file, lesson or data gives the opening lesson."""

    file: Path | None = None
    lesson: str = ""  # ID or ID:VARIANT
    table: Table | None = None
    test: Table | None = None
    settings: dict[str, Any] = field(default_factory=dict)

    def open(self, guided: bool = False) -> Opened:
        """`guided` opens a lesson at its first step, with any comparison that the step sets up."""
        given = read_values(self.settings)
        if self.table and given.get("data", TABLE) != TABLE:
            raise InputError("Give a table or the name of a data set, not both.")
        if self.file and self.lesson:
            raise InputError("Give a saved file or a lesson, not both.")
        if tunes(given):  # the procedure runs to its own end
            given = asdict(Stops()) | given
        if self.file:
            snapshot, notices = self._resumed(_finished(loading(self.file)), given)
        else:
            snapshot, notices = self._started(given, guided), ()
        moment = snapshot.moment
        of_data = moment.data.notices if self.table or self.test else ()
        return Opened(snapshot, (*notices, *of_data, *_idle_settings(moment, given)))

    def _started(self, given: dict[str, Any], guided: bool) -> Snapshot:
        if self.test and not self.table:
            raise _no_table()
        tables = Tables(self.table, self.test) if self.table else None
        if tables and not self.lesson:
            run = Run.start(tables, **table_defaults(tables, given))
            if "validation" not in given and is_truth_table(run.moment.data):
                run = Run.start(tables, **table_defaults(tables, given | {"validation": 0.0}))
            return Snapshot(run)
        given = implied_by_rule(given) | given
        if "data" in given and not self.lesson:
            run = Run.start(**given)
            suited = data_set_defaults(run.moment.data, given)
            return Snapshot(run if suited == given else Run.start(**suited))
        place = _place(self.lesson or OPENING_LESSON, guided)
        given = changes.with_companions(given, place.scene.settings.get("rule", Settings.rule))
        if tables:
            chosen = place.scene.settings | given
            is_heeded = tunes(chosen) or chosen.get("early_stopping") or chosen.get("stop_upturn")
            share = table_defaults(tables, given)["validation"] if is_heeded or not self.test else 0
            given = {"validation": share, **given}
        if guided:
            return _finished(opening(place, tables, **given))
        return Snapshot(stage(place.scene, tables, **given), place=place)

    def _resumed(self, saved: Snapshot, given: dict[str, Any]) -> Opened:
        tables, experiment = self._tables_for(saved.moment), Experiment(saved)
        experiment.change(tables, **given)
        notices = [experiment.notice] if experiment.notice else []
        if saved.moment.update > 0 and experiment.snapshot.moment.update == 0:
            notices.append("These options need new weights, so training starts again from epoch 0.")
        return Opened(experiment.snapshot, tuple(notices))

    def _tables_for(self, saved: Moment) -> Tables | None:
        """A table that is not replaced stays, while it has the right columns."""
        origin = saved.data.origin
        if self.table:
            kept = origin.test if origin and origin.encoding.fits(self.table) else None
            return Tables(self.table, self.test or kept)
        if not self.test:
            return None
        if origin is None or saved.settings.data != TABLE:
            raise _no_table()
        origin.encoding.find(self.test, origin.encoding.inputs + origin.encoding.targets)
        return Tables(origin.table, self.test)


def _place(name: str, guided: bool) -> Place:
    lesson_id, _, variant = name.partition(":")
    lesson = find_lesson(lesson_id)
    step = lesson.first_step(variant) if guided else None
    variant = variant or (lesson.steps[step].variant if step is not None else "")
    chosen = lesson.variant(variant)
    return Place(lesson, chosen.id if chosen else "", step)


def _finished(work: Generator[float, None, Snapshot]) -> Snapshot:
    try:
        while True:
            next(work)
    except StopIteration as done:
        return done.value


def _idle_settings(moment: Moment, given: dict[str, Any]) -> list[str]:
    """A notice for each setting that was given and will make no difference."""
    settings, notices = moment.settings, []
    rule = RULES[settings.rule]
    for key, value in given.items():
        of_other_rules = key not in rule.uses and any(key in r.uses for r in RULES.values())
        if of_other_rules and value:
            notices.append(f"{SPECS[key].title} has no effect with the rule {settings.rule}.")
        elif key == "hidden" and settings.grow != NONE and value != moment.structure.hidden:
            notices.append(f"{SPECS[key].title}: this has no effect, as growing finds its own.")
        elif key in COLUMN_SETTINGS and settings.data != TABLE:
            notices.append(f"{SPECS[key].title}: this has no effect without a table.")
        elif key == "loops" and value and not settings.loops:
            notices.append(f"{SPECS[key].title}: these need a series or sequences.")
        elif (key == "window" or value == FORECAST) and not is_series(moment.data):
            notices.append(f"{SPECS[key].title}: this has no effect without a series.")
    return notices


def _no_table() -> InputError:
    return InputError("A test table needs a training table with the same columns. Give one too.")
