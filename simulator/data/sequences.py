"""Sequences of symbols for recurrent networks. A row is a step; the last input marks a start."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats
from simulator.data.dataset import START, Axis, Dataset, class_targets
from simulator.data.split import split
from simulator.errors import InputError
from simulator.streams import Stream

MAX_STEPS = 2_000_000
# From each state of Reber's grammar: the symbols allowed, and the state that each leads to.
REBER = (
    {"B": 1},
    {"T": 2, "P": 3},
    {"S": 2, "X": 4},
    {"T": 3, "V": 5},
    {"X": 3, "S": 6},
    {"P": 4, "V": 6},
    {"E": 0},
)


class Language(NamedTuple):
    label: str
    symbols: str  # of the inputs and of the answers
    draw: Callable[[np.random.Generator, int], str]  # a sequence of about a given length at most
    answers: Callable[[str, int], list[str]]  # at each step, those that are right, given the lag
    uses: tuple[str, ...] = ("points", "validation", "length")

    def points(self, text: str) -> Floats:
        """Two symbols make one input of ±1; more make one input each."""
        if strays := sorted(set(text) - set(self.symbols)):
            raise InputError(f"'{strays[0]}' is not one of the symbols {' '.join(self.symbols)}.")
        coded = class_targets(np.array([self.symbols.index(c) for c in text]), len(self.symbols))
        coded = 2 * coded - 1 if len(self.symbols) == 2 else coded
        return np.column_stack([coded, np.arange(len(text)) == 0])

    def text(self, points: Floats) -> str:
        places = points[:, 0] > 0 if len(self.symbols) == 2 else points[:, :-1].argmax(axis=1)
        return "".join(self.symbols[int(place)] for place in places)


def _bits(random: np.random.Generator, longest: int) -> str:
    return "".join(random.choice(["0", "1"], random.integers((longest + 1) // 2, longest + 1)))


def _running_parity(text: str, lag: int) -> list[str]:
    return [str(ones % 2) for ones in np.cumsum([bit == "1" for bit in text])]


def _recalled(text: str, lag: int) -> list[str]:
    return list(("0" * lag + text)[: len(text)])


def _reber_word(random: np.random.Generator, longest: int) -> str:
    word, state = "", 0
    while not word.endswith("E"):
        word += (symbol := str(random.choice(list(REBER[state]))))
        state = REBER[state][symbol]
    return word


def _reber_successors(text: str, lag: int) -> list[str]:
    """None, once the grammar has been broken."""
    state: int | None = 0
    allowed = []
    for symbol in text:
        state = None if state is None else REBER[state].get(symbol)
        allowed.append("" if state is None else "".join(REBER[state]))
    return allowed


LANGUAGES = {
    "running-parity": Language("Running parity", "01", _bits, _running_parity),
    "recall": Language(
        "Delayed recall", "01", _bits, _recalled, ("points", "validation", "length", "lag")
    ),
    "reber": Language(
        "Reber grammar", "BTPSXVE", _reber_word, _reber_successors, ("points", "validation")
    ),
}


def sequence_dataset(
    key: str, count: int, length: int, lag: int, validation: float, seed: int
) -> Dataset:
    """`count` sequences, split whole. Where several answers are right, the target is what came."""
    language, random = LANGUAGES[key], Stream.DATA.generator(seed)
    if count * length > MAX_STEPS:
        raise InputError(f"That is over {MAX_STEPS:,} steps. Use fewer or shorter sequences.")
    texts, symbols = [language.draw(random, length) for _ in range(count)], language.symbols
    labels = [
        symbols.index(right if len(right) == 1 else following)
        for text in texts
        for right, following in zip(language.answers(text, lag), text[1:] + text[0], strict=True)
    ]
    names = tuple(symbols) if len(symbols) > 2 else ("bit",)
    return Dataset(
        name=language.label,
        points=np.vstack([language.points(text) for text in texts]),
        targets=class_targets(np.array(labels), len(symbols)),
        membership=split(np.zeros(count, dtype=np.int64), validation, seed).repeat(
            list(map(len, texts))
        ),
        axes=(*map(Axis, names), START),
        outputs=tuple(map(Axis, symbols if len(symbols) > 2 else "y")),
        classes=tuple(symbols),
    )
