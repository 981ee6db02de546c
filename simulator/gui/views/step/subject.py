"""Which working to show: the selected unit's or weight's, or else that of the present step."""

from simulator.engine import measures
from simulator.engine.network import LinkId
from simulator.experiment.stepping import Cursor, Grain, Phase
from simulator.experiment.trace import Trace
from simulator.experiment.tuning.procedures import backpropagates
from simulator.gui.focus import Frame
from simulator.gui.views.step import unit_steps, weight_steps
from simulator.gui.views.step.working import Line, Sheet, Working
from simulator.notation import counted

_MOST_UNITS, _MOST_WEIGHTS = 4, 12
_HOW_TO_START = (
    "Press → to take a step and ← to take it back. Choose “by unit” or “by phase” to go inside an"
    " update, or click any unit or link to see its formula with the present numbers."
)


def working_of(frame: Frame, check: bool) -> Working:
    cursor, selected = frame.cursor, frame.focus.selected
    if cursor is None and not backpropagates(frame.moment):
        return Working(
            "Candidates are racing", note="The network's own weights rest until one has won."
        )
    sheet = Sheet(
        cursor.trace if cursor else Trace(frame.moment),
        cursor.step.example if cursor else 0,
        frame.focus,
    )
    working = None
    if isinstance(selected, LinkId) and (link := sheet.structure.find(selected)) is not None:
        working = weight_steps.weight_working(sheet, link, check)
    elif isinstance(selected, int) and (position := sheet.structure.position(selected)):
        working = _of_unit(sheet, position)
    if working is None:
        return (
            _of_step(sheet, cursor, check)
            if cursor
            else Working("Step through an update", note=_HOW_TO_START)
        )
    working.title += "" if cursor else ", in the next update"
    return working


def _of_unit(sheet: Sheet, position: int) -> Working:
    symbol = sheet.names.out(position)
    if sheet.structure.layer_of[position] == 0:
        return Working(
            f"Input {symbol.text}",
            [Line(symbol.tex, "", sheet.result(sheet.numbers.out[position]), True)],
        )
    lines = [*unit_steps.forward_lines(sheet, position), unit_steps.delta_line(sheet, position)]
    return Working(
        f"Unit {symbol.text}", lines, operating=unit_steps.operating_point(sheet, position)
    )


def _of_step(sheet: Sheet, cursor: Cursor, check: bool) -> Working:
    step, structure, example = cursor.step, sheet.structure, sheet.title.capitalize()
    if step.phase is Phase.PICK:
        return Working(example, unit_steps.given_lines(sheet), note=_scaling(sheet))
    if step.phase is Phase.ERROR:
        return Working(f"The error on {sheet.title}", [unit_steps.error_line(sheet)])
    if step.phase is Phase.APPLY:
        return _applied(sheet, cursor)
    if cursor.grain is Grain.EXAMPLE and not structure.is_recurrent:
        return Working(example, [*unit_steps.given_lines(sheet), unit_steps.error_line(sheet)])
    if step.entry is not None and cursor.grain is Grain.UNIT:
        return weight_steps.weight_working(sheet, int(structure.first_links[step.entry]), check)
    assert step.layer is not None
    layer = (
        "the outputs" if step.layer == len(structure.sizes) - 1 else f"hidden layer {step.layer}"
    )
    if step.entry is not None:
        entries = cursor.script.entries[
            cursor.script.entry_layers[cursor.script.entries] == step.layer
        ]
        lines = [
            weight_steps.brief_change_line(sheet, k)
            for k in structure.first_links[entries[:_MOST_WEIGHTS]]
        ]
        return Working(
            f"Changes to the weights into {layer}",
            lines,
            note=_more(len(entries), _MOST_WEIGHTS, "link"),
        )
    assert step.position is not None
    units = [step.position] if cursor.grain is Grain.UNIT else structure.layer(step.layer).tolist()
    name = sheet.names.out(units[0]).text if len(units) == 1 else layer
    if step.phase is Phase.FORWARD:
        title, lines = (
            f"Forward to {name}",
            [line for u in units[:_MOST_UNITS] for line in unit_steps.forward_lines(sheet, u)],
        )
    else:
        title, lines = (
            f"Backward to {name}",
            [unit_steps.delta_line(sheet, unit) for unit in units[:_MOST_UNITS]],
        )
    title += f", {sheet.title}" * structure.is_recurrent
    point = unit_steps.operating_point(sheet, units[0]) if len(units) == 1 else None
    return Working(title, lines, operating=point, note=_more(len(units), _MOST_UNITS, "unit"))


def _scaling(sheet: Sheet) -> str:
    """Why the example's numbers are not those of the plot and the table."""
    data = sheet.trace.before.data
    scaled = [axis for axis in (*data.axes, *data.outputs) if (axis.offset, axis.scale) != (0, 1)]
    sums = [
        f"({axis.name} − {sheet.operand(axis.offset)}) / {sheet.bare(axis.scale)}"
        for axis in scaled[:_MOST_UNITS]
    ]
    rest = ", …" if len(scaled) > len(sums) else "."
    return f"The network sees scaled numbers: {', '.join(sums)}{rest}" * bool(sums)


def _applied(sheet: Sheet, cursor: Cursor) -> Working:
    trace, entries = sheet.trace, cursor.script.entries
    before, after = (
        measures.score(moment.network, trace.batch).error for moment in (trace.before, trace.after)
    )
    lines = [
        *(
            unit_steps.given_lines(sheet)
            if len(trace.rows) == 1 and cursor.grain > Grain.PHASE
            else ()
        ),
        Line(r"E_{\mathrm{before}}", "", sheet.result(before)),
        Line(r"E_{\mathrm{after}}", "", sheet.result(after)),
        *(
            weight_steps.new_weight_line(sheet, k)
            for k in sheet.structure.first_links[entries[:_MOST_WEIGHTS]]
        ),
    ]
    source = (
        f"example {sheet.numbers.row + 1:,}"
        if len(trace.rows) == 1
        else counted(len(trace.rows), "step" if sheet.structure.is_recurrent else "example")
    )
    return Working(
        f"Update {trace.after.update:,}, from {source}",
        lines,
        note=_more(len(entries), _MOST_WEIGHTS, "link"),
    )


def _more(count: int, shown: int, noun: str) -> str:
    return f"And {counted(count - shown, f'more {noun}')}." if count > shown else ""
