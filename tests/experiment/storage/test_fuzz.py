"""Damaged files whose checksum is good, so that only the checks of the contents stand guard."""

import math
import tracemalloc
from contextlib import suppress
from copy import copy

import msgspec
import numpy as np
import pytest

from simulator.errors import InputError
from simulator.experiment.experiment import Experiment
from simulator.experiment.stepping import Grain
from simulator.experiment.storage import container, load
from tests.experiment.sameness import finished
from tests.experiment.storage.make_fixture import FOLDER
from tests.experiment.walks import pick

INTEGERS = [-1, 0, 1, 2, 3, 7, 1000, 2**31, 2**53, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -1.0, 0.5, 1e300, math.inf, math.nan]
ANYTHING = [*INTEGERS, *FLOATS, 2**64 - 1, None, True, "", "softmax", "drift", b"x", [], [0], {}]


@pytest.fixture(scope="module")
def payload():
    return container.read_payload(FOLDER / "version-1.plab")


def opened(payload, path):
    path.write_bytes(b"".join(container.wrapped(payload)))
    try:
        return load(path)
    except InputError as error:
        assert path.name in str(error)
        return None


def use(snapshot):
    """Train, evaluate, rewind and step every run. Refusals are in order; nothing else is."""
    entrants = snapshot.comparison.entrants if snapshot.comparison else ()
    for run in map(copy, (snapshot.run, *(entrant.run for entrant in entrants))):
        with suppress(InputError):
            run.train(updates=3)
            assert all(len(run.moment.score(part)) == 2 for part in range(3))
            run.seek(run.moment.update // 2)
    experiment = Experiment(snapshot)
    with suppress(InputError):
        for back in (False, True):
            finished(experiment.step(Grain.EPOCH, back))
        assert snapshot.place is None or snapshot.place.scene
        assert snapshot.comparison is None or snapshot.comparison.progress >= 0
        experiment.change(validation=0.2)


def spoil_bytes(random, payload):
    spoilt = bytearray(payload)
    at, length = random.integers(len(spoilt)), random.integers(1, 4)
    spoilt[at : at + length] = random.bytes(pick(random, [length] * 4 + [0, 9]))
    return bytes(spoilt)


def spoil_array(random, array):
    values = np.frombuffer(array["data"], array["type"]).reshape(array["shape"]).copy()
    if values.size and random.random() < 0.6:
        values.flat[random.integers(values.size)] = pick(
            random, FLOATS if values.dtype.kind == "f" else INTEGERS
        )
    else:
        values = pick(
            random,
            [values[1:], values[:0], values[None], values.T, values.ravel(), values.repeat(2, -1)],
        )
    array.update(shape=values.shape, data=values.tobytes())


def spoil_value(random, value, count):
    if isinstance(value, list) and value and random.random() < 0.8:
        changed = [*value[:-1], spoil_value(random, value[-1], count)]
        return pick(random, [value[1:], value[::-1], value * 2, changed])
    if type(value) is int and random.random() < 0.8:
        return pick(
            random, [value - 1, value + 1, int(random.integers(count)), pick(random, INTEGERS)]
        )
    if isinstance(value, bool | float) and random.random() < 0.8:
        return not value if isinstance(value, bool) else pick(random, FLOATS)
    return pick(random, ANYTHING)


def spoil_structure(random, payload):
    contents = msgspec.msgpack.decode(payload)
    items, kinds = contents["objects"], {}
    for place, item in enumerate(items):  # so that rare kinds of record get their turn
        kinds.setdefault((*item, item.get("type")), []).append(place)
    kin = pick(random, kinds.values())
    item, chance = items[pick(random, kin)], random.random()
    if "shape" in item and chance < 0.8:
        spoil_array(random, item)
    elif chance < 0.15:
        item.update(items[pick(random, kin)])
    elif chance < 0.2:
        del item[pick(random, item)]
    else:
        key = pick(random, item)
        item[key] = spoil_value(random, item[key], len(items))
    return msgspec.msgpack.encode(contents)


@pytest.mark.parametrize(("spoil", "trials"), [(spoil_bytes, 80), (spoil_structure, 250)])
def test_a_spoilt_file_is_refused_or_works(spoil, trials, payload, tmp_path):
    random, usable = np.random.default_rng(0), 0
    for _ in range(trials):
        if snapshot := opened(spoil(random, payload), tmp_path / "spoilt.plab"):
            use(snapshot)
            usable += 1
    assert 0 < usable < trials


def _holding(item):
    return msgspec.msgpack.encode({"program": "", "root": 0, "objects": [msgspec.Raw(item)]})


@pytest.mark.parametrize(
    "claim",
    [
        _holding(b"\x81\xa3run\xdd\xff\xff\xff\xff"),  # a list of four thousand million
        _holding(b"\x81\xa3run\xc6\xff\xff\xff\xff"),  # as many bytes
        _holding(b"\x81\xa3run" + b"\x91" * 100_000 + b"\x00"),  # lists within lists
        _holding(b"\x81\xa3run\x00"),  # a record that holds itself
    ],
    ids=["list", "bytes", "depth", "cycle"],
)
def test_a_file_cannot_claim_memory_that_it_does_not_fill(claim, tmp_path):
    tracemalloc.start()
    try:
        assert opened(claim, tmp_path / "boast.plab") is None
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()
