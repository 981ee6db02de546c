"""`Picture.inputs_for` in ONNX operations. Every value is [row, pixel] or [row, 1]."""

from itertools import product

import numpy as np
from onnx import TensorProto

from simulator.data.picture import _CANONICAL_RADIUS, CENTRE, SIZE, SLANT, Picture
from simulator.export.onnx_graph import Graph


def prepared(graph: Graph, pixels: str, picture: Picture) -> str:
    if picture.canonical:
        pixels = _sampled(graph, pixels, picture.side, *_origins(graph, pixels, picture))
    return graph.do("Pad", pixels, np.array([0, 0, 0, picture.frame], dtype=np.int64))


def _origins(graph: Graph, pixels: str, picture: Picture) -> tuple[str, str]:
    """Where in the old image each pixel of the canonical one lies, from its middle."""
    do, (x, y) = graph.do, picture.places().T
    ink = do("Max", do("Mul", pixels, float(picture.ink)), 0.0)
    ink = do("Div", ink, do("Max", do("MatMul", ink, np.ones((len(x), 1))), 1e-12))
    cx, cy, xx, xy, yy = (do("MatMul", ink, v[:, None]) for v in (x, y, x * x, x * y, y * y))
    xx, xy, yy = (
        do("Sub", mean, do("Mul", a, b))
        for mean, a, b in ((xx, cx, cx), (xy, cx, cy), (yy, cy, cy))
    )
    yy, most = do("Max", yy, 0.25), float(SLANT in picture.canonical)
    slant = do("Clip", do("Div", xy, yy), -most, most)
    spread = do("Sub", xx, do("Mul", do("Mul", slant, 2.0), xy))
    spread = do("Add", spread, do("Mul", do("Add", do("Mul", slant, slant), 1.0), yy))
    scale = do("Div", do("Sqrt", do("Max", spread, 0.0)), _CANONICAL_RADIUS * picture.side)
    scale = do("Clip", scale, *((0.3, 3.0) if SIZE in picture.canonical else (1.0, 1.0)))
    stays = float(CENTRE not in picture.canonical)
    across, down = (do("Sub", v, do("Mul", centre, stays)) for v, centre in ((x, cx), (y, cy)))
    across = do("Add", across, do("Mul", slant, down))
    return do("Add", do("Mul", scale, across), cx), do("Add", do("Mul", scale, down), cy)


def _sampled(graph: Graph, pixels: str, side: int, x: str, y: str) -> str:
    """Bilinearly, from the image with a border of zeros."""
    do, wide = graph.do, side + 3
    cells = np.pad(np.arange(side**2).reshape(side, side), (1, 2), constant_values=side**2)
    old = graph.columns(do("Pad", pixels, np.array([0, 0, 0, 1], dtype=np.int64)), cells.ravel())
    x, y = (do("Clip", do("Add", v, (side + 1) / 2), 0.0, side + 1.0) for v in (x, y))
    left, top = do("Floor", x), do("Floor", y)
    shares = [(do("Sub", 1.0, part), part) for part in (do("Sub", x, left), do("Sub", y, top))]
    corner = do("Cast", do("Add", do("Mul", top, float(wide)), left), to=TensorProto.INT64)
    terms = []
    for right, below in product((0, 1), repeat=2):
        value = do("GatherElements", old, do("Add", corner, np.int64(below * wide + right)), axis=1)
        terms.append(do("Mul", value, do("Mul", shares[0][right], shares[1][below])))
    return do("Sum", *terms)
