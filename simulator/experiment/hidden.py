"""What a hidden layer makes of the examples, and what the layers above make of that."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import Axis
from simulator.engine import measures
from simulator.engine.learner import Learner
from simulator.engine.network import CONSTANT, Network, Structure
from simulator.engine.newton import one_blas_thread
from simulator.experiment.moment import Moment


def codes_of(moment: Moment, layer: int, points: Floats) -> Floats:
    """[point, unit]: the outputs of a layer's units."""
    inputs = moment.data.inputs_for(points)
    return measures.respond(moment.network, inputs, moment.structure.layer(layer)).out.T


def components(codes: Floats, like: Floats | None = None) -> tuple[Floats, float]:
    """The first two principal directions, and their share of the variance.

    A direction's sign is arbitrary, so each is turned to face as in `like`.
    """
    one_blas_thread()
    centred = np.vstack([codes - codes.mean(axis=0), np.zeros(codes.shape[1])])  # two rows at least
    _, spreads, directions = np.linalg.svd(centred, full_matrices=False)
    directions, variances = directions[:2], np.square(spreads)
    if like is None or like.shape != directions.shape:
        like = np.ones_like(directions)
    facing = np.where((directions * like).sum(axis=1, keepdims=True) < 0, -1.0, 1.0)
    return facing * directions, variances[:2].sum() / variances.sum() if variances.any() else 1.0


@lru_cache(maxsize=2)
def _above(structure: Structure, layer: int) -> Structure | None:
    first, end = structure.starts[layer : layer + 2]
    links = structure.targets >= end
    sources = structure.sources[links]
    if ((sources != CONSTANT) & (sources < first)).any():
        return None
    return replace(
        structure,
        sizes=structure.sizes[layer:],
        activations=structure.activations[layer:],
        ids=np.append(CONSTANT, structure.ids[first:]),
        sources=np.maximum(sources - first + 1, CONSTANT),
        targets=structure.targets[links] - first + 1,
        entries=structure.entries[links],
    )


def seen_from(moment: Moment, layer: int) -> Moment | None:
    """The layers above, as a network whose inputs are this layer's units, for asking its answers.

    None if a link goes round the layer, since its units alone do not then decide the answer.
    """
    structure = _above(moment.structure, layer)
    if structure is None:
        return None
    data = replace(moment.data, axes=(Axis(""),) * structure.sizes[0], derived=(), picture=None)
    return Moment(moment.settings, data, Learner(Network(structure, moment.network.weights)))


class Contributions(NamedTuple):
    sources: Ints  # the positions of the units that feed the first output
    terms: Floats  # [source, point]: weight × the unit's output
    bias: float

    @property
    def total(self) -> Floats:
        """The output's net input."""
        return self.terms.sum(axis=0) + self.bias

    def centred(self) -> "Contributions":
        """With the mean of each term moved into the bias."""
        means = self.terms.mean(axis=1, keepdims=True)
        return Contributions(self.sources, self.terms - means, self.bias + means.sum())


def contributions_of(moment: Moment, points: Floats) -> Contributions:
    structure = moment.structure
    links = structure.incoming(structure.layer(-1)[0])
    links = links[structure.live_links[links]]
    sources, weights = structure.sources[links], moment.network.weights[structure.entries[links]]
    units = sources != CONSTANT
    out = measures.respond(moment.network, moment.data.inputs_for(points), sources[units]).out
    return Contributions(sources[units], weights[units, None] * out, float(weights[~units].sum()))
