"""The trained network as a NumPy script. Users' text enters it only as string literals."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from simulator.data.dataset import Axis
from simulator.data.encoding import Coding
from simulator.data.spelling import GAPS, NUMBER_GAPS
from simulator.experiment.moment import Moment
from simulator.export.layers import Layer, Links
from simulator.export.model import Extra, Model, model_of
from simulator.locations import RESOURCES

_WIDTH = 100


def script_file(moment: Moment) -> Iterator[bytes]:
    template = (RESOURCES / "standalone.py").read_text(encoding="utf-8")
    model = model_of(moment)
    unused = r"# <images>\n|# </images>\n+" if model.picture else r"(?s)# <images>.*# </images>\n+"
    before, after = re.split(r"(?s)# <network>.*# </network>\n", re.sub(unused, "", template))
    yield before.encode()
    for line in _network(model):
        yield f"{line}\n".encode()
    yield after.encode()


def _network(model: Model) -> Iterator[str]:
    encoding = model.encoding
    yield from _listed("INPUTS", map(_column, encoding.inputs))
    yield f"WINDOW = {encoding.window}  # for a forecast, how many earlier rows it reads"
    yield from _listed("PREPARE", _preparations(model))
    yield "LAYERS = ["
    for layer in model.layers:
        yield from _layer(layer)
    yield "]"
    yield from _listed("OUTPUTS", map(_number, model.outputs))
    yield from _listed("CLASSES", map(repr, model.classes))
    yield from _listed("HEADINGS", map(repr, [model.target] * bool(model.classes) + [*model.names]))
    yield "\n# The table that it learnt from, and the ways to write a gap."
    yield from _listed("COLUMNS", map(repr, encoding.columns))
    yield from _listed("TARGETS", (repr(coding.name) for coding in encoding.targets))
    yield f"HAS_HEADER = {encoding.has_header}"
    yield from _listed("GAPS", map(repr, sorted(GAPS)))
    yield from _listed("NUMBER_GAPS", map(repr, sorted(NUMBER_GAPS - GAPS)))


def _listed(name: str, items: Iterable[str]) -> Iterator[str]:
    """Short items share a line, and calls have one each."""
    items = list(items)
    if len(whole := f"{name} = [{', '.join(items)}]") <= _WIDTH:
        yield whole
        return
    yield f"{name} = ["
    line = ""
    for item in items:
        if line and (item.endswith(")") or len(line) + len(item) + 5 > _WIDTH):
            yield f"   {line}"
            line = ""
        line += f" {item},"
    yield f"   {line}\n]"


def _column(coding: Coding) -> str:
    if not coding.labels:
        return _number(coding)
    commonest = coding.labels[coding.commonest]
    return f"Category({coding.name!r}, {list(coding.labels)!r}, commonest={commonest!r})"


def _number(column: Coding | Axis) -> str:
    scaling = f"offset={float(column.offset)}, scale={float(column.scale)}"
    marker = f", gap={float(column.marker)}" if isinstance(column, Coding) and column.marker else ""
    return f"Number({column.name!r}, {scaling}{marker})"


def _preparations(model: Model) -> Iterator[str]:
    """Functions that the coded inputs go through in turn."""
    if (picture := model.picture) and picture.canonical:
        yield f"lambda x: canonical(x, {picture.side}, {picture.ink}, {picture.canonical})"
    if picture and picture.frame:
        yield f"lambda x: np.pad(x, [(0, 0), (0, {picture.frame})])"
    yield from (f"lambda x: np.column_stack([x, {_derived(extra)}])" for extra in model.extras)
    if model.adds_start:
        yield "lambda x: np.column_stack([x, np.arange(len(x)) == 0])"


def _derived(extra: Extra) -> str:
    product = " * ".join(f"x[:, {factor}]" for factor in extra.factors)
    return f"np.sin(np.pi * {product})" if extra.is_sine else product


def _layer(layer: Layer) -> Iterator[str]:
    """Line by line, so that the export of a large layer can be cancelled."""
    links = layer.links._replace(weights=np.column_stack([layer.biases, layer.links.weights]))
    yield from _links(f"    Layer({layer.activation.replace('-', '_')}, ", links)
    if layer.loops:
        yield from _links('    """), loops=Loops(', layer.loops)
    yield '    """))' + ")" * bool(layer.loops) + ","


def _links(opening: str, links: Links) -> Iterator[str]:
    """The matrix of weights is left open."""
    sources = links.sources
    if links.are_local:
        yield f'{opening}sources=matrix("""'
        yield from _rows(sources, len(str(sources.max())))
        yield '    """, int), weights=matrix("""'
    else:
        unbroken = sources[-1] - sources[0] == len(sources) - 1
        read = f"range({sources[0]}, {sources[-1] + 1})" if unbroken else sources.tolist()
        yield f'{opening}sources={read}, weights=matrix("""'
    yield from _rows(links.weights, 22)


def _rows(matrix: np.ndarray, width: int) -> Iterator[str]:
    return (" " * 8 + " ".join(f"{value!r:>{width}}" for value in row.tolist()) for row in matrix)
