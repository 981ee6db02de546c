"""Two handles on a perceptron's line. Dragging one sets the weights that put the line there."""

import numpy as np

from simulator.arrays import Floats
from simulator.engine.network import LinkId
from simulator.experiment.moment import Moment
from simulator.experiment.plane import Plane
from simulator.gui.views.data.field import NOTHING

_ARROW = np.array([(0, 0), (0, 0.3), (-0.04, 0.23), (0, 0.3), (0.04, 0.23)])  # along and across


def handles_of(moment: Moment, plane: Plane) -> Floats:
    """Their places, or none unless one unit with a bias divides the plane into two classes."""
    structure, box = moment.structure, plane.box
    if structure.sizes != (2, 1) or len(plane.origin) != 2 or not moment.data.classes:
        return NOTHING
    if len(structure.entries) != 3 or not structure.trainable.all():
        return NOTHING
    bias, normal = moment.network.weights[0], moment.network.weights[1:]
    if (length := np.hypot(*normal)) == 0:
        return NOTHING
    low, high = plane.points(np.array([[box.left, box.bottom], [box.right, box.top]]))
    middle = (low + high) / 2
    foot = middle - (middle @ normal + bias) * normal / length**2
    reach = 0.3 * (high - low).min() * np.array([-normal[1], normal[0]]) / length
    return plane.places(np.array([foot - reach, foot + reach]))


def arrow_from(handles: Floats) -> Floats:
    """A curve from between the handles, at right angles to the line, to the side that answers 1."""
    if not len(handles):
        return NOTHING
    along = handles[1] - handles[0]
    return handles.mean(axis=0) + _ARROW @ np.array([along, (along[1], -along[0])])


def weights_through(moment: Moment, plane: Plane, handles: Floats) -> dict[LinkId, float]:
    """Of the same length as the present ones, so that only the line's place changes."""
    first, second = plane.points(handles)
    along = (second - first) / (np.hypot(*(second - first)) or 1.0)
    normal = np.hypot(*moment.network.weights[1:]) * np.array([along[1], -along[0]])
    values = (-float(first @ normal), *normal.tolist())
    return {moment.structure.link_id(link): value for link, value in enumerate(values)}
