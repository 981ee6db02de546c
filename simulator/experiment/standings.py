"""How the runs of a comparison stand: their curves, medians and endings, and a sweep's points."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.engine.kernels import epochs as log
from simulator.experiment.comparison import Entrant
from simulator.experiment.past import history_until
from simulator.experiment.pauses import Reason
from simulator.experiment.sampling import spread
from simulator.experiment.snapshot import Snapshot
from simulator.notation import counted, significant

_GOALS = (Reason.ERROR, Reason.SOLVED)
_ENDINGS = {
    Reason.ERROR: "{epochs}",
    Reason.SOLVED: "{epochs}",
    Reason.DIVERGED: "diverged in {epochs}",
    Reason.EARLY: "{error} at its best, epoch {epoch:,}",
    Reason.UPTURN: "turned up by epoch {epoch:,}",
    Reason.TUNED: "{error} after {epochs}",
}


class Standing(NamedTuple):
    number: int  # among the entrants
    entrant: Entrant
    rows: Floats  # its history so far
    reason: Reason | None  # why it ended, if it has

    @property
    def epoch(self) -> int:
        return int(self.rows[-1, log.EPOCH])

    @property
    def has_goal(self) -> bool:
        run = self.entrant.run
        return bool(run.stops.stop_error or (run.stops.stop_solved and run.moment.data.classes))


def rewound_to(snapshot: Snapshot) -> float:
    """The epoch that the open run has been taken back to, or infinity."""
    if snapshot.comparison is None or snapshot.entrant is None:
        return np.inf
    reached = snapshot.comparison.entrants[snapshot.entrant].run.moment.update
    return snapshot.moment.epochs if snapshot.moment.update < reached else np.inf


def standings_of(snapshot: Snapshot) -> dict[str, list[Standing]]:
    """By variant. Rewinding the open run takes them all back."""
    assert snapshot.comparison
    limit, variants = rewound_to(snapshot), dict[str, list[Standing]]()
    for number, entrant in enumerate(snapshot.comparison.entrants):
        rows, moment = history_until(entrant.run), entrant.run.moment
        reason = entrant.end.reason if entrant.end and moment.epochs <= limit else None
        if reason and rows[-1, log.EPOCH] < moment.clock.epoch:  # a long history skips epochs
            rows = np.vstack([rows, moment.log_row])
        rows = rows[: np.searchsorted(rows[:, log.EPOCH], limit, side="right")]
        variants.setdefault(entrant.label, []).append(Standing(number, entrant, rows, reason))
    return variants


def errors_at(runs: list[Standing], epochs: Floats, column: int) -> Floats:
    """[run, epoch]. A run that has ended keeps its last error."""
    places = (np.searchsorted(run.rows[:, log.EPOCH], epochs, side="right") - 1 for run in runs)
    return np.array([run.rows[at, column] for run, at in zip(runs, places, strict=True)])


def shared_epochs(runs: list[Standing]) -> Floats:
    """The logged epochs that every run has either reached or ended before."""
    epochs = max(runs, key=lambda run: run.epoch).rows[:, log.EPOCH]
    return epochs[epochs <= min((run.epoch for run in runs if not run.reason), default=np.inf)]


def some_epochs(epochs: Floats, most: int) -> Floats:
    """Evenly spaced ones, and more near the start, where errors fall fastest."""
    early = np.geomspace(1, len(epochs), most // 2).astype(np.int64) - 1
    return epochs[np.union1d(spread(np.arange(len(epochs)), most // 2), early)]


def quartiles(runs: list[Standing], epochs: Floats, column: int) -> Floats:
    """[lower quartile | median | upper quartile, epoch]"""
    return np.quantile(errors_at(runs, epochs, column), (0.25, 0.5, 0.75), axis=0)


def ending(run: Standing, column: int) -> str:
    """In a few words. Until it ends, its error."""
    missed = "not in {epochs}" if run.reason and run.has_goal else "{error}"
    return (_ENDINGS.get(run.reason, missed) if run.reason else missed).format(
        epoch=run.epoch,
        epochs=counted(run.epoch, "epoch"),
        error=significant(run.rows[-1, column], 3),
    )


def verdict(runs: list[Standing], column: int) -> str:
    """How a variant's runs ended."""
    if len(runs) == 1:
        return ending(runs[0], column)
    diverged = sum(run.reason is Reason.DIVERGED for run in runs)
    lost = f", {diverged} diverged" * bool(diverged)
    if not runs[0].has_goal:
        median = quartiles(runs, shared_epochs(runs)[-1:], column)[1, 0]
        return f"median {significant(median, 3)}{lost}"
    # Runs that miss the goal count as the slowest, so there is a median once most have reached it.
    epochs = np.array([run.epoch if run.reason in _GOALS else np.inf for run in runs])
    tally, median = f"{np.isfinite(epochs).sum()} of {len(runs)} reach the goal", np.median(epochs)
    is_known = all(run.reason or run.epoch >= median for run in runs) and np.isfinite(median)
    return f"{tally}, median {median:,.10g} epochs{lost}" if is_known else f"{tally}{lost}"


def counting(runs: list[Standing]) -> list[Standing]:
    """The runs in a sweep's mean: the finished ones, or until there are any, those under way."""
    sound = [run for run in runs if run.reason is not Reason.DIVERGED]
    return [run for run in sound if run.reason] or [run for run in sound if run.epoch]


def mean_error(runs: list[Standing], column: int) -> float:
    errors = [run.rows[-1, column] for run in counting(runs)]
    return sum(errors) / len(errors) if errors else np.nan
