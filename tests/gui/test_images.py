"""Image networks in the window, through real events."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QSpinBox

from simulator.data.dataset import VALIDATION
from simulator.engine import measures
from simulator.engine.kernels.layout import Examples
from simulator.experiment.experiment import Experiment
from simulator.experiment.lessons.library import find_lesson
from simulator.experiment.settings import SPECS
from simulator.experiment.settings.data import DATA_SETS
from simulator.experiment.settings.images import LE_CUN
from simulator.experiment.snapshot import Place
from simulator.experiment.sources import Source
from simulator.gui.views.base import Slot
from simulator.gui.views.images.kernels import crosses
from simulator.gui.views.network import painting
from simulator.gui.views.step.subject import working_of
from simulator.notation import percent


def trained(epochs=2, **settings):
    settings = {"data": "digits", "images": 200, "layers": LE_CUN["Net-5"], **settings}
    snapshot = Source(settings=settings).open().snapshot
    snapshot.run.train(epochs)
    return snapshot


def raced(epochs=2):
    experiment = Experiment(trained(0))
    list(experiment.go_to(Place(find_lesson("zip-codes"), "net5", 2)))
    experiment.advance_comparison(epochs)
    return experiment.snapshot


def test_layers_are_stacked_and_counted_in_the_sidebar(lab_window):
    user = lab_window(trained(0))
    stack = user.window.stage.sidebar.stack
    user.click("Net-4")
    assert stack.counts.text() == "2,266 links, 1,132 free weights"
    user.choose("Kind of layer 2", "Average")
    user.find("Maps of layer 1", QSpinBox).setFocus()
    user.press("Up")
    user.click("Add an image layer")
    first = "shared 3x3 stride 2 maps 3 pad 1"
    assert user.moment.settings.layers == (first, "average 2x2", "shared 3x3 maps 2")
    links, weights = 192 * 10 + 48 * 4 + 8 * 28 + 90, 192 + 27 + 8 + 54 + 90
    assert stack.counts.text() == f"{links:,} links, {weights} free weights"
    field = user.find("Field of layer 3", QSpinBox)
    field.setFocus()
    user.press("Ctrl+A")
    user.type("9")
    assert "larger than the 4×4" in user.messages[-1].text
    assert field.value() == 3
    user.click("Remove layer 2")
    assert user.moment.structure.hidden == (192, 72)


@pytest.mark.parametrize(
    "layers", [*LE_CUN.values(), ("shared 5x5 maps 12", "average 3x3", "full 99")]
)
def test_nothing_on_the_graph_overlaps_in_a_small_window(lab_window, layers):
    graph = lab_window(trained(0, layers=layers, hidden=0), size=(1024, 768)).view("network")
    layout = graph.picture.layout
    boxes = [grid.rect for grid in layout.packs + layout.matrices]
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    assert all(graph.rect().contains(box.toRect()) for box in boxes)


def test_a_unit_shows_its_cone_and_a_kernel_cell_all_its_links(lab_window):
    user = lab_window(trained())
    graph = user.view("network")
    layout, structure = graph.picture.layout, user.moment.structure
    user.point(graph, user.on_unit(layout.geometry.maps[2].positions[3, 1, 2]))
    assert graph.callout[0].endswith("Map 4, row 2, column 3")
    assert graph.callout[-1] == "Sees 11×11 inputs"
    user.click(graph, next(grid for grid in layout.matrices if grid.layer == 1).rect.center())
    lit = painting.links_of(structure, user.lab.focus.selected)
    inputs = layout.geometry.maps[0].positions[0]
    assert sorted(structure.sources[lit]) == sorted(inputs[1::2, 1::2].ravel())
    line = next(x for x in working_of(user.lab.frame, False).lines if "links" in x.tex)
    example = Examples(*(part[user.moment.next_rows] for part in user.moment.examples()))
    slope = measures.finite_difference(
        user.moment.network, example, structure.entries[lit[0]], 1e-5
    )
    assert float(line.result.replace("−", "-")) == pytest.approx(slope, abs=1e-6)
    user.view("step")
    user.press("Right")
    assert user.snapshot.cursor is not None


def test_the_terms_of_a_shared_gradient_are_pictured_where_their_links_lie(lab_window):
    user = lab_window(trained(layers=("shared 4x4 stride 2 maps 2",)))
    kernels, view = user.view("kernels"), user.view("shared-gradient")
    box = kernels.shown.grids[1].rect
    user.click(kernels.plot, box.topLeft() + QPointF(1.5, 2.5) * box.width() / 4)
    moment, shares = user.moment, view.shown.shares
    example = Examples(*(part[moment.next_rows] for part in moment.examples()))
    assert shares.sent == pytest.approx(example.inputs.reshape(16, 16)[2:15:2, 1:14:2])
    entry = moment.structure.entries[moment.structure.find(user.lab.focus.selected)]
    slope = measures.finite_difference(moment.network, example, entry, 1e-5)
    total = view.plot.accessibleDescription().split(" = ")[-1]
    assert float(total.replace("−", "-")) == pytest.approx(slope, rel=1e-3)
    user.point(view.plot, view.boxes()[2].center())
    assert view.plot.callout[0] == "Row 4, column 4"


def test_hints_are_offered_for_images_and_the_pictured_data_sets_for_the_rest(lab_window):
    user = lab_window(trained(0))
    sidebar = user.window.stage.sidebar
    hints, thumbnail = sidebar.sections["Hints"], sidebar.picker.buttons["moons"]
    assert hints.isVisible() and not thumbnail.isVisible() and user.find("Open a table…")
    user.choose(SPECS["data"].title, DATA_SETS["moons"])
    assert thumbnail.isVisible() and not hints.isVisible()


def test_kernels_are_pictures_of_the_weights(lab_window):
    user = lab_window(trained(layers=(), hidden=0))
    view = user.view("kernels")
    box, weights = view.shown.grids[3].rect, user.moment.network.weights.reshape(10, 257)
    user.point(view.plot, box.topLeft() + QPointF(5.5, 9.5) * box.width() / 16)
    shown = float(view.plot.callout[0].split(" = ")[1].replace("−", "-"))
    assert shown == pytest.approx(weights[3, 1 + 9 * 16 + 5], rel=1e-5)
    user.click(view.plot, view.plot.pointer)
    user.press("Delete")
    grid = view.shown.grids[3]
    middles = [line.center().toTuple() for line in crosses(user.moment.structure, grid)]
    assert [grid.at(*middle) for middle in middles] == 2 * [grid.cells[9, 5]]


def test_the_gallery_opens_with_the_mistakes_and_then_a_cells_examples(lab_window):
    user = lab_window(trained(4))
    view, part = user.window.stage.cards[Slot.PLOT].view, user.moment.data.parts[VALIDATION]
    answers = measures.respond(user.moment.network, part.inputs).out.argmax(axis=0)
    truths = part.targets.argmax(axis=1)
    wrong = part.rows[answers != truths].tolist()
    assert [exhibit.row for exhibit in view.gallery.exhibits] == wrong[: view.gallery.capacity]
    user.point(view.gallery, view.gallery.box(1).center())
    assert user.view("network").picture.responses.row == wrong[1]
    user.click(view.plot, view.grid.cell(1, 1).center())
    ones = part.rows[(answers == 1) & (truths == 1)].tolist()
    assert ones and [exhibit.row for exhibit in view.gallery.exhibits] == ones


def test_every_network_and_every_map_follows_the_pad(lab_window):
    user = lab_window(raced())
    view, graph = user.view("pad"), user.view("network")
    paper = view.pad.paper
    corners = ((0.1, 0.1), (0.3, 0.1), (0.2, 0.4))
    user.drag(view.pad, *(paper.topLeft() + QPointF(*at) * paper.width() for at in corners))
    point = np.array([user.lab.focus.drawing])
    for reading, entrant in zip(
        view.chances.readings, user.snapshot.comparison.entrants, strict=True
    ):
        moment = entrant.run.moment
        out = measures.respond(moment.network, moment.data.inputs_for(point)).out[:, 0]
        assert (reading.name, reading.values) == (entrant.label, pytest.approx(out))
    user.click(view.chances, view.chances.row_box(1).center())
    assert user.moment.structure.link_count == 2266
    assert graph.picture.responses.example[1:257] == pytest.approx(point[0])
    user.qtbot.mouseClick(view.pad, Qt.MouseButton.RightButton)
    user.settle()
    assert graph.picture.responses.row is not None


def test_the_race_shows_our_figures_beside_the_papers(lab_window):
    user = lab_window(raced())
    view = user.view("digit-race")
    ours = [e.run.moment.score(VALIDATION).accuracy for e in user.snapshot.comparison.entrants]
    assert [lane.cells[2] for lane in view.shown] == list(map(percent, ours))
    assert [lane.cells[3] for lane in view.shown] == ["98.4%", "94.0%", "88.5%", "87.0%", "80.0%"]
    assert "the paper's figures" in view.note.text()


def test_the_preview_follows_the_hints(lab_window):
    user = lab_window(trained(0))
    view = user.view("hints")
    user.set("virtual", "2")
    user.set("hint", "1")
    user.click("Canonical form")
    titles = [strip.title.split()[0] for strip in view.shown if strip.title]
    assert titles == ["Training", "Virtual", "Their", "Validation", "The"]
