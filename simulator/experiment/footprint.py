"""How much memory the past takes. Moments share most of what they hold."""

from collections.abc import Iterator
from typing import Any

from simulator.data.dataset import Dataset
from simulator.data.table import Table
from simulator.engine.network import Network
from simulator.experiment.moment import Moment

_OBJECTS = 2000  # bytes of Python objects in a moment, a data set, a structure or the settings
_NAME = 200  # bytes for an axis, a label or a unit's place in an index

Holding = tuple[Any, int]  # something that can be shared, and its bytes


def added_size(earlier: Moment, later: Moment) -> int:
    """The bytes that `later` holds and `earlier` does not."""
    shared = {id(part) for part, _ in holdings(earlier, later)}
    return sum(size for part, size in holdings(later, earlier) if id(part) not in shared)


def holdings(moment: Moment, beside: Moment | None = None) -> Iterator[Holding]:
    """What a moment keeps alive, caches included. What `beside` plainly shares is passed over."""
    learner = moment.learner
    yield from ((moment, _OBJECTS), (moment.settings, 2 * _OBJECTS))
    yield from _arrays(learner.order, *(learner.memory or ()))
    yield from _network(moment.network, beside.network if beside else None)
    if moment.untuned and not (beside and beside.untuned is moment.untuned):
        yield from _network(moment.untuned, None)
    if moment.tuning:
        yield from ((moment.tuning, _OBJECTS), *_arrays(*moment.tuning.arrays()))
    if not (beside and beside.data is moment.data):
        yield from _data(moment.data)


def _arrays(*arrays: Any) -> Iterator[Holding]:
    return ((array, array.nbytes) for array in arrays if array is not None)


def _network(network: Network, beside: Network | None) -> Iterator[Holding]:
    yield from _arrays(network.weights)
    if not (beside and beside.structure is network.structure):
        s = network.structure
        yield from _arrays(s.sources, s.targets, s.entries, s.initial, s.frozen, s.pruned)
        yield s, 2 * _OBJECTS + 2 * s.entries.nbytes + _NAME * len(s.ids)  # its plan and indices


def _data(data: Dataset) -> Iterator[Holding]:
    yield from _arrays(data.points, data.targets, data.membership)
    yield data.axes, _NAME * len(data.axes)
    columns = len(data.axes) + len(data.derived) + len(data.outputs) + 2  # of its parts and labels
    yield data, 2 * _OBJECTS + 8 * columns * len(data.points)
    if data.origin:
        yield from (
            (table, _table(table)) for table in (data.origin.table, data.origin.test) if table
        )


def _table(table: Table) -> int:
    return sum(c.values.nbytes + c.codes.nbytes + _NAME * len(c.labels) for c in table.columns)
