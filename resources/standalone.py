"""A neural network trained in Perceptron Lab. It needs only NumPy.

    python THIS_FILE.py TABLE.csv    prints the answers for each row, as CSV

Imported, it offers `predict(rows)` and, for classes, `classify(rows)`. A row holds the cells of
the columns in INPUTS, in that order or as a dictionary: numbers in their own units, categories
by name, and None or NaN for a gap. For a forecast or a recurrent network, rows are steps in time:
give the oldest first.
"""

import csv
import re
import sys
import unicodedata
from pathlib import Path
from typing import NamedTuple

import numpy as np


class Number(NamedTuple):
    """The network sees (value - offset) / scale. A gap counts as the offset."""

    name: str
    offset: float
    scale: float
    gap: object = None  # a number that stands for a gap


class Category(NamedTuple):
    """One input for each label. A gap counts as the commonest; an unseen label sets none."""

    name: str
    labels: list
    commonest: str


class Layer(NamedTuple):
    """Values are numbered from 0: the inputs, then the units of each layer in turn."""

    activation: object
    sources: object  # the values that its units read; as a matrix, a row for each unit
    weights: np.ndarray  # a row for each unit: its bias, then a weight for each source
    loops: object = None


class Loops(NamedTuple):
    """Recurrent links, which read the values of the step before. They have no bias."""

    sources: object
    weights: np.ndarray


def matrix(text, kind=float):
    return np.loadtxt(text.strip().splitlines(), dtype=kind, ndmin=2)


def linear(net):
    return net


def threshold(net):
    return (net > 0).astype(float)


def sigmoid(net):
    return 1 / (1 + np.exp(-np.maximum(net, -700)))


def tanh(net):
    return np.tanh(net)


def scaled_tanh(net):
    return 1.7159 * np.tanh(2 / 3 * net)


def relu(net):
    return np.maximum(net, 0)


def softmax(net):
    powers = np.exp(net - net.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


# <images>
def canonical(images, side, sign, taken_out):
    """Each image without its shift, slant or size, as far as `taken_out` names them."""
    y, x = np.array(np.divmod(np.arange(side**2), side)) - (side - 1) / 2
    ink = np.maximum(sign * images, 0)
    ink = ink / np.maximum(ink.sum(axis=1, keepdims=True), 1e-12)
    cx, cy, xx, xy, yy = (ink @ v[:, None] for v in (x, y, x * x, x * y, y * y))
    xx, xy, yy = xx - cx * cx, xy - cx * cy, np.maximum(yy - cy * cy, 0.25)
    slant = np.clip(xy / yy, -1, 1) * ("slant" in taken_out)
    radius = np.sqrt(np.maximum(xx - 2 * slant * xy + (slant**2 + 1) * yy, 0))
    scale = np.clip(4 * radius / side, 0.3, 3) if "size" in taken_out else 1
    if "centre" not in taken_out:
        x, y = x - cx, y - cy
    places = np.array([scale * (x + slant * y) + cx, scale * y + cy]) + (side + 1) / 2
    whole, (across, down) = np.divmod(np.clip(places, 0, side + 1), 1)
    old = np.pad(images.reshape(-1, side, side), [(0, 0), (1, 2), (1, 2)])
    image, (x, y) = np.arange(len(old))[:, None], whole.astype(int)
    upper = old[image, y, x] * (1 - across) + old[image, y, x + 1] * across
    lower = old[image, y + 1, x] * (1 - across) + old[image, y + 1, x + 1] * across
    return upper * (1 - down) + lower * down


# </images>


# <network> The export puts the trained network in place of this part.
INPUTS = PREPARE = LAYERS = OUTPUTS = CLASSES = HEADINGS = COLUMNS = TARGETS = ()
WINDOW, HAS_HEADER, GAPS, NUMBER_GAPS = 0, True, (), ()
# </network>


def forward(rows):
    """The net inputs and the outputs of the last layer."""
    values = delay_line(encode(rows)) if WINDOW else np.nan_to_num(encode(rows))
    for prepare in PREPARE:
        values = prepare(values)
    if not any(layer.loops for layer in LAYERS):
        return through_layers(values)[:2]
    steps, before = [], None
    for row in values:  # the last input is 1 where a sequence starts
        net, out, before = through_layers(row[None], None if row[-1] > 0.5 else before)
        steps.append((net[0], out[0]))
    return np.array(steps).swapaxes(0, 1)


def through_layers(values, before=None):
    for activation, sources, weights, loops in LAYERS:
        net = weights[:, 0] + weighted(values, sources, weights[:, 1:])
        if loops and before is not None:
            net += weighted(before, *loops)
        out = activation(net)
        values = np.hstack([values, out])
    return net, out, values


def weighted(values, sources, weights):
    if np.ndim(sources) == 1:
        return values[:, sources] @ weights.T
    return sum(values[:, s] * w for s, w in zip(sources.T, weights.T, strict=True))


def predict(rows):
    """A row of numbers for each row: the outputs in their own units, or one for each class."""
    _, out = forward(rows)
    if not CLASSES:
        return out * [output.scale for output in OUTPUTS] + [output.offset for output in OUTPUTS]
    gives_both_probabilities = out.shape[1] == 1 and len(HEADINGS) == 3
    return np.hstack([1 - out, out]) if gives_both_probabilities else out


def classify(rows):
    """Each row's class."""
    if not CLASSES:
        raise ValueError("This network predicts numbers, not classes. Call predict.")
    net, _ = forward(rows)
    choices = net[:, 0] > 0 if net.shape[1] == 1 else net.argmax(axis=1)
    return [CLASSES[int(choice)] for choice in choices]


def encode(rows):
    rows = [[row[c.name] for c in INPUTS] if isinstance(row, dict) else row for row in rows]
    if any(np.isscalar(row) or len(row) != len(INPUTS) for row in rows):
        raise ValueError(f"Give a list of rows, each of {[column.name for column in INPUTS]}.")
    blocks = []
    for place, column in enumerate(INPUTS):
        cells = ["" if row[place] is None else str(row[place]).strip() for row in rows]
        if isinstance(column, Category):
            keys = [key(column.commonest if cell in GAPS else cell) for cell in cells]
            blocks += [[k == wanted for k in keys] for wanted in map(key, column.labels)]
        else:
            numbers = np.array([number(cell, column) for cell in cells])
            blocks.append((numbers - column.offset) / column.scale)
    return np.array(blocks, dtype=float).T


def delay_line(values):
    """For each row, the rows before it. A gap holds the last known value, or at first the mean."""
    line = np.pad(values, [(WINDOW, 0), (0, 0)])
    for step in range(WINDOW, len(line)):
        line[step] = np.where(np.isnan(line[step]), line[step - 1], line[step])
    return np.array([line[step : step + WINDOW].T.ravel() for step in range(len(values))])


def number(cell, column):
    try:
        value = np.nan if cell in GAPS or cell in NUMBER_GAPS else float(cell)
    except ValueError:
        raise ValueError(f"Column {column.name!r} should hold numbers, not {cell!r}.") from None
    return value if abs(value) <= 1e100 and value != column.gap else np.nan


def key(text):
    """Equal for names that differ only in case or spacing, and for 2 and 2.0."""
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return re.sub(r"(?<=[^\W\d]{2})\.$|(?<=\d)\.0+$", "", text)


def read_rows(path):
    """The input columns of a UTF-8 file with commas, semicolons or tabs."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        lines = file.readlines()
    separator = max(",;\t", key=lambda mark: len(next(csv.reader(lines, delimiter=mark), [])))
    rows = [row for row in csv.reader(lines, delimiter=separator) if "".join(row).strip()]
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("The table is empty, or its rows differ in length.")
    names, wanted = [key(cell) for cell in rows[0]], [key(column.name) for column in INPUTS]
    if set(names) & set(wanted) and (HAS_HEADER or set(wanted) <= set(names)):
        rows = rows[1:]
    else:  # no header, so the columns go by position
        orders = [COLUMNS, [name for name in COLUMNS if name not in TARGETS], wanted]
        names = next(([*map(key, order)] for order in orders if len(order) == len(names)), [])
    if absent := [column.name for column in INPUTS if key(column.name) not in names]:
        raise ValueError(f"The table lacks the columns {absent}.")
    places = [names.index(name) for name in wanted]
    return [[row[place] for place in places] for row in rows]


def as_text(cell):
    """With an apostrophe in front if a spreadsheet would take it for a formula."""
    is_number = re.fullmatch(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", cell)
    return f"'{cell}" if re.match(r"(?s)\s*[=+\-@].", cell) and not is_number else cell


def main(path):
    rows = read_rows(path)
    labels = [[as_text(label)] for label in classify(rows)] if CLASSES else [[]] * len(rows)
    answers = [[*map(as_text, HEADINGS)]]
    answers += [labels[row] + values for row, values in enumerate(predict(rows).tolist())]
    sys.stdout.reconfigure(encoding="utf-8")
    csv.writer(sys.stdout, lineterminator="\n").writerows(answers)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except (OSError, ValueError, csv.Error) as error:
        sys.exit(f"Error: {error}")
