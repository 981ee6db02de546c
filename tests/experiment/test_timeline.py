import gc
import tracemalloc
from copy import copy

import numpy as np
import pytest

from simulator.data.table import Tables
from simulator.engine.kernels.epochs import EPOCH
from simulator.experiment import changes, edits, timeline, undo
from simulator.experiment.experiment import Experiment
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import load, save
from tests.experiment.sameness import assert_same, finished
from tests.experiment.walks import RULES_AND_BATCHES, small_experiment, small_run, table, train

MB = 2**20
PLAN = {
    11: lambda run: run.change(rate=0.02, decay=0.001),
    23: lambda run: run.apply(edits.add_unit, 1),
    37: lambda run: run.apply(edits.paint, [0.5, 0.5], 1),
    67: lambda run: run.apply(edits.take_next, run.moment.data.parts[0].rows[3]),
}


def follow_plan(run, last, between=lambda run: run):
    moments = {}
    while run.moment.update < last:
        run.train(updates=1)
        PLAN.get(run.moment.update, lambda run: None)(run)
        run = between(run)
        moments[run.moment.update] = run.moment
    return run, moments


@pytest.mark.parametrize(("rule", "batch"), RULES_AND_BATCHES)
def test_rewinding_and_reopening_equal_the_uninterrupted_run(rule, batch, tmp_path):
    def reopened(run):
        if run.moment.update not in (5, 23, 50, 67):
            return run
        save(Snapshot(run), tmp_path / "run.plab")
        return load(tmp_path / "run.plab").run

    start = small_run(rule=rule, batch=batch, momentum=0.9)
    start.detail = 1  # few checkpoints, so that most seeks have to replay
    straight, moments = follow_plan(copy(start), 100)
    run, _ = follow_plan(start, 100, reopened)
    assert_same(run, straight, skip=("size",))
    for update in (99, 1, 23, 22, 70, 38, 66, 3):
        run.seek(update)
        assert_same(run.moment, moments[update])
    run.train(updates=96)
    assert_same(run.moment, moments[99])
    for each in (run, straight):
        each.train(updates=120 - each.moment.update)
    assert_same(run, straight, skip=("size",))


def test_an_edit_in_the_past_leaves_the_old_curve_as_a_ghost():
    experiment = small_experiment()
    train(experiment, 140)
    old = experiment.snapshot.run.timeline.history
    finished(experiment.seek(45))
    experiment.change(rate=0.1)
    assert experiment.snapshot.ghosts[0].history is old
    assert_same(experiment.snapshot.run.timeline.history, old[:4])
    assert not experiment.snapshot.run.is_rewound


def test_an_abandoned_seek_changes_nothing():
    experiment = small_experiment()
    train(experiment, 1000)
    before, seek = experiment.snapshot, experiment.seek(901)
    assert 0 < next(seek) <= 1
    seek.close()
    assert experiment.snapshot is before


def test_the_curve_thins_with_age_and_holds_exact_errors():
    run = small_run(data="xor", batch=0)
    run.train(40_000)
    history = run.timeline.history
    assert len(history) < 12_000
    assert history[:4096, EPOCH].tolist() == list(range(4096))
    for row in history[::1500]:
        run.seek(int(row[EPOCH]))
        assert_same(run.moment.log_row, row)


def test_a_flood_of_edits_moves_the_horizon_and_leaves_room_to_seek(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_CHECKPOINTS", 64)
    run = small_run()
    for count in range(200):
        run.train(updates=1)
        run.change(rate=0.01 + count / 10_000)
    run.train(updates=20_000)
    updates = [point.moment.update for point in run.timeline.checkpoints]
    assert len(updates) <= 64
    assert np.diff(updates).max() < 20_000 / 4
    run.seek(0)
    assert run.moment.update == run.timeline.horizon > 0


def _train_on(experiment, count):
    train(experiment, 12)


def _edit_the_network(experiment, count):
    train(experiment, 1)
    experiment.edit(lambda run: run.apply(edits.shrink_layer if count % 2 else edits.add_unit, 1))


def _restart_often(experiment, count):
    train(experiment, 30)
    experiment.edit(lambda run: run.apply(changes.new_weights))


def _paint_then_restart(experiment, count):
    train(experiment, 1)
    point = experiment.snapshot.moment.data.points[0]
    edit = (edits.reset,) if count % 25 == 24 else (edits.paint, point, 1)
    experiment.edit(lambda run: run.apply(*edit))


def _open_tables(experiment, count):
    train(experiment, 1)
    experiment.change(Tables(table(1000, seed=count, numbers=20)))


def _change_the_rate(experiment, count):
    for step in range(20):
        train(experiment, 1)
        experiment.change(rate=0.01 + step / 1000)


@pytest.mark.parametrize(
    ("start", "work"),
    [
        (lambda: small_run(hidden=(80, 80), rule="adam"), _train_on),
        (lambda: small_run(hidden=(60, 60)), _edit_the_network),
        (lambda: small_run(hidden=(60, 60)), _restart_often),
        (lambda: Run.start(Tables(table(1000, numbers=20))), _paint_then_restart),
        (lambda: Run.start(Tables(table(1000, numbers=20))), _open_tables),
        (small_run, _change_the_rate),
    ],
)
def test_the_memory_really_held_levels_off_within_the_budget(start, work, monkeypatch):
    """At a sixteenth of the real budget. tests/benchmarks/timeline.py measures it at full size."""
    for module, name in [(timeline, "BUDGET"), (undo, "BUDGET"), (undo, "_LOOSE_BYTES")]:
        monkeypatch.setattr(module, name, getattr(module, name) // 16)
    monkeypatch.setattr("simulator.experiment.experiment._GROWTH", MB // 8)
    work(Experiment(Snapshot(start())), 0)  # so that nothing is compiled while memory is traced
    experiment, held = Experiment(Snapshot(start())), []
    tracemalloc.start()
    try:
        for count in range(60):
            work(experiment, count)
            held.append(tracemalloc.get_traced_memory()[0])
        undoable = experiment.undo_stack.labels[0] or work is _train_on
        # What the present needs is not history.
        present = experiment.snapshot.moment, experiment.snapshot.run.timeline.checkpoints[0]
        del experiment
        gc.collect(0)
        needed = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert undoable and present
    assert MB < max(held) - needed < 128 * MB / 16
