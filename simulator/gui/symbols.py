"""What units and weights are called, in either textbook's notation."""

from typing import NamedTuple

from simulator.engine.network import CONSTANT, Structure
from simulator.notation import subscript

_SUPERSCRIPTS = str.maketrans("0123456789()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾")
_TEX = {"δ": r"\delta"}


class Symbol(NamedTuple):
    letter: str
    indices: tuple[int, ...] = ()
    above: str = ""

    @property
    def _below(self) -> str:
        return ("," if max(self.indices, default=0) > 9 else "").join(map(str, self.indices))

    @property
    def text(self) -> str:
        below = "".join(subscript(int(c)) if c.isdigit() else c for c in self._below)
        return self.letter + below + self.above.translate(_SUPERSCRIPTS)

    @property
    def tex(self) -> str:
        below = f"_{{{self._below}}}" if self.indices else ""
        return _TEX.get(self.letter, self.letter) + below + (self.above and f"^{{{self.above}}}")


class Notation(NamedTuple):
    name: str
    target: str
    output_net: str
    output_weight: str
    delta: str
    sign: int  # the error term is sign × ∂E/∂net


ALPAYDIN = Notation("Alpaydin", "r", "o", "v", "e", -1)
BISHOP = Notation("Bishop", "t", "a", "w", "δ", 1)
NOTATIONS = (ALPAYDIN, BISHOP)


class Names(NamedTuple):
    """The symbols of one network. Units are given by position."""

    structure: Structure
    notation: Notation

    def _layer(self, position: int) -> int:
        return int(self.structure.layer_of[position])

    def is_output(self, position: int) -> bool:
        return self._layer(position) == len(self.structure.sizes) - 1

    def _number(self, position: int) -> int:
        if position == CONSTANT:
            return 0
        return int(position - self.structure.starts[self._layer(position)]) + 1

    def _of_unit(self, letter: str, position: int, always_layered: bool = False) -> Symbol:
        layer, sizes = self._layer(position), self.structure.sizes
        layered = always_layered or (0 < layer < len(sizes) - 1 and len(sizes) > 3)
        alone = sizes[layer] == 1 and layer in (0, len(sizes) - 1)
        return Symbol(letter, () if alone else (self._number(position),), f"({layer})" * layered)

    def out(self, position: int) -> Symbol:
        if position == CONSTANT:
            return Symbol("1")
        letter = "x" if self._layer(position) == 0 else "y" if self.is_output(position) else "z"
        return self._of_unit(letter, position)

    def net(self, position: int) -> Symbol:
        letter = self.notation.output_net if self.is_output(position) else "a"
        return self._of_unit(letter, position, self.notation is BISHOP and self._is_deep)

    def delta(self, position: int) -> Symbol:
        return self._of_unit(self.notation.delta, position, self._is_deep)

    def target(self, position: int) -> Symbol:
        return self._of_unit(self.notation.target, position)

    @property
    def _is_deep(self) -> bool:
        return len(self.structure.sizes) > 2

    def weight(self, link: int) -> Symbol:
        """Indexed by the unit it feeds, then the unit it reads. A shortcut names both layers."""
        source, target = int(self.structure.sources[link]), int(self.structure.targets[link])
        below, layer = self._layer(source), self._layer(target)
        letter = self.notation.output_weight if self.is_output(target) and self._is_deep else "w"
        indices: tuple[int, ...] = (self._number(target), self._number(source))
        if self.notation is ALPAYDIN and self.is_output(target) and self.structure.sizes[-1] == 1:
            indices = indices[1:]
        if below == layer:
            return Symbol("u", indices, f"({layer})" * (len(self.structure.sizes) > 3))
        if source != CONSTANT and below != layer - 1:
            return Symbol(letter, indices, f"({layer}·{below})")
        several = len(self.structure.sizes) > (2 if self.notation is BISHOP else 3)
        return Symbol(letter, indices, f"({layer})" * (several and letter == "w"))
