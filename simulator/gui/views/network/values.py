"""Weights written on their links, none overlapping. Zooming in makes room for more."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from simulator.arrays import Bools, Floats
from simulator.gui import theme
from simulator.gui.views.callout import draw_pill, pill_size
from simulator.gui.views.network.layout import CONSTANT_SIZE, Layout, along

_SHARES = np.linspace(0.08, 0.92, 29)
_MOST_LINKS = 400
_TRIES = 4


def short(value: float, digits: int = 3) -> str:
    """No wider than −0.000, or with two digits than −0.00."""
    size = abs(value)
    if size >= 10 ** (digits + 1) - 0.5:
        return f"{value:.0e}".replace("e+0", "e").replace("-", "−")
    decimals = max(digits - max(len(f"{size:.0f}") - 1, 0), 0)
    return f"{value + 0.0:.{decimals}f}".replace("-", "−")


def digits_for(layout: Layout) -> int:
    return 3 if np.diff(layout.columns).min() > theme.px(200) else 2


@lru_cache(maxsize=2)
def places(layout: Layout, label: tuple[float, float]) -> dict[int, QPointF]:
    """By link. A label keeps off units and other labels, and as far as it can off other links."""
    chosen = np.flatnonzero(layout.structure.live_links[layout.lines])[:_MOST_LINKS]
    spots, size = along(layout.line_controls[chosen], _SHARES[None, :, None]), np.array(label)
    sides = np.append(layout.sizes[layout.tiles], [theme.px(CONSTANT_SIZE)] * len(layout.constants))
    units = np.vstack([layout.centres[layout.tiles], layout.constants])
    free = ~(np.abs(spots[:, :, None] - units) < (sides[:, None] + size) / 2).all(axis=3).any(
        axis=2
    )
    cost = np.abs(_SHARES - 0.5) + _crossings(spots, size)
    order, best = list(range(len(chosen))), dict[int, Floats]()
    for _ in range(_TRIES):
        placed = _greedily(order, spots, free.copy(), cost, size)
        best = max(best, placed, key=len)
        if len(best) == len(order):
            break
        order.sort(key=placed.__contains__)  # those left out choose first next time
    return {int(layout.lines[chosen[link]]): QPointF(*at) for link, at in best.items()}


def _crossings(spots: Floats, size: Floats) -> Floats:
    """[link, spot]: how many other links a label there would cover. Past a few dozen, no matter."""
    if len(spots) > 60:
        return np.zeros(spots.shape[:2])
    covers = [
        (np.abs(own[:, None, None] - spots) < size / 2).all(axis=3).any(axis=2) for own in spots
    ]
    return np.array(covers).reshape(*spots.shape[:2], len(spots)).sum(axis=2) - 1.0


def _greedily(
    order: list[int], spots: Floats, free: Bools, cost: Floats, size: Floats
) -> dict[int, Floats]:
    placed = {}
    for link in order:
        if free[link].any():
            placed[link] = spots[link, np.where(free[link], cost[link], np.inf).argmin()]
            free &= (np.abs(spots - placed[link]) >= size + 1).any(axis=2)
    return placed


def labels(layout: Layout, weights: Floats) -> list[tuple[str, QPointF]]:
    digits, entries = digits_for(layout), layout.structure.entries
    placed = places(layout, pill_size("−0." + "0" * digits))
    return [(short(weights[entries[link]], digits), at) for link, at in placed.items()]


def draw_values(painter: QPainter, layout: Layout, weights: Floats) -> None:
    for text, at in labels(layout, weights):
        draw_pill(painter, text, at, theme.colours.text)
