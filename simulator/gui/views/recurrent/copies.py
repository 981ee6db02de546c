"""Where a recurrent network's copies in time go, from folded into one to side by side."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from simulator.arrays import Floats, Ints
from simulator.engine.network import CONSTANT, Network
from simulator.gui import theme

MOST_COPIES, MOST_LINKS = 7, 36
_ROOM = 74  # pixels across for a copy


class Copies(NamedTuple):
    centres: Floats  # [copy, position, 2]
    radii: Floats  # by position
    sizes: Ints  # … of its layer
    openness: float  # 0 is folded, 1 unfolded
    loop: float  # how far a folded loop swings out

    def path(self, copy: int, source: int, target: int, is_delayed: bool) -> QPainterPath:
        """The link into a unit of a copy. Folded, a delayed one goes out to the right and back."""
        start, end = (
            QPointF(*self.centres[copy - is_delayed, source]),
            QPointF(*self.centres[copy, target]),
        )
        path, fold = QPainterPath(start), 1 - self.openness
        if is_delayed:
            drop = end.y() - start.y()  # the two ways between a pair of units swing unequally
            swing = fold * (0.45 * self.loop + 0.4 * abs(drop) + 0.12 * drop)
            lift = QPointF(0, fold * 2.2 * self.radii[target] * (source == target))
            pull = QPointF((end.x() - start.x()) / 3, 0)
            path.cubicTo(
                start + pull + QPointF(swing, 0) + lift, end - pull + QPointF(swing, 0) - lift, end
            )
        else:  # it rises beside the taller layer, and not through that layer's other units
            is_fan = self.sizes[target] > self.sizes[source]
            corner = QPointF(start.x(), end.y()) if is_fan else QPointF(end.x(), start.y())
            path.quadTo(corner * self.openness + (start + end) * (fold / 2), end)
        return path


def count_for(width: float, steps: int) -> int:
    return int(np.clip(width // theme.px(_ROOM), 2, min(MOST_COPIES, max(steps, 2))))


def arranged(network: Network, area: QRectF, count: int, openness: float) -> Copies:
    """In each copy the inputs are at the lower left, and the outputs at the upper right."""
    structure, pitch = network.structure, area.width() / count
    layers = len(structure.sizes)
    shares = np.sqrt(structure.sizes) ** 1.5
    bands = area.bottom() - area.height() * np.append(0, np.cumsum(shares)) / shares.sum()
    spread = 0.29 * (openness * pitch + (1 - openness) * min(area.width(), 4 * pitch))
    own, radii = np.zeros((len(structure.ids), 2)), np.zeros(len(structure.ids))
    for layer, size in enumerate(structure.sizes):
        positions, step = (
            structure.layer(layer),
            (bands[layer] - bands[layer + 1] - theme.px(6)) / size,
        )
        own[positions, 0] = spread * (2 * layer / (layers - 1) - 1)
        own[positions, 1] = bands[layer + 1] + theme.px(3) + step * (np.arange(size) + 0.5)
        radii[positions] = min(0.44 * step, theme.px(13 + 9 * (1 - openness)))
    inputs = structure.layer(0)  # each lies further left, so that its links miss those above it
    own[inputs, 0] -= 1.4 * openness * radii[inputs] * np.linspace(0, 1, len(inputs))
    offsets = np.column_stack(
        [
            area.center().x() + openness * pitch * (np.arange(count) - (count - 1) / 2),
            np.zeros(count),
        ]
    )
    sizes = np.array(structure.sizes)[structure.layer_of]
    return Copies(
        own + offsets[:, None], radii, sizes, openness, min(area.width() / 4, theme.px(150))
    )


def drawn_links(network: Network, always: Ints) -> Ints:
    """The strongest of each kind, the weakest first. Biases are left to the folded graph."""
    structure = network.structure
    links = np.flatnonzero(structure.live_links & (structure.sources != CONSTANT))
    links = links[np.argsort(np.abs(network.weights[structure.entries[links]]), kind="stable")]
    kinds = (links[structure.delayed[links] == delayed][-MOST_LINKS:] for delayed in (False, True))
    strongest = np.concatenate(list(kinds))
    return np.append(
        strongest[~np.isin(strongest, always)], always[structure.sources[always] != CONSTANT]
    )
