"""A worked calculation as a teacher would write it: formula, the same with numbers, result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from simulator.engine.network import Structure
from simulator.experiment.trace import Pass, Trace
from simulator.gui.focus import Focus, Part
from simulator.gui.symbols import Names
from simulator.notation import fixed

MOST_TERMS = 6


class Line(NamedTuple):
    tex: str
    numbers: str  # empty where the formula needs no working
    result: str
    is_given: bool = False  # so it is not hidden from the class


class Factor(NamedTuple):
    tex: str
    value: str
    lit: frozenset[Part]  # its place on the graph


class Operating(NamedTuple):
    """Where a unit is on its activation curve."""

    activation: str
    net: float
    out: float
    slope: float


@dataclass
class Working:
    title: str
    lines: list[Line] = field(default_factory=list)
    product: Factor | None = None  # the derivative that the chain rule's factors multiply to
    factors: list[Factor] = field(default_factory=list)
    operating: Operating | None = None
    note: str = ""
    has_gradient: bool = False  # one that a finite difference can check


@dataclass(frozen=True)
class Sheet:
    """One example of one update, and how its symbols and numbers are written."""

    trace: Trace
    example: int
    focus: Focus

    @property
    def structure(self) -> Structure:
        return self.trace.before.structure

    @cached_property
    def names(self) -> Names:
        return Names(self.structure, self.focus.notation)

    @cached_property
    def numbers(self) -> Pass:
        return self.trace.example(self.example)

    @property
    def sign(self) -> int:
        return self.focus.notation.sign

    def weight(self, link: int) -> float:
        return float(self.trace.before.network.weights[self.structure.entries[link]])

    def sent(self, link: int) -> float:
        return float(self.numbers.sent(self.structure, link))

    def returned(self, link: int) -> float:
        """As the notation's error term."""
        return self.sign * float(self.numbers.returned(self.structure, link))

    def source_tex(self, link: int) -> str:
        """Nothing for a bias."""
        source = self.structure.sources[link]
        return (self.names.out(source).tex if source else "") + "(t-1)" * bool(
            self.structure.delayed[link]
        )

    def delta_tex(self, link: int) -> str:
        """Of the unit that a link feeds."""
        return self.names.delta(self.structure.targets[link]).tex + "(t+1)" * bool(
            self.structure.delayed[link]
        )

    @property
    def title(self) -> str:
        if self.structure.is_recurrent:
            return f"step t = {self.numbers.time + 1}"
        return f"example {self.numbers.row + 1:,}"

    def target(self, position: int) -> float:
        return float(self.numbers.targets[position - self.structure.starts[-2]])

    def activation(self, position: int) -> str:
        return self.structure.activations[self.structure.layer_of[position] - 1]

    def unit(self, position: int) -> int:
        return int(self.structure.ids[position])

    def result(self, value: float) -> str:
        return fixed(value, self.focus.decimals)

    def bare(self, value: float) -> str:
        """Without trailing zeros."""
        text = self.result(value)
        return text if "e" in text else text.rstrip("0").rstrip(".")

    def operand(self, value: float) -> str:
        return f"({self.bare(value)})" if value < 0 else self.bare(value)

    def times(self, *values: float) -> str:
        return "\u00a0×\u00a0".join(map(self.operand, values))

    def vector(self, values: Sequence[float]) -> str:
        shown = [self.bare(value) for value in values[: 2 * MOST_TERMS]]
        listed = ", ".join(shown + ["…"] * (len(values) > len(shown)))
        return listed if len(values) == 1 else f"({listed})"


def summed(terms: Iterable[str], count: int) -> str:
    """The first few of `count` terms."""
    shown = [term for term, _ in zip(terms, range(MOST_TERMS), strict=False)]
    more = [f"… ({count - len(shown):,} more)"] * (count > len(shown))
    return " + ".join(shown + more) or "0"


def summed_tex(terms: list[str], count: int) -> str:
    """`terms` holds at least the first three."""
    return " + ".join(terms if count <= 3 else [*terms[:2], r"\cdots"]) or "0"


def partial(of: str, by: str) -> str:
    return rf"\frac{{\partial {of}}}{{\partial {by}}}"
