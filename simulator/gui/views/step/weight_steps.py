"""The working for one weight: the chain rule, then the learning rule term by term."""

import numpy as np

from simulator.engine import measures
from simulator.engine.kernels import rules
from simulator.engine.method import NEWTON
from simulator.gui.focus import Part
from simulator.gui.views.step import unit_steps
from simulator.gui.views.step.working import (
    MOST_TERMS,
    Factor,
    Line,
    Sheet,
    Working,
    partial,
    summed,
)
from simulator.notation import significant

_EPSILON = 1e-5


def weight_working(sheet: Sheet, link: int, check: bool) -> Working:
    structure, names = sheet.structure, sheet.names
    source, target = int(structure.sources[link]), int(structure.targets[link])
    role = f"from {names.out(source).text} to" if source else "the bias of"
    working = Working(
        f"Weight {names.weight(link).text}, {role} {names.out(target).text}", has_gradient=True
    )
    own = sheet.numbers.delta[target] * sheet.sent(link)
    place = frozenset([structure.link_id(link)])
    working.product = Factor(partial("E", names.weight(link).tex), sheet.result(own), place)
    by_weight = Factor(
        partial(names.net(target).tex, names.weight(link).tex),
        sheet.result(sheet.sent(link)),
        place | {sheet.unit(source)},
    )
    working.factors = [*_chain_to_net(sheet, target), by_weight]
    working.operating = unit_steps.operating_point(sheet, target)
    working.lines = [*[_finite_difference(sheet, link)] * check, *_gradient_lines(sheet, link)]
    if may_change(sheet, link):
        working.lines += [*_change_lines(sheet, link), new_weight_line(sheet, link)]
    else:
        working.note = (
            "This weight is frozen, pruned or not trained by this rule, so it stays as it is."
        )
    if structure.activations[-1] == "threshold":
        working.note += (
            " A threshold has no slope, so this is the perceptron rule and no true gradient."
        )
    return working


def may_change(sheet: Sheet, link: int) -> bool:
    rule = sheet.trace.before.settings.method.for_kernel(sheet.structure)
    return bool(rule.trainable[sheet.structure.entries[link]])


def _chain_to_net(sheet: Sheet, position: int) -> list[Factor]:
    """The factors of ∂E/∂net. Where paths branch, they are summed in the first."""
    names, structure = sheet.names, sheet.structure
    net, out, here = (
        names.net(position).tex,
        names.out(position).tex,
        frozenset[Part]([sheet.unit(position)]),
    )
    point = unit_steps.operating_point(sheet, position)
    if (
        point is None
        or not unit_steps.has_slope_factor(sheet, position)
        or unit_steps.feeds_back(sheet, position)
    ):
        return [Factor(partial("E", net), sheet.result(sheet.numbers.delta[position]), here)]
    slope = Factor(partial(out, net), sheet.result(point.slope), here)
    links = unit_steps.live(sheet, structure.outgoing(position))
    is_single = len(links) == 1 and not structure.delayed[links[0]]
    if is_single and names.is_output(above := int(structure.targets[links[0]])):
        through = frozenset([structure.link_id(links[0])])
        step = Factor(
            partial(names.net(above).tex, out), sheet.result(sheet.weight(links[0])), through
        )
        return [*_chain_to_net(sheet, above), step, slope]
    onward = frozenset(
        part
        for k in links[:64]
        for part in (structure.link_id(k), sheet.unit(structure.targets[k]))
    )
    return [
        Factor(
            partial("E", out),
            sheet.result(unit_steps.error_by_output(sheet, position)),
            onward or here,
        ),
        slope,
    ]


def _gradient_lines(sheet: Sheet, link: int) -> list[Line]:
    """From this link and example to the whole gradient: over shared links, then over the batch."""
    structure, trace, numbers, lines = sheet.structure, sheet.trace, sheet.numbers, []
    entry, derivative = structure.entries[link], partial("E", sheet.names.weight(link).tex)
    if len(sharers := np.flatnonzero(structure.entries == entry)) > 1:
        parts = numbers.delta[structure.targets[sharers]] * numbers.sent(structure, sharers)
        text = summed(map(sheet.operand, parts), len(parts))
        lines.append(
            Line(
                rf"\sum_{{\mathrm{{links}}}} {derivative}",
                text,
                sheet.result(numbers.gradient[entry]),
            )
        )
    if (count := len(trace.rows)) > 1:
        each = (
            sheet.operand(trace.example(n).gradient[entry]) for n in range(min(count, MOST_TERMS))
        )
        over = "t" if structure.is_recurrent else "n"  # the copies of a weight in time are tied
        mean = ("", "") if trace.share == 1 else (r"\frac{1}{N}", f"1/{count} × ")
        lines.append(
            Line(
                rf"g = {mean[0]} \sum_{over} {derivative}",
                f"{mean[1]}({summed(each, count)})",
                sheet.result(trace.gradient[entry]),
            )
        )
    if _is_adjusted(sheet):
        hint, clipping = trace.hint_gradient[entry], trace.clipping
        tex, text = "g" if count > 1 else derivative, sheet.operand(trace.gradient[entry])
        if trace.before.settings.hint:
            tex += r" + \lambda_h \partial E_h / \partial w"
            text += f" + {sheet.operand(hint)}"
        if clipping != 1:
            tex, text = rf"\mathrm{{clip}}({tex})", f"{sheet.bare(clipping)} × ({text})"
        lines.append(Line(f"g' = {tex}", text, sheet.result(trace.used_gradient[entry])))
    return lines


def _is_adjusted(sheet: Sheet) -> bool:
    return bool(sheet.trace.before.settings.hint) or sheet.trace.clipping != 1


def _gradient_symbol(sheet: Sheet, link: int) -> str:
    if _is_adjusted(sheet):
        return "g'"
    return (
        "g"
        if len(sheet.trace.rows) > 1
        else rf"\partial E / \partial {sheet.names.weight(link).tex}"
    )


def _terms(sheet: Sheet, link: int) -> list[Line]:
    """The terms of gradient descent that are switched on."""
    trace, entry, w = sheet.trace, sheet.structure.entries[link], sheet.names.weight(link).tex
    rule, memory = (
        trace.before.settings.method.for_kernel(sheet.structure),
        trace.before.learner.memory,
    )
    rate, weight, terms = trace.rate, sheet.weight(link), trace.terms
    last = float(memory.first[entry]) if memory else 0.0
    candidates = [
        (
            True,
            rf"-\eta\, {_gradient_symbol(sheet, link)}",
            "−" + sheet.times(rate, trace.used_gradient[entry]),
            terms.descent,
        ),
        (
            rule.decay * rule.penalised[entry],
            rf"-\eta\lambda {w}",
            "−" + sheet.times(rate, rule.decay, weight),
            terms.decay,
        ),
        (
            rule.l1 * rule.penalised[entry],
            rf"-\eta\lambda_1 \mathrm{{sign}}\, {w}",
            "−" + sheet.times(rate, rule.l1, np.sign(weight)),
            terms.l1,
        ),
        (
            rule.momentum,
            rf"+\alpha\, \Delta_{{\mathrm{{last}}}} {w}",
            sheet.times(rule.momentum, last),
            terms.momentum,
        ),
    ]
    return [
        Line(tex, text, sheet.result(values[entry]))
        for is_on, tex, text, values in candidates
        if is_on
    ]


def _change_lines(sheet: Sheet, link: int) -> list[Line]:
    trace, entry = sheet.trace, sheet.structure.entries[link]
    change, result = rf"\Delta {sheet.names.weight(link).tex}", sheet.result(trace.change[entry])
    kernel = trace.before.settings.method.kind.kernel
    if kernel != rules.DESCENT:
        *steps, (tex, text) = _OTHER_RULES[kernel](sheet, entry)
        lines = [Line(step[0], step[1], sheet.result(step[2])) for step in steps]
        return [*lines, Line(f"{change} = {tex}", text, result)]
    terms = _terms(sheet, link)
    if len(terms) == 1:
        return [Line(f"{change} = {terms[0].tex}", terms[0].numbers, result)]
    values = (f"({term.result})" if term.result.startswith("−") else term.result for term in terms)
    return [*terms, Line(change, " + ".join(values), result)]


def _slope(sheet: Sheet, entry: int) -> tuple[str, str, float]:
    """∂E′/∂w: the gradient with the penalties."""
    rule = sheet.trace.before.settings.method.for_kernel(sheet.structure)
    weight, gradient = sheet.trace.before.network.weights[entry], sheet.trace.used_gradient[entry]
    penalty = rule.penalised[entry] * (rule.decay * weight + rule.l1 * np.sign(weight))
    if not penalty:
        return r"s = \partial E / \partial w", "", gradient
    text = f"{sheet.bare(gradient)} + {sheet.operand(penalty)}"
    return (
        r"s = \partial E / \partial w + \lambda w + \lambda_1 \mathrm{sign}\, w",
        text,
        gradient + penalty,
    )


def _remembered(sheet: Sheet, entry: int, after: bool = False) -> tuple[float, float]:
    memory = (sheet.trace.after if after else sheet.trace.before).learner.memory
    return (float(memory.first[entry]), float(memory.second[entry])) if memory else (0.0, 0.0)


def _adam(sheet: Sheet, entry: int) -> list[tuple]:
    slope, memory = _slope(sheet, entry), sheet.trace.after.learner.memory
    (old_m, old_v), (m, v) = _remembered(sheet, entry), _remembered(sheet, entry, after=True)
    b1, b2, steps = (
        rules.ADAM_MEAN,
        rules.ADAM_SQUARE,
        int(memory.scalars[rules.STEPS]) if memory else 1,
    )
    mean, square = sheet.operand(m / (1 - b1**steps)), sheet.bare(v / (1 - b2**steps))
    floor = significant(rules.ADAM_FLOOR)
    return [
        slope,
        (
            r"m = \beta_1 m + (1 - \beta_1) s",
            f"{sheet.times(b1, old_m)} + {sheet.times(1 - b1, slope[2])}",
            m,
        ),
        (
            r"u = \beta_2 u + (1 - \beta_2) s^2",
            f"{sheet.times(b2, old_v)} + {sheet.times(1 - b2, slope[2])}²",
            v,
        ),
        (
            r"-\eta \frac{m / (1 - \beta_1^t)}{\sqrt{u / (1 - \beta_2^t)} + \epsilon}",
            f"−{sheet.bare(sheet.trace.rate)} × {mean} / (√{square} + {floor})",
        ),
    ]


def _quickprop(sheet: Sheet, entry: int) -> list[tuple]:
    slope, (last, last_slope) = _slope(sheet, entry), _remembered(sheet, entry)
    s, growth, parts = slope[2], sheet.trace.before.settings.max_growth, []
    if last == 0 or s * last < 0:
        parts.append((r"-\eta s", "−" + sheet.times(sheet.trace.rate, s)))
    if (s - growth / (1 + growth) * last_slope) * last < 0:
        parts.append((r"\mu\, \Delta_{\mathrm{last}}", sheet.times(growth, last)))
    elif last and s != last_slope:
        text = f"{sheet.times(last, s)} / ({sheet.bare(last_slope)} − {sheet.operand(s)})"
        parts.append((r"\Delta_{\mathrm{last}}\, s / (s_{\mathrm{last}} - s)", text))
    return [
        slope,
        (" + ".join(tex for tex, _ in parts) or "0", " + ".join(text for _, text in parts)),
    ]


def _newton(sheet: Sheet, entry: int) -> list[tuple]:
    return [_slope(sheet, entry), (r"-[(\mathbf{H} + \mu \mathbf{I})^{-1} \mathbf{s}]_w", "")]


_OTHER_RULES = {rules.ADAM: _adam, rules.QUICKPROP: _quickprop, NEWTON: _newton}


def brief_change_line(sheet: Sheet, link: int) -> Line:
    """Δw in one line, for a list of them. Plain online descent has the textbook's short form."""
    structure, names, trace = sheet.structure, sheet.names, sheet.trace
    entry, source, target = (
        structure.entries[link],
        structure.sources[link],
        structure.targets[link],
    )
    is_descent = trace.before.settings.method.kind.kernel == rules.DESCENT
    is_alone = (
        len(trace.rows) == 1 and not _is_adjusted(sheet) and (structure.entries == entry).sum() == 1
    )
    if not (is_descent and is_alone and len(_terms(sheet, link)) == 1):
        return _change_lines(sheet, link)[-1]
    minus, reads = "-" * (sheet.sign > 0), sheet.source_tex(link)
    values = [
        trace.rate,
        sheet.sign * sheet.numbers.delta[target],
        *[sheet.sent(link)] * bool(source),
    ]
    tex = rf"\Delta {names.weight(link).tex} = {minus}\eta\, {names.delta(target).tex} {reads}"
    return Line(
        tex, minus.replace("-", "−") + sheet.times(*values), sheet.result(trace.change[entry])
    )


def new_weight_line(sheet: Sheet, link: int) -> Line:
    entry, w = sheet.structure.entries[link], sheet.names.weight(link).tex
    text = f"{sheet.bare(sheet.weight(link))} + {sheet.operand(sheet.trace.change[entry])}"
    return Line(rf"{w} + \Delta {w}", text, sheet.result(sheet.trace.after.network.weights[entry]))


def _finite_difference(sheet: Sheet, link: int) -> Line:
    trace, entry = sheet.trace, int(sheet.structure.entries[link])
    estimate = measures.finite_difference(trace.before.network, trace.batch, entry, _EPSILON)
    estimate *= trace.share * len(trace.rows)
    gap = significant(abs(estimate - trace.gradient[entry]), 1)
    verdict = (
        f"{sheet.result(estimate)} with ε = {significant(_EPSILON)}, {gap} from backpropagation's"
    )
    return Line(r"\frac{E(w + \epsilon) - E(w - \epsilon)}{2\epsilon}", "", verdict)
