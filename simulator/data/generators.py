"""Data sets that have a formula."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from simulator.arrays import Bools, Floats, Ints
from simulator.data.dataset import TRAIN, Axis, Dataset, class_targets
from simulator.data.delay_line import tap_names
from simulator.data.reproduction import reproducing
from simulator.data.split import split
from simulator.notation import subscript


@dataclass(frozen=True)
class Request:
    points: int
    noise: float
    classes: int
    bits: int
    random: np.random.Generator
    turn: float = 0.0  # radians by which a drifting boundary has moved

    def jitter(self, values: Floats) -> Floats:
        return values + self.noise * self.random.normal(size=values.shape)

    def labels(self, classes: int = 2) -> Ints:
        return np.arange(self.points) % classes

    def square(self, half_width: float, axes: int = 2) -> Floats:
        return self.random.uniform(-half_width, half_width, (self.points, axes))


Sample = tuple[Floats, Floats | Ints]  # points, and whole-number labels or real targets
PATTERN, PATTERN_STEPS = np.array([0.4, 0.8, 1.2, -1.2]), 20


class Generator(NamedTuple):
    label: str
    sample: Callable[[Request], Sample]
    uses: tuple[str, ...] = ("points", "noise", "validation")  # the settings that shape it
    truth: Callable[[Floats], Floats] | None = None  # the noiseless function, or the posterior
    scale: float = 1.0  # of the inputs: the network is given them divided by this
    names: tuple[str, ...] = ()  # of the inputs, where they are not just numbered
    mislabelled: float = 0.0  # the share of the training examples put in the other class
    classes: tuple[str, ...] = ()  # their names, where they are not just numbered
    encodes: bool = False  # the targets are the inputs


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _truth_table(bits: int) -> Floats:
    return np.array(list(product((0.0, 1.0), repeat=bits)))


def _gate(*outputs: int) -> Callable[[Request], Sample]:
    return lambda _: (_truth_table(2), np.array(outputs))


def parity(request: Request) -> Sample:
    rows = _truth_table(request.bits)
    return 2 * rows - 1, rows.sum(axis=1).astype(np.int64) % 2


def blobs(request: Request) -> Sample:
    """Discs that do not touch until noise is added, so a perceptron can separate two of them."""
    labels, random = request.labels(request.classes), request.random
    centres = _polar(1.3, np.pi * (2 * labels / request.classes + 1.25))
    reach = min(0.95, 1.15 * np.sin(np.pi / request.classes))
    radius = reach * np.sqrt(random.uniform(size=len(labels)))
    offsets = _polar(radius, random.uniform(0, 2 * np.pi, len(labels)))
    return request.jitter(centres + offsets), labels


def circles(request: Request) -> Sample:
    labels, random = request.labels(), request.random
    inner, outer = (
        0.85 * np.sqrt(random.uniform(size=len(labels))),
        random.uniform(1.4, 2, len(labels)),
    )
    angle = random.uniform(0, 2 * np.pi, len(labels))
    return request.jitter(_polar(np.where(labels, inner, outer), angle)), labels


def moons(request: Request) -> Sample:
    labels = request.labels()
    arc = _polar(1.4, request.random.uniform(-np.pi / 2, np.pi / 2, len(labels))) - (0.7, 0.35)
    return request.jitter(arc * np.where(labels, -1, 1)[:, None]), labels


def checkerboard(request: Request) -> Sample:
    points = request.square(2)
    return request.jitter(points), np.floor(points).sum(axis=1).astype(np.int64) % 2


def spirals(request: Request) -> Sample:
    """With 194 points and no noise, those of Lang and Witbrock, at 1/2.7 of their size."""
    labels = request.labels()
    i = np.linspace(0, 96, (len(labels) + 1) // 2).repeat(2)[: len(labels)]
    arm = _polar(6.5 * (104 - i) / 104, i * np.pi / 16) / 2.7
    return request.jitter(arm * np.where(labels, 1, -1)[:, None]), labels


def gaussians(request: Request) -> Sample:
    """Unit variance about −1 and +1, so the posterior is sigmoid(2x)."""
    labels = request.labels()
    return (request.random.normal(size=len(labels)) + 2 * labels - 1)[:, None], labels


def drift(request: Request) -> Sample:
    points = request.square(2)
    side = points @ (np.cos(request.turn), np.sin(request.turn))
    return request.jitter(points), (side > 0).astype(np.int64)


def _function(
    label: str, truth: Callable[[Floats], Floats], half_width: float, axes: int, scale: float = 1.0
) -> Generator:
    def sample(request: Request) -> Sample:
        points = request.square(half_width, axes)
        return points, request.jitter(truth(points))

    return Generator(label, sample, truth=truth, scale=scale)


_ROBOTS = {
    "head": ("round", "square", "octagon"),
    "body": ("round", "square", "octagon"),
    "smiling": ("yes", "no"),
    "holding": ("sword", "balloon", "flag"),
    "jacket": ("red", "yellow", "green", "blue"),
    "tie": ("yes", "no"),
}


def _monks(number: int, rule: Callable[[Ints], Bools], mislabelled: float = 0.0) -> Generator:
    """Thrun et al. 1991: all 432 robots. `rule` reads [attribute, robot], values counted from 0."""

    def sample(_: Request) -> Sample:
        sizes = [len(values) for values in _ROBOTS.values()]
        robots = np.indices(sizes).reshape(len(sizes), -1)
        columns = [np.eye(size)[values] for size, values in zip(sizes, robots, strict=True)]
        return np.hstack(columns), rule(robots).astype(np.int64)

    names = tuple(f"{name} = {value}" for name, values in _ROBOTS.items() for value in values)
    label = f"MONK's problem {number}"
    return Generator(label, sample, ("validation",), names=names, mislabelled=mislabelled)


def _irrelevant(signals: int = 3, noises: int = 7) -> Generator:
    def truth(x: Floats) -> Floats:
        return np.tanh(1.5 * x[:, 0]) - 0.6 * x[:, 1] + 0.5 * np.sin(1.5 * x[:, 2])

    names = [f"x{subscript(i + 1)}" for i in range(signals)]
    names += [f"noise{subscript(i + 1)}" for i in range(noises)]
    # Uniform in ±√3, each input has variance 1, so the sizes of their weights can be compared.
    return _function("Irrelevant inputs", truth, 3**0.5, len(names))._replace(names=tuple(names))


def _unlabelled(label: str, points: Callable[[Request], Floats], **more: Any) -> Generator:
    def sample(request: Request) -> Sample:
        drawn = points(request)
        return drawn, drawn[:, 0]

    return Generator(label, sample, encodes=True, **more)


def cloud(request: Request) -> Floats:
    spread = request.random.normal(size=(request.points, 2)) * (1.0, 0.35)
    return request.jitter(spread @ np.array([[0.8, 0.6], [-0.6, 0.8]]))


def arch(request: Request) -> Floats:
    angle = request.random.uniform(-1.7, 1.7, request.points)
    return request.jitter(_polar(1.6, angle) - (0.0, 0.9))


def pattern(request: Request) -> Sample:
    """A ramp up and a drop, or the same backwards, at any time in a window of noise."""
    labels, signals = request.labels(), np.zeros((request.points, PATTERN_STEPS))
    starts = request.random.integers(PATTERN_STEPS - len(PATTERN) + 1, size=(request.points, 1))
    shapes = np.where(labels[:, None], PATTERN, PATTERN[::-1])
    np.put_along_axis(signals, starts + np.arange(len(PATTERN)), shapes, axis=1)
    return request.jitter(signals), labels


GENERATORS = {
    "and": Generator("AND", _gate(0, 0, 0, 1), ()),
    "or": Generator("OR", _gate(0, 1, 1, 1), ()),
    "nand": Generator("NAND", _gate(1, 1, 1, 0), ()),
    "xor": Generator("XOR", _gate(0, 1, 1, 0), ()),
    "parity": Generator("Parity", parity, ("bits",)),
    "blobs": Generator("Blobs", blobs, ("points", "noise", "validation", "classes")),
    "circles": Generator("Circles", circles),
    "moons": Generator("Moons", moons),
    "checkerboard": Generator("Checkerboard", checkerboard),
    "spirals": Generator("Two spirals", spirals),
    "gaussians": Generator(
        "Two Gaussians", gaussians, ("points", "validation"), lambda x: (1 + np.tanh(x[:, 0])) / 2
    ),
    "drift": Generator("Turning boundary", drift, ("points", "noise", "validation", "drift")),
    "line": _function("Straight line", lambda x: 0.8 * x[:, 0] + 0.5, 2, 1),
    "sine": _function("sin 6x", lambda x: np.sin(6 * x[:, 0]), 0.5, 1, scale=12**-0.5),
    "surface": _function("Surface", lambda x: np.sin(1.5 * x[:, 0]) * np.cos(1.2 * x[:, 1]), 2, 2),
    "irrelevant": _irrelevant(),
    "monks-1": _monks(1, lambda a: (a[0] == a[1]) | (a[4] == 0)),
    "monks-2": _monks(2, lambda a: (a == 0).sum(axis=0) == 2),
    "monks-3": _monks(3, lambda a: (a[4] == 2) & (a[3] == 0) | (a[4] != 3) & (a[1] != 2), 0.05),
    "cloud": _unlabelled("Correlated cloud", cloud),
    "arch": _unlabelled("Arch", arch),
    "encoder": _unlabelled("One of eight", lambda _: np.eye(8), uses=()),
    "pattern": Generator(
        "Pattern in time",
        pattern,
        names=tuple(tap_names("x", PATTERN_STEPS)),
        classes=("Backwards", "Forwards"),
    ),
}


def generate(key: str, request: Request, validation: float, seed: int) -> Dataset:
    generator = GENERATORS[key]
    points, answers = generator.sample(request)
    classify = answers.dtype.kind == "i"
    labels = answers.astype(np.int64) if classify else np.zeros(len(points), dtype=np.int64)
    count = request.classes if "classes" in generator.uses else 2
    membership = split(labels, validation if "validation" in generator.uses else 0, seed)
    if generator.mislabelled:
        rows = request.random.permutation(np.flatnonzero(membership == TRAIN))
        labels[rows[: round(generator.mislabelled * len(rows))]] ^= 1
    named = tuple(Axis(name) for name in generator.names)
    classes = generator.classes or tuple(str(label + (count > 2)) for label in range(count))
    data = Dataset(
        name=generator.label,
        points=points / generator.scale,
        targets=class_targets(labels, count) if classify else answers[:, None].astype(np.float64),
        membership=membership,
        axes=named or numbered_axes("x", points.shape[1], generator.scale),
        outputs=numbered_axes("y", count if classify and count > 2 else 1),
        classes=classes if classify else (),
    )
    return reproducing(data) if generator.encodes else data


def numbered_axes(letter: str, count: int, scale: float = 1.0) -> tuple[Axis, ...]:
    names = [letter] if count == 1 else [letter + subscript(i + 1) for i in range(count)]
    return tuple(Axis(name, scale=scale) for name in names)


def typed_examples(points: Floats, targets: Floats) -> Dataset:
    """A textbook exercise: every row is trained on, and nothing is scaled."""
    return Dataset(
        name="Typed examples",
        points=points,
        targets=targets,
        membership=np.zeros(len(points), dtype=np.int64),
        axes=numbered_axes("x", points.shape[1]),
        outputs=numbered_axes("y", targets.shape[1]),
    )
