import json
import os
from dataclasses import dataclass, replace
from typing import get_origin

import msgspec
import numpy as np
import pytest
from numpy.testing import assert_allclose

from simulator import locations
from simulator.arrays import Floats
from simulator.data.table import Tables
from simulator.errors import InputError
from simulator.experiment.comparison import Study
from simulator.experiment.run import Run
from simulator.experiment.settings import Settings
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.storage import container, load, objects, recovery, save
from simulator.experiment.storage.schema import Form, fields_of, layout_of
from simulator.experiment.timeline import SEEKABLE
from tests.experiment.sameness import assert_same
from tests.experiment.storage.make_fixture import FOLDER, futures, some_of_everything
from tests.experiment.walks import small_experiment, small_run, table

FIXTURE = FOLDER / "version-1.plab"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.plab"


def rewritten(path, change):
    contents = msgspec.msgpack.decode(container.read_payload(FIXTURE))
    change(contents)
    path.write_bytes(b"".join(container.wrapped(msgspec.msgpack.encode(contents))))
    return path


def test_everything_comes_back_and_goes_on_bit_for_bit(path):
    snapshot = some_of_everything()
    save(snapshot, path)
    opened = load(str(path))
    assert snapshot.ghosts and snapshot.run.timeline.marks
    assert_same(opened, snapshot, skip=("size", "study"))
    assert opened.comparison.study == snapshot.comparison.study
    assert futures(opened) == futures(snapshot)


def test_a_version_1_file_resumes_as_it_did_when_it_was_made():
    expected = json.loads(FIXTURE.with_suffix(".json").read_text())
    snapshot = load(FIXTURE)
    for label, weights in futures(snapshot).items():
        assert_allclose(weights, expected.pop(label), rtol=1e-6, atol=1e-9, err_msg=label)
    assert not expected
    assert (snapshot.place.lesson.title, snapshot.place.scene.pace) == ("Plants", 5)
    start = snapshot.run.timeline.checkpoints[0].moment
    assert_allclose(start.log_row, snapshot.run.timeline.history[0])  # the columns have not moved


@pytest.mark.parametrize("values", [{"grow": "dnc"}, {"grow": "cascade"}, {"prune": "obs"}])
def test_a_procedure_resumes_bit_for_bit(values, path):
    straight, run = small_run(**values), small_run(**values)
    for _ in range(6):
        save(Snapshot(run), path)
        run = load(path).run
        for each in (run, straight):
            each.train(updates=17)
    assert_same(run, straight, skip=("size",))


def test_a_comparison_finishes_the_same_after_being_opened(path):
    experiment = small_experiment()
    experiment.compare(Study(6, {"a": {"hidden": (4,)}, "b": {"rule": "adam"}}, 2))
    experiment.advance_comparison(2.5)
    save(experiment.snapshot, path)
    ends = (s.comparison.advanced().entrants for s in (load(path), experiment.snapshot))
    assert_same(*ends, skip=("size",))


def test_what_checkpoints_share_is_stored_once_and_shared_again(path):
    run = Run.start(Tables(table(5000)))
    save(Snapshot(run), path)
    alone = path.stat().st_size
    run.train(1)
    save(Snapshot(run), path)
    moments = [point.moment for point in load(path).run.timeline.checkpoints]
    assert len(moments) > 200
    assert path.stat().st_size < alone + 1000 * len(moments)
    assert len({(id(m.data), id(m.structure), id(m.settings)) for m in moments}) == 1


def test_saving_thins_loose_checkpoints_and_keeps_every_edit(path):
    run = small_run(data="xor", hidden=0)
    for count in range(SEEKABLE + 50):
        run.train(updates=1)
        run.change(rate=count / 10_000)
    run.detail = 10
    run.train(updates=8000)
    run.detail = 5
    save(Snapshot(run), path)
    opened = load(path).run
    pinned = [point.pinned for point in opened.timeline.checkpoints]
    assert pinned.count(True) == SEEKABLE + 51
    assert SEEKABLE / 2 < pinned.count(False) <= SEEKABLE < len(run.timeline.checkpoints) / 3
    for update in (7, 5003):
        for each in (run, opened):
            each.seek(update)
        assert_same(opened.moment, run.moment)


def test_every_annotation_in_a_snapshot_has_a_stored_form():
    def records(kind):
        form, parts = layout_of(kind)
        inner = fields_of(kind).values() if form is Form.RECORD else parts
        assert form is not Form.PLAIN or get_origin(kind) is not np.ndarray
        return {kind}.union(*map(records, inner))

    assert Settings in records(Snapshot)


def test_a_field_added_later_takes_its_default_and_order_does_not_matter():
    @dataclass
    class Old:
        rate: float = 0.03
        name: str = "a"

    @dataclass
    class New:
        extra: Floats | None = None
        name: str = "b"
        rate: float = 0.5

    assert objects.unpacked(objects.packed(Old()), New) == New(None, "a", 0.03)


def test_a_name_that_is_not_unicode_does_not_prevent_saving(path):
    save(Snapshot(Run.start(Tables(replace(table(), name="caf\udce9.csv")))), path)
    assert load(path).moment.data.name == "caf?.csv"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda whole: b"", "is empty"),
        (lambda whole: whole[:5], "is truncated"),
        (lambda whole: whole[:20], "is truncated"),
        (lambda whole: whole[:-1], "is truncated"),
        (lambda whole: whole + b"\n", "is damaged"),
        (lambda whole: whole[:900] + bytes(50) + whole[950:], "is damaged.*checksum"),
        (lambda whole: whole[:8] + b"\x02" + whole[9:], "newer version.*format 2"),
        (lambda whole: whole[:12] + b"\xff" * 8 + whole[20:], "is truncated"),
        (lambda whole: b"x,y\n1,2\n", "not a Perceptron Lab experiment"),
    ],
)
def test_a_file_that_cannot_be_opened_names_the_cause(spoil, cause, path):
    path.write_bytes(spoil(FIXTURE.read_bytes()))
    with pytest.raises(InputError, match=f"work.plab .*{cause}"):
        load(path)


def test_a_setting_from_a_later_release_is_not_dropped_silently(path):
    def add_setting(contents):
        contents["program"] = "99.0"
        next(item for item in contents["objects"] if "rule" in item)["dropout"] = 0.5

    with pytest.raises(InputError, match=r"newer version.*dropout"):
        load(rewritten(path, add_setting))


def test_a_missing_file_and_a_folder_are_refused(path):
    with pytest.raises(InputError, match="Cannot open"):
        load(path)
    with pytest.raises(InputError, match="not a file"):
        load(path.parent)


@pytest.mark.parametrize(
    ("fault", "raised"),
    [(OSError(28, "No space left"), InputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_whole(fault, raised, path, monkeypatch):
    def fail(descriptor):
        raise fault

    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(raised):
        save(Snapshot(small_run()), path)
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent/work.plab", "no folder"), (".", "a folder"), ("x" * 300, "Cannot write")],
)
def test_an_unwritable_place_is_explained(name, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        save(Snapshot(small_run()), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and permission bits")
def test_saving_keeps_a_link_and_the_files_permissions(path):
    path.touch(0o600)
    link = path.with_name("link.plab")
    link.symlink_to(path)
    save(Snapshot(small_run()), link)
    assert link.is_symlink()
    assert path.stat().st_mode & 0o777 == 0o600
    assert load(path).moment.update == 0


def test_autosaves_have_paths_of_their_own_and_are_listed_newest_first(tmp_path, monkeypatch):
    monkeypatch.setattr(type(locations.USER), "user_state_path", tmp_path)
    assert recovery.autosaves() == []
    paths = [recovery.new_autosave() for _ in range(3)]
    for age, path in enumerate(paths):
        save(Snapshot(small_run()), path)
        recovery.lock_of(path).touch()
        os.utime(path, (0, 10**9 - 60 * age))
    assert recovery.autosaves() == paths
