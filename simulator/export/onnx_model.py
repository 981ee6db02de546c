"""The trained network, with its coding and scaling, as an ONNX graph in double precision."""

import json
from collections.abc import Iterator

import numpy as np
from onnx import TensorProto, helper

from simulator import __version__
from simulator.data.encoding import Coding, Encoding
from simulator.engine.kernels.activations import HEIGHT, STEEPNESS
from simulator.experiment.moment import Moment
from simulator.export.layers import Layer, Links
from simulator.export.model import Extra, Model, model_of
from simulator.export.onnx_graph import Graph
from simulator.export.onnx_images import prepared

IR_VERSION, OPSET = 8, 17  # those of ONNX 1.12; a newer file is refused by older runtimes
INPUT, VALUES, LABEL = "inputs", "values", "label"
_DOUBLE = TensorProto.DOUBLE
_OPERATORS = {
    "linear": "Identity",
    "sigmoid": "Sigmoid",
    "tanh": "Tanh",
    "relu": "Relu",
    "softmax": "Softmax",
}


def onnx_file(moment: Moment) -> Iterator[bytes]:
    model, graph = model_of(moment), Graph()
    graph.part = "coding"
    gaps = _gaps(graph, model.encoding.inputs)
    points = _coded(graph, model.encoding.inputs, gaps)
    if model.encoding.window:
        points = _delay_line(graph, points, gaps, model.encoding)
    points = prepared(graph, points, model.picture) if model.picture else points
    extras = [_derived(graph, points, extra) for extra in model.extras]
    extras += [_start_marks(graph, points)] if model.adds_start else []
    inputs = graph.do("Concat", points, *extras, axis=1)
    if model.is_recurrent:
        net, out = _row_by_row(graph, model, inputs)
    else:
        net, out, _ = _through_layers(graph, model.layers, inputs)
    graph.part = "answers"
    _answer(graph, model, net, out)
    yield _packed(graph, model)


def _through_layers(
    graph: Graph, layers: list[Layer], values: str, before: str = ""
) -> tuple[str, str, str]:
    """The last layer's net inputs and outputs, and the values of all the layers below it."""
    latest = [values]
    for number, layer in enumerate(layers, 1):
        graph.part = f"layer_{number}"
        values = graph.do("Concat", *latest, axis=1)
        net = graph.do("Add", _weighted(graph, values, layer.links), layer.biases)
        if layer.loops:
            net = graph.do("Add", net, _weighted(graph, before, layer.loops))
        latest = [values, _activated(graph, net, layer.activation)]
    return net, latest[-1], values


def _row_by_row(graph: Graph, model: Model, inputs: str) -> tuple[str, str]:
    """A loop whose state is every value of the step before, which a start sets to zero."""
    step, width, declare = Graph(), sum(model.sizes), helper.make_tensor_value_info
    step.part = "step"
    row = step.do("Unsqueeze", "row", [0])
    before = step.do("Where", step.do("Greater", step.columns(row, [-1]), 0.5), 0.0, "before")
    net, out, values = _through_layers(step, model.layers, row, before)
    state = step.do("Concat", values, out, axis=1)
    results = [step.do("Squeeze", result, [0]) for result in (net, out)]
    body = helper.make_graph(
        step.nodes,
        "step",
        [declare("before", _DOUBLE, [1, width]), declare("row", _DOUBLE, model.sizes[:1])],
        [declare(state, _DOUBLE, [1, width])]
        + [declare(result, _DOUBLE, model.sizes[-1:]) for result in results],
        step.constants,
    )
    operands = [graph.do("Identity", np.zeros((1, width))), inputs]
    outputs = ["last_state", "nets", "outs"]
    graph.nodes.append(helper.make_node("Scan", operands, outputs, body=body, num_scan_inputs=1))
    return "nets", "outs"


def _start_marks(graph: Graph, points: str) -> str:
    ones = graph.do("Add", graph.do("Mul", graph.columns(points, [0]), 0.0), 1.0)
    is_first = graph.do("Equal", graph.do("CumSum", ones, np.int64(0)), 1.0)
    return graph.do("Cast", is_first, to=_DOUBLE)


def _gaps(graph: Graph, codings: tuple[Coding, ...]) -> str:
    markers = [float(coding.marker or np.nan) for coding in codings]
    return graph.do("Or", graph.do("IsNaN", INPUT), graph.do("Equal", INPUT, markers))


def _delay_line(graph: Graph, points: str, gaps: str, encoding: Encoding) -> str:
    """Each row's taps on the rows before it, where a gap holds the last value that was known."""
    do, window, columns = graph.do, encoding.window, len(encoding.inputs)
    known = do("Cast", do("Not", gaps), to=TensorProto.INT64)
    counts = do("CumSum", known, np.int64(0))
    room = do("Pad", do("Mul", points, 0.0), np.array([1, 0, 0, 0]))
    held = do(
        "GatherElements", do("ScatterElements", room, do("Mul", counts, known), points), counts
    )
    line = do("Pad", held, np.array([window, 0, 0, 0]))
    taps = (do("Slice", line, [tap], [tap - window]) for tap in range(window))
    by_column = np.arange(window * columns).reshape(window, columns).T.ravel()
    return graph.columns(do("Concat", *taps, axis=1), by_column)


def _coded(graph: Graph, codings: tuple[Coding, ...], gaps: str) -> str:
    widths = [coding.width for coding in codings]
    fills = [float(coding.commonest if coding.labels else coding.offset) for coding in codings]
    cells = graph.do("Where", gaps, fills, INPUT)
    offsets, scales = np.array([(coding.offset, coding.scale) for coding in codings], float).T
    scaled = graph.do("Div", graph.do("Sub", cells, offsets), scales)
    is_category = np.repeat([bool(coding.labels) for coding in codings], widths)
    if not is_category.any():
        return scaled
    owners = np.repeat(np.arange(len(codings)), widths)
    indices = np.concatenate([np.arange(float(width)) for width in widths])
    one_hot = graph.do("Cast", graph.do("Equal", graph.columns(cells, owners), indices), to=_DOUBLE)
    return graph.do("Where", is_category, one_hot, graph.columns(scaled, owners))


def _derived(graph: Graph, points: str, extra: Extra) -> str:
    product, *others = (graph.columns(points, [factor]) for factor in extra.factors)
    for other in others:
        product = graph.do("Mul", product, other)
    return graph.do("Sin", graph.do("Mul", product, np.pi)) if extra.is_sine else product


def _weighted(graph: Graph, values: str, links: Links) -> str:
    read = graph.columns(values, links.sources)
    if links.are_local:
        products = graph.do("Mul", read, links.weights)
        return graph.do("ReduceSum", products, np.array([2], dtype=np.int64), keepdims=0)
    return graph.do("MatMul", read, links.weights.T)


def _activated(graph: Graph, net: str, activation: str) -> str:
    if activation == "threshold":
        return graph.do("Cast", graph.do("Greater", net, 0.0), to=_DOUBLE)
    if activation == "scaled-tanh":
        return graph.do("Mul", graph.do("Tanh", graph.do("Mul", net, STEEPNESS)), HEIGHT)
    return graph.do(_OPERATORS[activation], net)


def _answer(graph: Graph, model: Model, net: str, out: str) -> None:
    if not model.classes:
        offsets, scales = np.array([(axis.offset, axis.scale) for axis in model.outputs], float).T
        graph.do("Add", graph.do("Mul", out, scales), offsets, name=VALUES)
        return
    complement = [graph.do("Sub", 1.0, out)] if model.adds_complement else []
    graph.do("Concat", *complement, out, axis=1, name=VALUES)
    if len(model.layers[-1].biases) == 1:  # the second class wins if the net input is above 0
        net = graph.do("Concat", graph.do("Neg", net), net, axis=1)
    choices = graph.do("ArgMax", net, axis=1, keepdims=0)
    graph.do("Gather", np.array(model.classes, dtype=object), choices, name=LABEL)


def _packed(graph: Graph, model: Model) -> bytes:
    codings, declare = model.encoding.inputs, helper.make_tensor_value_info
    outputs = [declare(VALUES, _DOUBLE, ["rows", len(model.names)])]
    outputs += [declare(LABEL, TensorProto.STRING, ["rows"])] * bool(model.classes)
    inputs = [declare(INPUT, _DOUBLE, ["rows", len(codings)])]
    packed = helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        ir_version=IR_VERSION,
        opset_imports=[helper.make_opsetid("", OPSET)],
        producer_name="Perceptron Lab",
        producer_version=__version__,
        doc_string="Give the columns named in the metadata: numbers unscaled, a category as its"
        " index in 'categories' (-1 if it is not there), and NaN for a gap.",
    )
    metadata = {
        "inputs": [coding.name for coding in codings],
        "categories": {coding.name: coding.labels for coding in codings if coding.labels},
        "outputs": model.names,
        "classes": model.classes,
    }
    helper.set_model_props(
        packed, {key: json.dumps(value, ensure_ascii=False) for key, value in metadata.items()}
    )
    return packed.SerializeToString()
