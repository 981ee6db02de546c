import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetricsF

from simulator.engine.method import RULES
from simulator.experiment.run import Run
from simulator.gui import theme
from simulator.gui.views.step.subject import working_of

SMALL = {"data": "moons", "points": 12, "validation": 0, "hidden": "2,2", "rate": 0.1}


def type_column(user, key, title, numbers):
    sheet = user.view(key).sheet
    cell = sheet.cells.index(0, [column.title for column in sheet.cells.columns].index(title))
    user.click(sheet.viewport(), sheet.visualRect(cell).center())
    for number in numbers:
        user.type(str(number))


def type_exercise(user, example, weights):
    for title, value in example.items():
        type_column(user, "examples", title, [value])
    type_column(user, "weight-table", "Value", weights)
    user.press("Esc")


def every_step(user):
    """All that the board shows on the way through one update, unit by unit."""
    view, texts = user.view("step"), []
    user.press("1")
    while not (user.snapshot.cursor and user.snapshot.cursor.is_applied):
        user.press("Right")
        texts.append(view.board.text)
    return "\n".join(texts)


def test_worked_step_a_typed_in_appears_digit_for_digit(lab_window):
    user = lab_window(
        data="typed", outputs=2, hidden=2, activation="sigmoid", output="sigmoid-squared", rate=0.5
    )
    weights = [0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55]
    type_exercise(user, {"x₁": 0.05, "x₂": 0.1, "r₁": 0.01, "r₂": 0.99}, weights)
    sheet = user.view("weight-table").sheet
    for bias in (0, 3, 6, 9):
        sheet.scrollTo(cell := sheet.cells.index(bias, 4))
        user.click(sheet.viewport(), QPointF(sheet.visualRect(cell).topLeft()) + QPointF(10, 11))
    user.press("Esc")
    user.choose("Decimals", "9 decimals")
    shown = every_step(user)
    published = """0.298371109 0.149780716 0.199561432 0.249751144 0.299502287
        0.358916480 0.408666186 0.511301270 0.561370121 0.291027774"""
    assert [number for number in published.split() if f"= {number}" not in shown] == []
    assert user.view("weight-table").sheet.text(7, "Value") == "0.358916480"


def test_worked_step_b_typed_in_appears_digit_for_digit(lab_window):
    user = lab_window(data="typed", hidden=1, activation="sigmoid", rate=0.5)
    type_exercise(user, {"x₁": 1, "x₂": 0, "r": 1}, [0.1, 0.2, -0.1, 0.05, 0.3])
    shown = every_step(user)
    published = ["0.574443", "0.222333", "0.302383", "0.388834", "0.223363", "0.028516"]
    assert [number for number in published if f"= {number}" not in shown] == []
    log = user.view("log").sheet
    row = [log.text(0, title) for title in ("x₁", "x₂", "r", "y", "Δv₁", "Δw₁₂", "v₁")]
    assert row == ["1", "0", "1", "0.222333", "0.223363", "0.000000", "0.523363"]
    user.press("R")
    assert user.moment.network.weights.tolist() == [0.1, 0.2, -0.1, 0.05, 0.3]


def value_of(numbers):
    """The arithmetic on a line of the board, done again."""
    text = numbers.replace("\u00a0", " ").replace("−", "-").replace("×", "*").replace("½", "0.5")
    text = re.sub(r"\[([^\[\]]+ > 0)\]", r"(\1)", text).replace("[", "(").replace("]", ")")
    text = re.sub(r"(ln|tanh|√) ?(\([^()]*\)|[\d.e-]+)", r"\1(\2)", text.replace("²", "**2"))
    names = {"exp": np.exp, "tanh": np.tanh, "ln": np.log, "sqrt": np.sqrt, "max": max}
    return eval(text.replace("√", "sqrt"), {"__builtins__": {}}, names)


def lines_for_every_part(user):
    frame, structure = user.lab.frame, user.moment.structure
    parts = [
        None,
        *structure.ids[1:].tolist(),
        *map(structure.link_id, range(len(structure.entries))),
    ]
    for part in parts:
        yield working_of(
            frame._replace(focus=replace(frame.focus, selected=part, decimals=12)), False
        )


@pytest.mark.parametrize(
    "settings",
    [
        {"momentum": 0.9, "decay": 0.01, "l1": 0.01, "batch": 3},
        {"activation": "relu,sigmoid", "output": "tanh", "batch": 2, "sum_gradients": True},
        {"data": "blobs", "classes": 3, "activation": "linear"},
        {"data": "sine", "hidden": 1, "activation": "scaled-tanh", "clip": 0.01},
        {"data": "recall", "hidden": 2, "loops": "self,hidden,output", "length": 3, "unfold": 2},
        *({"rule": rule, "decay": 0.01} for rule in RULES),
    ],
    ids=str,
)
def test_the_numbers_on_every_line_really_give_its_result(lab_window, settings):
    user = lab_window(**SMALL | settings)
    user.press("4", "Right", "Right", "2", "Right", "Right", "Right", "Right", "Right")
    checked = 0
    for notation in ("alpaydin", "bishop"):
        user.window.menus.actions[notation].trigger()
        user.settle()
        for working in lines_for_every_part(user):
            for line in working.lines:
                if line.numbers and "…" not in line.numbers:
                    checked += 1
                    assert value_of(line.numbers) == pytest.approx(
                        value_of(line.result), abs=1e-8
                    ), line
            if working.product:
                product = np.prod([value_of(factor.value) for factor in working.factors])
                assert product == pytest.approx(value_of(working.product.value), abs=1e-9)
    assert checked > 20


def test_the_lit_line_follows_the_phases_forward_and_back(lab_window):
    user = lab_window(**SMALL)
    user.press("2")
    lit = []
    for key in ["Right"] * 12 + ["Left"] * 11:
        user.press(key)
        lit += [s.text for s in user.view("step").pseudocode.statements if s.is_lit]
    layers = [", layer 1", ", layer 2", ", layer 3"]
    assert lit[:12] == [
        "pick an example (x, r)",
        *(f"forward{layer}" for layer in layers),
        "error E",
        "output deltas e",
        *(f"hidden deltas{layer}" for layer in layers[1::-1]),
        *(f"each Δw{layer}" for layer in layers[::-1]),
        "apply: w ← w + Δw",
    ]
    assert lit[12:] == lit[10::-1] and user.moment.update == 0


@pytest.mark.parametrize("grain, presses", [("2", 12), ("3", 1), ("4", 1)])
def test_steps_equal_a_run_of_as_many_updates(lab_window, grain, presses):
    user = lab_window(**SMALL, momentum=0.9)
    user.press(grain, *["Right"] * 3 * presses)
    alone = Run.start(**SMALL, momentum=0.9)
    alone.train(updates=3)
    assert np.array_equal(user.moment.network.weights, alone.moment.network.weights)
    assert len(user.view("data").scene.example) == 1


def test_the_boundary_before_the_update_is_shown_beside_the_new_one(lab_window):
    user = lab_window(data="blobs", hidden=0, rate=0.3, initial_range=0.1)
    old = user.view("data").scene.field.line
    user.press("Right")
    scene = user.view("data").scene
    assert len(old) and np.array_equal(scene.before, old, equal_nan=True)
    assert not np.array_equal(scene.field.line, old, equal_nan=True)


def test_each_factor_lights_its_place_and_one_click_checks_the_gradient(lab_window):
    user = lab_window(**SMALL | {"hidden": 2})
    board = user.view("step").board
    user.click(user.view("network"), user.on_link(1))
    lit = []
    for box in [box for piece, box, _ in board.placed if piece.factor][1:]:
        user.point(board, box.center())
        lit.append(user.lab.focus.lit)
    assert lit == [{5}, {(3, 5)}, {3}, {(1, 3), 1}]
    user.click("Check")
    chain, difference = board.text.splitlines()[:2]
    assert difference.split()[1] == chain.split()[0]


def test_bishops_delta_has_the_other_sign(lab_window):
    user = lab_window(**SMALL)
    view = user.view("step")
    user.click(user.view("network"), user.on_unit(7))
    error_term = value_of(view.board.text.split("= ")[-1])
    user.choose("Notation", "Bishop")
    assert value_of(view.board.text.split("= ")[-1]) == -error_term != 0
    assert "(x, t)" in view.pseudocode.statements[1].text


def test_asking_the_class_hides_the_result_until_it_is_revealed(lab_window):
    user = lab_window(**SMALL)
    view = user.view("step")
    user.click("Ask the class")
    user.press("1", "Right", "Right", "Right")
    hidden, cursor = view.board.text, user.snapshot.cursor
    answers = [f"{abs(values[3]):.4f}"[:-1] for values in cursor.trace.example(0)[2:4]]
    assert hidden.count("?") == 2 and not any(answer in hidden for answer in answers)
    assert not view.curve.isVisible()
    user.click("Reveal")
    assert user.snapshot.cursor is cursor and all(answer in view.board.text for answer in answers)


def test_the_steps_play_slowly_by_themselves(lab_window, monkeypatch):
    monkeypatch.setattr("simulator.gui.worker.WALK", 0.02)
    user = lab_window(**SMALL)
    user.press("2")
    user.click("Play the steps slowly")
    user.until(lambda: user.moment.update >= 1)
    user.press("Space")
    assert user.snapshot.cursor.grain.name == "PHASE" and not user.lab.frame.status.running


def test_the_log_holds_a_row_for_each_update_up_to_a_rewound_moment(lab_window):
    user = lab_window(data="and", hidden=0, rule="perceptron", rate=0.1, stop_epoch=3)
    user.run_to_pause()
    user.press("Shift+Left")
    log = user.view("log").sheet
    assert log.cells.rows == 8
    for row in range(1, 8):
        x, r, y, change, weight = (
            value_of(log.text(row, t)) for t in ("x₁", "r", "y", "Δw₁", "w₁")
        )
        assert change == pytest.approx(0.1 * (r - y) * x)
        assert weight == pytest.approx(value_of(log.text(row - 1, "w₁")) + change, abs=2e-6)


def test_the_truth_table_is_live(lab_window):
    user = lab_window(data="nand", hidden=0, rule="perceptron", rate=0.1, stop_solved=True)
    sheet = user.view("examples").sheet
    user.run_to_pause()
    assert [sheet.text(row, "Answer") for row in range(4)] == ["1 ✓", "1 ✓", "1 ✓", "0 ✓"]


def test_it_pauses_at_a_mistake_with_that_example_next(lab_window):
    user = lab_window(data="blobs", hidden=0, rule="perceptron", noise=0.6)
    user.click("Pause when")
    user.click("An example is misclassified")
    for _ in range(2):
        user.run_to_pause()
        assert "misclassified" in user.window.timeline.status.text
        assert user.moment.has_mistake_next


def test_a_factors_card_holds_its_formula_above_its_value(lab_window):
    user = lab_window(**SMALL)
    board = user.view("step").board
    user.choose("Notation", "Bishop")
    user.click(user.view("network"), user.on_link(1))
    user.until(lambda: any(piece.factor for piece, *_ in board.placed))
    value_height = QFontMetricsF(theme.font(theme.BODY + 1, bold=True)).height()
    for piece, box, baseline in board.placed:
        if piece.factor:
            assert box.top() <= baseline - piece.maths.ascent
            assert baseline + piece.maths.descent <= box.bottom() - value_height


def test_a_scaled_example_says_how_it_was_scaled(lab_window):
    user = lab_window(data="sine")
    user.press("1", "Right")
    text, data = user.view("step").board.text.replace("−", "-"), user.moment.data
    x, offset, scale = re.search(
        r"= (\S+)\n.*\(x - \(?([-.\d]+)\)?\) / ([.\d]+\d)", text, re.S
    ).groups()
    plotted = data.axes[0].to_own(data.points[user.snapshot.cursor.trace.rows[0], 0])
    assert (plotted - float(offset)) / float(scale) == pytest.approx(float(x), abs=1e-4)
