"""The files that hold numbers, and not pictures. To add one, name it here."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from simulator.experiment.run import Run
from simulator.export.script import script_file
from simulator.export.tables import history_file, weights_file


class Result(NamedTuple):
    name: str  # for `export --view`, and the suggested name of the file
    ending: str
    title: str
    pieces: Callable[[Run], Iterator[bytes]]


def _onnx(run: Run) -> Iterator[bytes]:
    from simulator.export.onnx_model import onnx_file  # slow to load, and seldom wanted

    yield from onnx_file(run.moment)


RESULTS = (
    Result("network", ".onnx", "the network as ONNX", _onnx),
    Result("network", ".py", "the network as a NumPy script", lambda run: script_file(run.moment)),
    Result("weights", ".csv", "the weights as CSV", lambda run: weights_file(run.moment)),
    Result("history", ".csv", "the history as CSV", history_file),
)
