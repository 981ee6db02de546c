"""An ONNX graph, built by writing its operations in order."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper


class Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.part = ""  # starts the names of what is added, for whoever opens the graph in a viewer

    def do(self, operator: str, *operands: ArrayLike, name: str = "", **attributes: Any) -> str:
        """An operand is the name of an earlier result, or else a constant."""
        names = [given if isinstance(given, str) else self._constant(given) for given in operands]
        name = name or f"{self.part}/{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], name, **attributes))
        return name

    def columns(self, matrix: str, places: ArrayLike) -> str:
        return self.do("Gather", matrix, np.asarray(places, dtype=np.int64), axis=1)

    def _constant(self, values: ArrayLike) -> str:
        name = f"{self.part}/constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name
