"""Runs on images: presets, edits, pruning, rewinding, saving and users' tables."""

from pathlib import Path

import numpy as np
import pytest

from simulator.data import digits
from simulator.data.dataset import VALIDATION
from simulator.data.reader import read_table
from simulator.data.table import Tables
from simulator.errors import InputError
from simulator.experiment import edits, storage
from simulator.experiment.images.maps import ABSENT, geometry_of
from simulator.experiment.prediction import predict
from simulator.experiment.run import Run
from simulator.experiment.settings.images import LE_CUN
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.sources import Source
from simulator.experiment.tuning import cuts

SHARED = Path(__file__).parents[3].parent / "shared" / "data"
POOLED = "shared 5x5 maps 2 tied, average 3x3, full 5"


def started(layers=LE_CUN["Net-5"], **settings):
    return Run.start(**{"data": "digits", "images": 60, "layers": layers, **settings})


def table_of(folder, low=0, high=1, side=16):
    data = digits.varied_digits(100, 0, 0)
    pixels = data.points[:100].reshape(-1, 16, 16)[:, :side, :side].reshape(100, -1)
    rows = np.column_stack([low + (high - low) * pixels, data.labels[:100]])
    header = ",".join([*(f"p{n}" for n in range(side**2)), "digit"])
    np.savetxt(folder / "images.csv", rows, "%.10g", ",", header=header, comments="")
    return read_table(folder / "images.csv")


@pytest.mark.parametrize("name", LE_CUN)
def test_the_lessons_variants_are_the_presets(name):
    run = Source(lesson=f"zip-codes:{name.lower().replace('-', '')}").open().snapshot.run
    assert run.moment.settings.layers == LE_CUN[name]
    assert run.moment.training_size == 320


def test_hidden_replaces_the_layers_and_layers_replace_hidden():
    run = Source(lesson="zip-codes:net5", settings={"hidden": "7"}).open().snapshot.run
    assert (run.moment.structure.sizes, run.moment.settings.layers) == ((256, 7, 10), ())
    run.change(layers=LE_CUN["Net-3"])
    assert run.moment.structure.sizes == (289, 64, 16, 10)
    run.change(layers="none")
    assert run.moment.structure.sizes == (256, 10)


def test_a_stack_stays_with_images_and_goes_with_them():
    run = started()
    run.change(data="zip-codes")
    run.change(seed=4)
    assert run.moment.structure.link_count == 5194
    run.change(data="circles")
    assert (run.moment.structure.sizes, run.moment.settings.layers) == ((2, 6, 4, 1), ())
    with pytest.raises(InputError, match="need images"):
        run.change(layers="local 2x2")


def test_averages_stay_linear_and_fixed_whatever_else_changes():
    run = started(POOLED, decay=0.1)
    run.change(activation="relu")
    run.change(draw=1)
    run.train(1)
    structure = run.moment.structure
    assert structure.activations == ("relu", "linear", "relu", "softmax")
    assert run.moment.network.weights[structure.frozen].tolist() == [1 / 9]
    run.change(layers=LE_CUN["Net-5"])
    assert run.moment.structure.activations == ("relu", "relu", "softmax")


def test_full_layers_can_be_edited_by_hand_and_maps_cannot():
    run = started(POOLED)
    run.apply(edits.add_unit, 3)
    run.apply(edits.add_layer)
    assert run.moment.settings.layers[2:] == ("full 6", "full 6")
    for edit in (edits.add_unit, edits.remove_layer, edits.add_layer):
        with pytest.raises(InputError, match="Change the layers"):
            run.apply(edit, 1)


def test_pruning_takes_a_shared_weight_from_every_place_and_maps_keep_their_shape():
    run = started()
    kernel = geometry_of(run.moment).kernels[1].links
    run.apply(cuts.prune_link, "obd", run.moment.structure.link_id(kernel.flat[4]))
    structure = run.moment.structure
    assert (structure.link_count, structure.weight_count) == (5194 - 64, 1060 - 1)
    corner = geometry_of(run.moment).maps[2].positions[1, 0, 0]
    run.apply(edits.remove_unit, int(structure.ids[corner]))
    run.train(1)
    geometry = geometry_of(run.moment)
    assert np.argwhere(geometry.maps[2].positions == ABSENT).tolist() == [[1, 0, 0]]
    assert (geometry.kernels[2].links != ABSENT).all()


@pytest.mark.parametrize("layers", [POOLED, LE_CUN["Net-5"]])
def test_rewinding_and_saving_lose_nothing(layers, tmp_path):
    run, straight = (started(layers, virtual=1, canonical=True, hint=0.3) for _ in range(2))
    straight.train(updates=150)
    run.train(3)
    run.seek(100)
    storage.save(Snapshot(run), tmp_path / "run.plab")
    loaded = storage.load(tmp_path / "run.plab").run
    loaded.train(updates=50)
    assert np.array_equal(loaded.moment.network.weights, straight.moment.network.weights)


@pytest.mark.parametrize(("low", "high"), [(0, 255), (-1, 1), (255, 0), (0.001, 0.002)])
def test_any_range_of_pixels_gives_the_same_images(low, high, tmp_path):
    table = table_of(tmp_path, low, high)
    data = Source(lesson="zip-codes:net5", table=table).open().snapshot.moment.data
    expected = digits.varied_digits(100, 0, 0).points[:100]
    assert data.picture.squares(data.points).reshape(100, -1) == pytest.approx(expected, abs=1e-6)
    assert data.classes == tuple("0123456789")


def test_predict_applies_the_canonical_form(tmp_path):
    table, settings = table_of(tmp_path, 0, 255), {"canonical": True}
    run = Source(lesson="zip-codes:net5", table=table, settings=settings).open().snapshot.run
    run.train(5)
    data, right = run.moment.data, predict(run.moment, table).choices == run.moment.data.labels
    assert right[data.parts[VALIDATION].rows].mean() == run.moment.score(VALIDATION).accuracy


def test_le_cuns_networks_have_their_published_sizes_on_8_by_8_images(tmp_path):
    run = Source(lesson="zip-codes:net5", table=table_of(tmp_path, side=8)).open().snapshot.run
    assert (run.moment.structure.link_count, run.moment.structure.weight_count) == (5194, 1060)
    run.change(layers=LE_CUN["Net-3"])
    assert geometry_of(run.moment).maps[2].size == "4×4"
    assert run.moment.structure.weight_count == 1226


def test_tables_that_do_not_suit_are_refused_with_the_cause(tmp_path):
    with pytest.raises(InputError, match="larger than the 4×4"):
        Source(lesson="zip-codes:net5", table=table_of(tmp_path, side=4)).open()
    with pytest.raises(InputError, match="255 input columns, which is no square"):
        Source(lesson="zip-codes", table=table_of(tmp_path), settings={"ignore": "p0"}).open()


def test_a_table_becomes_images_when_it_is_given_fields(tmp_path):
    run = Run.start(Tables(table_of(tmp_path), None), task="classify")
    run.change(layers=LE_CUN["Net-4"])
    assert run.moment.settings.pixels
    assert run.moment.structure.weight_count == 1132
    run.change(pixels=False)
    assert run.moment.data.picture is None


@pytest.mark.skipif(not SHARED.exists(), reason="../shared is absent")
def test_net_5_beats_net_1_on_digits_drawn_after_le_cuns():
    table = read_table(SHARED / "lecun-style-480.csv")
    settings = {"target": "digit", "ignore": "drawing,shift", "validation": 0.3333}
    scores = []
    for variant in ("net1", "net5"):
        source = Source(lesson=f"zip-codes:{variant}", table=table, settings=settings)
        run = source.open().snapshot.run
        run.train()
        scores.append(run.moment.score(VALIDATION).accuracy)
    assert scores[1] > max(scores[0], 0.94)
