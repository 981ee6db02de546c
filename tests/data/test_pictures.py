"""Moving images, their canonical form, the bundled digits and tables of pixels."""

import numpy as np
import pytest
from scipy import ndimage

from simulator.data import digits
from simulator.data.dataset import TEST, TRAIN, VALIDATION
from simulator.data.picture import CENTRE, SIZE, SLANT, Picture

PLAIN = Picture(16)


def some_digits(count=20):
    return digits.varied_digits(count, 0, 0).points[:count]


def moved(points, shift=(0, 0), degrees=0, scale=1, picture=PLAIN):
    each = np.ones(len(points))
    return picture.moved(points, np.outer(each, shift), each * np.radians(degrees), each * scale)


def test_moves_agree_with_scipy():
    image = some_digits()[7].reshape(16, 16)
    linear = {"order": 1, "mode": "grid-constant"}
    for ours, theirs in [
        ({"shift": (2, -1.5)}, ndimage.shift(image, (-1.5, 2), **linear)),
        ({"degrees": 25}, ndimage.rotate(image, -25, reshape=False, **linear)),
        ({"scale": 1.25}, ndimage.affine_transform(image, [0.8, 0.8], 7.5 * 0.2, **linear)),
    ]:
        assert moved(image.reshape(1, -1), **ours)[0] == pytest.approx(theirs.ravel(), abs=1e-12)


@pytest.mark.parametrize("ink", [1, -1])
def test_centring_undoes_a_shift(ink):
    picture = Picture(32, ink, canonical=(CENTRE,))
    points = ink * np.pad(some_digits().reshape(-1, 16, 16), ((0, 0), (8, 8), (8, 8)))
    points = points.reshape(len(points), -1)
    shifted = moved(points, (5, -3), picture=picture)
    assert picture.inputs_for(shifted) == pytest.approx(picture.inputs_for(points), abs=1e-9)
    for image in picture.squares(picture.inputs_for(shifted)):
        assert ndimage.center_of_mass(image) == pytest.approx((15.5, 15.5))


def test_slant_and_size_are_taken_out():
    picture = Picture(16, canonical=(CENTRE, SLANT, SIZE))
    _, spread = picture.moments(picture.inputs_for(moved(some_digits(), (1, 1), 15, 0.7)))
    assert np.abs(spread[:, 0, 1] / spread[:, 1, 1]).max() < 0.05
    assert np.sqrt(spread[:, 0, 0] + spread[:, 1, 1]) == pytest.approx(4, abs=0.4)
    assert not picture.inputs_for(np.zeros((1, 256))).any()


def test_the_zip_codes_follow_le_cuns_protocol():
    data = digits.zip_codes(0.3333, 3)
    for part, each in ((TRAIN, 32), (VALIDATION, 16), (TEST, 100)):
        assert np.bincount(data.labels[data.parts[part].rows]).tolist() == [each] * 10
    places = data.points[:480].reshape(120, 4, 16, 16)
    assert np.array_equal(places[:, :-1, :, :-1], places[:, 1:, :, 1:])


def test_no_test_digit_is_ever_trained_on():
    data = digits.varied_digits(digits.MOST, 0.2, 1)
    assert len(np.unique(data.points, axis=0)) == len(data.points) == 5000
    assert (data.points.min(), data.points.max()) == (0, 1)
