"""The working for an example's two passes: each unit's output, the error, and each delta."""

from typing import NamedTuple

import numpy as np

from simulator.arrays import Ints
from simulator.engine import measures
from simulator.gui.views.step.working import Line, Operating, Sheet, summed, summed_tex


class Written(NamedTuple):
    """An activation in TeX and in text. {a} stands for the net input and {z} for the output."""

    tex: str
    text: str
    slope_tex: str
    slope_text: str


_WRITTEN = {
    "sigmoid": Written(
        r"1/(1 + e^{{-{a}}})", "1/(1 + exp(−{a}))", "{z}(1 - {z})", "{z} × (1 − {z})"
    ),
    "tanh": Written(r"\tanh {a}", "tanh {a}", "(1 - ({z})^2)", "(1 − {z}²)"),
    "scaled-tanh": Written(
        r"1.7159 \tanh(2{a}/3)",
        "1.7159 × tanh(2 × {a}/3)",
        r"\frac{{2}}{{3}}(1.7159 - ({z})^2/1.7159)",
        "2/3 × (1.7159 − {z}²/1.7159)",
    ),
    "relu": Written(r"\max(0, {a})", "max(0, {a})", "[{z} > 0]", "[{z} > 0]"),
    "linear": Written("{a}", "", "1", "1"),
    "threshold": Written("[{a} > 0]", "[{a} > 0]", "0", "0"),
}


def live(sheet: Sheet, links: Ints) -> list[int]:
    return links[sheet.structure.live_links[links]].tolist()


def operating_point(sheet: Sheet, position: int) -> Operating | None:
    name, net = sheet.activation(position), sheet.numbers.net[[position]]
    if name not in _WRITTEN:
        return None
    out, slope = measures.activation_curve(name, net)
    return Operating(name, float(net[0]), float(out[0]), float(slope[0]))


def given_lines(sheet: Sheet) -> list[Line]:
    inputs = sheet.numbers.out[sheet.structure.layer(0)].tolist()
    return [
        Line(r"\mathbf{x}", "", sheet.vector(inputs), True),
        Line(
            rf"\mathbf{{{sheet.focus.notation.target}}}",
            "",
            sheet.vector(sheet.numbers.targets.tolist()),
            True,
        ),
    ]


def forward_lines(sheet: Sheet, position: int) -> list[Line]:
    names, sources, numbers = sheet.names, sheet.structure.sources, sheet.numbers
    links = live(sheet, sheet.structure.incoming(position))
    symbols = [names.weight(k).tex + sheet.source_tex(k) for k in links[:3]]
    terms = (sheet.times(sheet.weight(k), *[sheet.sent(k)] * bool(sources[k])) for k in links)
    net, out, value = names.net(position).tex, names.out(position).tex, numbers.net[position]
    if (name := sheet.activation(position)) in _WRITTEN:
        tex, text = (
            _WRITTEN[name].tex.format(a=net),
            _WRITTEN[name].text.format(a=sheet.operand(value)),
        )
    else:
        nets = numbers.net[sheet.structure.layer(-1)]
        tex = rf"e^{{{net}}} / \sum_k e^{{{sheet.focus.notation.output_net}_k}}"
        total = summed((f"exp({sheet.bare(a)})" for a in nets), len(nets))
        text = f"exp({sheet.bare(value)}) / ({total})"
    return [
        Line(
            f"{net} = {summed_tex(symbols, len(links))}",
            summed(terms, len(links)),
            sheet.result(value),
        ),
        Line(f"{out} = {tex}", text, sheet.result(numbers.out[position])),
    ]


def error_line(sheet: Sheet) -> Line:
    structure, r = sheet.structure, sheet.focus.notation.target
    pairs = list(zip(sheet.numbers.targets, sheet.numbers.out[structure.layer(-1)], strict=True))
    total, r, y = ("", r, "y") if len(pairs) == 1 else (r"\sum_k ", f"{r}_k", "y_k")
    if not structure.cross_entropy:
        terms = summed(
            (f"({sheet.bare(t)} − {sheet.operand(out)})²" for t, out in pairs), len(pairs)
        )
        tex, text = rf"\frac{{1}}{{2}} {total}({r} - {y})^2", f"½ × [{terms}]"
    elif structure.activations[-1] == "softmax":
        terms = summed((f"{sheet.bare(t)} × ln {sheet.bare(out)}" for t, out in pairs), len(pairs))
        tex, text = rf"-{total}{r} \ln {y}", f"−[{terms}]"
    else:
        both = (
            f"{sheet.bare(t)} × ln {sheet.bare(out)} + "
            f"{sheet.bare(1 - t)} × ln {sheet.bare(1 - out)}"
            for t, out in pairs
        )
        tex, text = (
            rf"-{total}[{r} \ln {y} + (1 - {r}) \ln(1 - {y})]",
            f"−[{summed(both, len(pairs))}]",
        )
    return Line(f"E = {tex}", text, sheet.result(sheet.numbers.error))


def has_slope_factor(sheet: Sheet, position: int) -> bool:
    """Cross-entropy cancels an output's slope, and the perceptron rule leaves it out."""
    plain = sheet.structure.cross_entropy or sheet.activation(position) == "threshold"
    return not (sheet.names.is_output(position) and plain)


def feeds_back(sheet: Sheet, position: int) -> bool:
    """Whether this is an output that the next step in time reads."""
    return sheet.names.is_output(position) and len(sheet.structure.outgoing(position)) > 0


def _own_delta(sheet: Sheet, position: int) -> float:
    point = operating_point(sheet, position)
    slope = point.slope if point and has_slope_factor(sheet, position) else 1.0
    return slope * error_by_output(sheet, position)


def delta_line(sheet: Sheet, position: int) -> Line:
    names, numbers, structure = sheet.names, sheet.numbers, sheet.structure
    if names.is_output(position):
        order = slice(None, None, sheet.sign)
        first, second = [numbers.out[position], sheet.target(position)][order]
        tex = " - ".join((names.out(position).tex, names.target(position).tex)[order])
        text = f"{sheet.bare(first)} − {sheet.operand(second)}"
    else:
        links = sorted(live(sheet, structure.outgoing(position)), key=structure.delayed.item)
        tex = summed_tex([sheet.delta_tex(k) + names.weight(k).tex for k in links[:3]], len(links))
        text = summed(
            (sheet.times(sheet.returned(k), sheet.weight(k)) for k in links),
            len(links),
        )
    if has_slope_factor(sheet, position) and (name := sheet.activation(position)) != "linear":
        written, out = _WRITTEN[name], names.out(position)
        slope = written.slope_tex.format(z=out.tex)
        slope = slope if out.above else slope.replace(f"({out.tex})^2", f"{out.tex}^2")
        tex = rf"({tex})\, {slope}"
        text = f"({text}) × {written.slope_text.format(z=sheet.operand(numbers.out[position]))}"
    if feeds_back(sheet, position):
        own = _own_delta(sheet, position)
        tex += r" + \mathrm{what\ returns\ from}\ t+1"
        text += f" + {sheet.operand(sheet.sign * (numbers.delta[position] - own))}"
    result = sheet.result(sheet.sign * numbers.delta[position])
    return Line(f"{names.delta(position).tex} = {tex}", text, result)


def error_by_output(sheet: Sheet, position: int) -> float:
    """∂E/∂out of a unit."""
    if sheet.names.is_output(position):
        return float(sheet.numbers.out[position] - sheet.target(position))
    links = sheet.structure.outgoing(position)
    weights = sheet.trace.before.network.weights[sheet.structure.entries[links]]
    return float(np.dot(weights, sheet.numbers.returned(sheet.structure, links)))
