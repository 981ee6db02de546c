"""What a worksheet says, in the step view's own workings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from simulator.engine import measures
from simulator.engine.kernels import rules
from simulator.errors import InputError
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.stepping import Script
from simulator.experiment.trace import Trace
from simulator.experiment.tuning.procedures import backpropagates
from simulator.gui.focus import Focus
from simulator.gui.views.step import unit_steps, weight_steps
from simulator.gui.views.step.working import Line, Sheet
from simulator.notation import counted, significant

MOST_WEIGHTS = 120
MOST_EXAMPLES = 4  # of a batch; of a larger one, only the first is worked through
_CHECKING = 9  # decimals
_FROZEN = " (frozen)"


class Section(NamedTuple):
    title: str
    note: str = ""
    facts: tuple[str, ...] = ()  # short statements, set in columns
    lines: tuple[Line, ...] = ()
    is_minor: bool = False


class Exercise(NamedTuple):
    """Without answers it holds none, so that none can reach the page."""

    title: str
    summary: str
    trace: Trace
    sections: list[Section]
    has_answers: bool


def exercise_of(snapshot: Snapshot, focus: Focus, has_answers: bool) -> Exercise:
    """Of the update being stepped through, or else the next."""
    trace = snapshot.cursor.trace if snapshot.cursor else Trace(snapshot.moment)
    _require_workable(trace)
    count = len(trace.rows) if len(trace.rows) <= MOST_EXAMPLES else 1
    sheets = [Sheet(trace, example, focus) for example in range(count)]
    sections = [
        *_givens(sheets[0]),
        *(section for sheet in sheets for section in _passes(sheet)),
        *_update(sheets[0]),
    ]
    if not has_answers:
        sections = [part._replace(lines=tuple(map(_blank, part.lines))) for part in sections]
    elif focus.decimals < _CHECKING:
        sections.append(_for_checking(Sheet(trace, 0, replace(focus, decimals=_CHECKING))))
    title = f"{trace.before.settings.method.kind.label}: update {trace.before.update + 1:,}"
    return Exercise(title, _summary(sheets[0]), trace, sections, has_answers)


def _require_workable(trace: Trace) -> None:
    moment = trace.before
    if (links := moment.structure.link_count) > MOST_WEIGHTS:
        raise InputError(
            f"This network has {links:,} links, and a worksheet has room for {MOST_WEIGHTS}."
            " Use fewer inputs or hidden units."
        )
    if not backpropagates(moment):
        raise InputError(
            "Candidate units are racing, so the network's own weights rest. Run until one has won."
        )
    if moment.settings.method.kind.kernel not in (rules.DESCENT, rules.ADAM, rules.QUICKPROP):
        raise InputError(
            f"An update by {moment.settings.method.kind.label} cannot be worked line by line."
            " Choose another learning rule."
        )


def _blank(line: Line) -> Line:
    return Line(line.tex, "", line.result if line.is_given else "", line.is_given)


def _summary(sheet: Sheet) -> str:
    structure, notation = sheet.structure, sheet.focus.notation
    kinds = [name.replace("relu", "ReLU") for name in structure.activations]
    nouns = [*["hidden unit"] * len(structure.hidden), "output"]
    layers = (
        counted(size, f"{kind} {noun}")
        for size, kind, noun in zip(structure.sizes[1:], kinds, nouns, strict=True)
    )
    error = "cross-entropy" if structure.cross_entropy else "half the squared error"
    return (
        f"The network has {counted(structure.sizes[0], 'input')}, {', '.join(layers)}."
        f" E is {error}."
        f" The symbols are {notation.name}'s. Every change is worked from the weights before the"
        f" update. Numbers are rounded to {sheet.focus.decimals} decimals only for printing."
    )


def _symbols(sheet: Sheet, entries: np.ndarray) -> list[tuple[int, str]]:
    links = sheet.structure.first_links
    return [(entry, sheet.names.weight(links[entry]).text) for entry in entries.tolist()]


def _givens(sheet: Sheet) -> Iterator[Section]:
    structure, weights = sheet.structure, sheet.trace.before.network.weights
    facts = []
    for link in np.flatnonzero(structure.live_links).tolist():
        entry = structure.entries[link]
        first = int(structure.first_links[entry])
        value = sheet.bare(weights[entry]) if first == link else sheet.names.weight(first).text
        state = _FROZEN * (not weight_steps.may_change(sheet, link))
        facts.append(f"{sheet.names.weight(link).text} = {value}{state}")
    yield Section("The weights", "A last index of 0 marks a bias.", tuple(facts))
    yield Section("The learning rule", facts=(*_constants(sheet), *_memory(sheet)))


def _constants(sheet: Sheet) -> Iterator[str]:
    trace, method = sheet.trace, sheet.trace.before.settings.method
    rule, memory = method.for_kernel(sheet.structure), trace.after.learner.memory
    values = {"α": rule.momentum, "λ": rule.decay, "λ₁": rule.l1}
    values["N"] = len(trace.rows) * (len(trace.rows) > 1)
    if rule.kind == rules.ADAM:
        values |= {"β₁": rules.ADAM_MEAN, "β₂": rules.ADAM_SQUARE, "ε": rules.ADAM_FLOOR}
        values["t"] = memory.scalars[rules.STEPS] if memory else 1
    if rule.kind == rules.QUICKPROP:
        values["μ"] = rule.max_growth
    yield f"η = {significant(trace.rate, 9)}"
    yield from (f"{name} = {significant(value, 9)}" for name, value in values.items() if value)


def _memory(sheet: Sheet) -> Iterator[str]:
    """What the rule has kept from the update before."""
    before = sheet.trace.before
    rule, memory = before.settings.method.for_kernel(sheet.structure), before.learner.memory
    kept = {rules.ADAM: ("m of ", "u of "), rules.QUICKPROP: ("last Δ", "last s of ")}
    for place, name in enumerate(kept.get(rule.kind, ("last Δ",) * bool(rule.momentum))):
        for entry, symbol in _symbols(sheet, Script(sheet.trace).entries):
            yield f"{name}{symbol} = {significant(memory[place][entry] if memory else 0, 7)}"


def _passes(sheet: Sheet) -> Iterator[Section]:
    structure, count = sheet.structure, len(sheet.trace.rows)
    layers = [structure.layer(number).tolist() for number in range(1, len(structure.sizes))]
    forward: list[Line] = []
    for layer, activation in zip(layers, structure.activations, strict=True):
        pairs = [unit_steps.forward_lines(sheet, unit) for unit in layer]
        # A softmax needs all its net inputs first.
        forward += chain(*(zip(*pairs, strict=True) if activation == "softmax" else pairs))
    backward = (unit_steps.delta_line(sheet, unit) for layer in layers[::-1] for unit in layer)
    which = f", example {sheet.example + 1} of {count:,}" * (count > 1)
    yield Section(which[2:].capitalize() or "The example", facts=_example(sheet))
    yield Section(f"Forward pass{which}", lines=tuple(forward))
    yield Section(f"The error{which}", lines=(unit_steps.error_line(sheet),))
    yield Section(f"Backward pass{which}", lines=tuple(backward))


def _example(sheet: Sheet) -> tuple[str, ...]:
    names, (inputs, outputs) = sheet.names, map(sheet.structure.layer, (0, -1))
    return (
        *(f"{names.out(unit).text} = {sheet.bare(sheet.numbers.out[unit])}" for unit in inputs),
        *(f"{names.target(unit).text} = {sheet.bare(sheet.target(unit))}" for unit in outputs),
    )


def _update(sheet: Sheet) -> Iterator[Section]:
    trace, count = sheet.trace, len(sheet.trace.rows)
    links = sheet.structure.first_links[Script(trace).entries].tolist()
    note = f"Each g is given, since it needs all {count:,} examples." * (count > MOST_EXAMPLES)
    changes = {link: tuple(_change_lines(sheet, link)) for link in links}
    if all(len(lines) == 1 for lines in changes.values()):
        yield Section("The changes", lines=tuple(chain(*changes.values())))
    else:
        yield Section("The changes", note)
        for link, lines in changes.items():
            yield Section(f"For {sheet.names.weight(link).text}", lines=lines, is_minor=True)
    new_weights = (weight_steps.new_weight_line(sheet, link) for link in links)
    yield Section("The new weights", lines=tuple(new_weights))
    if count == 1:
        line = Line(r"E_{\mathrm{after}}", "", sheet.result(_errors(trace)[1]))
        yield Section("Did it help?", "Go forward again, with the new weights.", lines=(line,))


def _change_lines(sheet: Sheet, link: int) -> list[Line]:
    working = weight_steps.weight_working(sheet, link, check=False)
    *lines, _ = working.lines
    if len(lines) == 1:
        return [weight_steps.brief_change_line(sheet, link)]
    if (count := len(sheet.trace.rows)) > 1:
        given = count > MOST_EXAMPLES
        return [line._replace(is_given=given and line.tex.startswith("g =")) for line in lines]
    assert working.product
    factors = (f"({f.value})" if f.value.startswith("−") else f.value for f in working.factors)
    rule = " ".join(factor.tex for factor in working.factors)
    tex = f"{working.product.tex} = {rule}"
    return [Line(tex, " × ".join(factors), working.product.value), *lines]


def _errors(trace: Trace) -> list[float]:
    return [measures.score(when.network, trace.batch).error for when in (trace.before, trace.after)]


def _for_checking(sheet: Sheet) -> Section:
    trace, (before, after) = sheet.trace, map(sheet.result, _errors(sheet.trace))
    weights = (
        f"{symbol} = {sheet.result(trace.after.network.weights[entry])}"
        for entry, symbol in _symbols(sheet, np.sort(Script(trace).entries))
    )
    error = "E" if len(trace.rows) == 1 else "mean E"
    return Section(
        "For checking a program",
        f"The error and the new weights, to {_CHECKING} decimals.",
        (f"{error} before = {before}", f"{error} after = {after}", *weights),
    )
