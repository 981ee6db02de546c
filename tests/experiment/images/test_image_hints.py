"""Virtual examples, twins, and strokes drawn on the pad."""

import numpy as np
import pytest

from simulator.data import strokes
from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.engine import measures
from simulator.errors import InputError
from simulator.experiment.images import hints
from simulator.experiment.images.readings import readings_of
from simulator.experiment.run import Run
from simulator.experiment.settings.images import LE_CUN
from simulator.experiment.snapshot import Snapshot


def arc(x, y, across, down, first, last):
    angles = np.radians(np.linspace(first, last, 24))
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)]).tolist()


# Each digit's strokes in a box 10 high, y downwards.
HANDWRITING = [
    [arc(4, 5, 3.3, 5, 0, 360)],
    [[(4.4, 0), (3.8, 10)]],
    [[*arc(4, 2.6, 3, 2.6, 190, 390), (0.5, 10), (8, 9.6)]],
    [[*arc(3.4, 2.4, 3, 2.4, 210, 450), *arc(3.4, 7.4, 3.4, 2.6, 270, 510)]],
    [[(1.6, 0), (0.5, 5.6), (8, 5.4)], [(6.4, 0), (6, 10)]],
    [[(2, 0), (1.4, 4.3), *arc(3.4, 7, 3.3, 3, 250, 510)], [(2, 0), (7.6, 0)]],
    [[*arc(6, 7, 5, 7, 265, 180), *arc(4, 7.4, 3, 2.6, 180, -170)]],
    [[(0, 0.3), (7, 0), (3, 10)]],
    [arc(4.2, 2.3, 2.6, 2.3, 0, 360), arc(3.8, 7.3, 2.9, 2.7, 0, 360)],
    [arc(3.6, 2.6, 2.9, 2.6, 0, 360), [(6.5, 2), (5.6, 10)]],
]


def shifts_between(image, copy, most):
    framed, span = np.pad(image.reshape(16, 16), most), range(2 * most + 1)
    windows = ((y, x, framed[y : y + 16, x : x + 16].ravel()) for y in span for x in span)
    return [(y, x) for y, x, window in windows if np.array_equal(window, copy)]


def test_virtual_examples_are_shifted_training_images_with_their_labels():
    plain = Run.start(data="digits", images=40).moment.data
    data = Run.start(data="digits", images=40, virtual=3, max_shift=1).moment.data
    originals = np.repeat(plain.parts[TRAIN].rows, 3)
    copies = np.arange(len(plain.points), len(data.points))
    found = [
        shifts_between(*data.points[[a, b]], 1) for a, b in zip(originals, copies, strict=True)
    ]
    assert len({shifts[0] for shifts in found}) == 9
    assert np.array_equal(data.labels[copies], data.labels[originals])
    for part in (VALIDATION, TEST):
        assert np.array_equal(data.parts[part].inputs, plain.parts[part].inputs)


def test_twins_are_moved_copies_in_the_networks_frame():
    moment = Run.start(data="digits", images=20, layers=LE_CUN["Net-3"]).moment
    twins, training = hints.twins(moment.settings, moment.data), moment.data.parts[TRAIN]
    assert twins.shape[::2] == training.inputs.shape
    for row, copies in zip(training.rows, twins, strict=True):
        assert shifts_between(moment.data.points[row], copies[-1, :256], 2)
    circles = Run.start().moment
    assert hints.twins(circles.settings, circles.data) is None


def test_the_penalty_on_shared_layers_matches_finite_differences_of_its_formula():
    settings = {"hint": 0.7, "max_turn": 20, "max_scale": 0.2, "layers": LE_CUN["Net-5"]}
    moment = Run.start(data="digits", images=20, **settings).moment
    network, (inputs, targets) = moment.network, moment.examples()
    twins = hints.twins(moment.settings, moment.data)[:, 0]

    def error(weights):
        g, moved = (measures.respond(network.with_weights(weights), x).out for x in (inputs, twins))
        return (0.7 * ((g - moved) ** 2).sum() - (targets.T * np.log(g)).sum()) / len(inputs)

    gradient = measures.gradient(network, moment.as_trained_on())
    for nudge in 1e-6 * np.eye(len(gradient))[::37]:
        slope = (error(network.weights + nudge) - error(network.weights - nudge)) / 2e-6
        assert gradient[nudge.argmax()] == pytest.approx(slope, abs=1e-7)


def test_hints_keep_what_was_learnt_and_too_many_copies_are_refused():
    run = Run.start(data="digits", images=4000, hidden=0)
    run.train(updates=20)
    weights = run.moment.network.weights
    run.change(canonical=True)
    assert np.array_equal(run.moment.network.weights, weights)
    with pytest.raises(InputError, match="fewer copies"):
        run.change(virtual=100)


@pytest.mark.parametrize("canonical", [False, True])
def test_handwriting_is_recognised_at_any_size_and_place(canonical):
    settings = {"layers": LE_CUN["Net-5"], "activation": "scaled-tanh", "rate": 0.01}
    run = Run.start(data="digits", images=4000, validation=0, canonical=canonical, **settings)
    run.train(8)
    manner, right = strokes.manner_of(run.moment.data), 0
    for digit, lines in enumerate(HANDWRITING):
        first, *others = (
            strokes.drawn([size * np.array(line) + corner for line in lines], manner)
            for size, corner in ((1, (0, 0)), (0.01, (0.8, 0.05)), (37, (-90, 400)))
        )
        assert others == [pytest.approx(first, abs=1e-9)] * 2
        right += readings_of(Snapshot(run), first[None])[0].choice == digit
    assert right >= 9


def test_a_dot_and_a_dash_can_be_drawn():
    manner = strokes.manner_of(Run.start(data="digits", images=20).moment.data)
    for line in ([(3.0, 3.0)], [(0.0, 1.0), (5.0, 1.0)]):
        pixels = strokes.drawn([np.array(line)], manner)
        assert pixels.min() == 0 < pixels.max() <= 1
