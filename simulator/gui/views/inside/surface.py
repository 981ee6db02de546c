"""The training error over two weights, with the path that they took."""

from functools import lru_cache
from typing import Any, NamedTuple

import contourpy
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from simulator.arrays import Floats, Ints
from simulator.engine.network import CONSTANT, LinkId, Structure
from simulator.experiment import edits
from simulator.experiment.past import path_of
from simulator.experiment.plane import Box
from simulator.experiment.sampling import Sample, cost_of, sample_of, spread
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.surface import bottom_of_bowl, error_surface
from simulator.gui import theme
from simulator.gui.focus import Frame
from simulator.gui.lab import Lab
from simulator.gui.live import Job
from simulator.gui.views.base import Slot
from simulator.gui.views.chart import Chart, round_box
from simulator.gui.views.inside.selection import names_in, selected_link
from simulator.gui.views.legend import Key
from simulator.gui.views.plot import Plot
from simulator.gui.widgets import Choice, tool
from simulator.notation import significant

_SERIES, _STRENGTH = 8, 0.55  # the colour of high ground; blue and orange would suggest a sign
_LEVELS = 10
_MOST_LISTED = 200
_MOST_ZOOM = 8
_PATH_POINTS = 300


class Surface(NamedTuple):
    links: Ints
    box: Box
    errors: Floats  # [up, across], from edge to edge of the box
    image: QImage
    contours: Floats
    path: Floats
    bottom: Floats  # of a bowl, if it is one: [0 or 1, 2]
    sample: Sample


def surface_of(frame: Frame, links: Ints, zoom: int, aspect: float) -> Surface:
    moment, structure = frame.moment, frame.moment.structure
    path = path_of(frame.snapshot.run, [structure.link_id(link) for link in links], _PATH_POINTS)
    sample, entries = sample_of(moment, 1.2e6), structure.entries[links]
    best = bottom_of_bowl(moment.network, sample.examples, entries)
    bottom = np.empty((0, 2)) if best is None else best[None]
    box = _box(np.vstack([bottom, path]), zoom, aspect)
    effort, most = (1.5e7, 26) if frame.status.running else (4e8, 64)
    side = int(np.clip(np.sqrt(effort / (len(sample.rows) * cost_of(structure))), 13, most))
    across, up = np.linspace(*box[:2], side), np.linspace(*box[2:], side)
    errors = error_surface(moment.network, sample.examples, entries, across, up)
    # By the square root, a bowl's contours are evenly spaced.
    heights = np.sqrt((errors - errors.min()) / (np.ptp(errors) or 1.0))
    image = theme.image(theme.tinted(np.array(_SERIES), heights, _STRENGTH))
    generator = contourpy.contour_generator(across, up, heights, line_type="ChunkCombinedNan")
    levels: Any = generator.multi_lines((np.arange(_LEVELS) + 0.7) / _LEVELS)
    gap = np.full((1, 2), np.nan)
    lines = [part for ((line,),) in levels if line is not None for part in (line, gap)]
    return Surface(links, box, errors, image, np.vstack([gap, *lines]), path, bottom, sample)


def _box(path: Floats, zoom: int, aspect: float) -> Box:
    """Both weights have one scale, so that descent crosses the contours at right angles."""
    around = round_box(path, 0.25, 2.5)
    half = max((around.right - around.left) / aspect, around.top - around.bottom) / 2 / 2.0**zoom
    x, y = (around.left + around.right) / 2, (around.bottom + around.top) / 2
    if zoom > 0:
        x, y = np.round(path[-1] / (half / 2)) * (half / 2)
    return Box(x - half * aspect, x + half * aspect, y - half, y + half)


def _usable(structure: Structure) -> Ints:
    """A link for each unpruned weight."""
    return structure.first_links[~structure.pruned]


@lru_cache(maxsize=1)
def _first_pair(structure: Structure) -> Ints:
    """Biases only where there is no choice."""
    usable = _usable(structure)
    ordinary = usable[structure.sources[usable] != CONSTANT]
    return ordinary[:2] if len(ordinary) >= 2 else usable[:2]


class SurfaceView(Chart):
    key, title, slot = "surface", "Error surface", Slot.PLOT
    shown: Surface

    @staticmethod
    def applies(snapshot: Snapshot) -> bool:
        return snapshot.moment.structure.weight_count >= 2

    def __init__(self, lab: Lab) -> None:
        self.plot = plot = Plot("The training error over two weights")
        tip = "Or select a link on the graph."
        self.across = Choice("Weight across", lambda link: self._choose(link, 0), tip).narrow()
        self.up = Choice("Weight up", lambda link: self._choose(link, 1), tip).narrow()
        super().__init__(lab, plot, self.across, self.up)
        self._pair: list[LinkId] = []
        self._zoom, self._next_side = 0, 0
        self._followed: object = None
        self._listed: object = None
        colours = theme.colours
        self._picture = plot.picture()
        self._contours = plot.curve(theme.washed(colours.text, 0.42), 1)
        self._path = plot.curve(colours.text, 2)
        self._starts = plot.marks("o", 8, colours.text, colours.card, 1.5)
        self._bottom = plot.marks("x", 11, colours.card, colours.accent, 0.5)
        self._now = plot.marks("o", 13, colours.card, colours.negative, 2)
        plot.viewport().setCursor(Qt.CursorShape.CrossCursor)

    def tools(self) -> list[QWidget]:
        return [
            tool("Zoom out", "minus", lambda: self._zoom_by(-1)),
            tool("Zoom in", "plus", lambda: self._zoom_by(1)),
        ]

    def _zoom_by(self, steps: int) -> None:
        self._zoom = min(max(self._zoom + steps, -_MOST_ZOOM), _MOST_ZOOM)
        self.refresh()

    def _choose(self, link: LinkId, side: int) -> None:
        if link == self._pair[1 - side]:
            self._pair.reverse()
        self._pair[side], self._next_side = link, 1 - side
        self.refresh()

    def _links(self, frame: Frame) -> Ints:
        """The chosen pair, with others in place of any that have gone."""
        structure, links = frame.moment.structure, dict[int, int]()
        for link in (*map(structure.find, self._pair), *_first_pair(structure)):
            if link is not None and structure.live_links[link]:
                links.setdefault(structure.entries[link], link)
        return np.array(list(links.values())[:2])

    def job(self, frame: Frame) -> Job:
        structure, link = frame.moment.structure, selected_link(frame)
        self._pair = [structure.link_id(link) for link in self._links(frame)]
        is_new, self._followed = frame.focus.selected != self._followed, frame.focus.selected
        if is_new and link is not None and structure.link_id(link) not in self._pair:
            self._choose(structure.link_id(link), self._next_side)
        links, zoom, area = self._links(frame), self._zoom, self.plot.area
        aspect = max(area.width(), 1) / max(area.height(), 1)
        return lambda: surface_of(frame, links, zoom, aspect)

    def display(self, frame: Frame) -> None:
        shown, colours, settings = self.shown, theme.colours, frame.moment.settings
        self._list_weights(frame)
        self.plot.show_box(box := shown.box)
        # The image's pixels are centred on the grid's points.
        x, y = np.array([box.right - box.left, box.top - box.bottom]) / (2 * len(shown.errors) - 2)
        self._picture.set(
            shown.image, Box(box.left - x, box.right + x, box.bottom - y, box.top + y)
        )
        self._contours.setData(*shown.contours.T)
        self._path.setData(*shown.path.T)
        is_there = np.isfinite(shown.path.sum(axis=1))
        self._starts.setData(pos=shown.path[is_there & ~np.append(False, is_there[:-1])])
        self._bottom.setData(pos=shown.bottom)
        self._now.setData(pos=shown.path[-1:])
        high = theme.washed(theme.series_colour(_SERIES), _STRENGTH)
        ends = shown.errors.min(), shown.errors.max()
        low, top = (significant(end, 3 if ends[1] > 1.02 * ends[0] else 8) for end in ends)
        self.legend.set(
            [
                Key(f"Error {low}", high, "s", hollow=True, room="Error 0.0000"),
                Key(f"to {top}", high, "s", room="to 0.000"),
                Key("Path", colours.text, "o", True, Qt.PenStyle.SolidLine),
                Key("Now", colours.negative, "o"),
                *[Key("Lowest", colours.accent, "x")] * len(shown.bottom),
            ]
        )
        self.say(
            "The other weights are held as they are now."
            * (frame.moment.structure.weight_count > 2),
            "Penalties are left out." * bool(settings.decay or settings.l1),
            shown.sample.note,
        )

    def _list_weights(self, frame: Frame) -> None:
        structure, names, pair = frame.moment.structure, names_in(frame), self.shown.links.tolist()
        if (names, pair) == self._listed:
            return
        self._listed = names, pair
        listed = np.union1d(spread(_usable(structure), _MOST_LISTED), pair).tolist()
        labels = {structure.link_id(link): _described(frame, link) for link in listed}
        for choice, axis, link in zip(
            (self.across, self.up), (self.plot.across, self.plot.up), pair, strict=True
        ):
            choice.offer(labels).show_value(structure.link_id(link))
            axis.name(f"Weight {names.weight(link).text}")

    def about(self, frame: Frame, place: QPointF) -> list[str]:
        links, moment, at = self.shown.links, frame.moment, np.array([[place.x()], [place.y()]])
        entries, names = moment.structure.entries[links], names_in(frame)
        error = error_surface(moment.network, self.shown.sample.examples, entries, *at)[0, 0]
        weights = (
            f"{names.weight(link).text} = {significant(value)}"
            for link, value in zip(links, at[:, 0], strict=True)
        )
        return [f"Training error {significant(error, 6)}", *weights, "Click to start from here"]

    def press(self, frame: Frame, place: QPointF) -> None:
        links = map(frame.moment.structure.link_id, self.shown.links)
        self.lab.edit(edits.set_weights, dict(zip(links, (place.x(), place.y()), strict=True)))


def _described(frame: Frame, link: int) -> str:
    structure, names = frame.moment.structure, names_in(frame)
    source, target = (
        names.out(int(end[link])).text for end in (structure.sources, structure.targets)
    )
    ends = f"{source} → {target}" if structure.sources[link] else f"bias of {target}"
    return f"{names.weight(link).text}: {ends}"
