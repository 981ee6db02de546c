"""What makes a row of inputs an image, and the moving, turning and scaling of images."""

from dataclasses import dataclass

import numpy as np

from simulator.arrays import Floats

CENTRE, SLANT, SIZE = "centre", "slant", "size"
_CANONICAL_RADIUS = 0.25  # of the side: the root mean square distance of ink from its centre
_CHUNK = 512  # images warped at a time


@dataclass(frozen=True)
class Picture:
    """A square of pixels, row by row, in which the background is 0."""

    side: int
    ink: float = 1.0  # −1 if the table's ink is darker than its background
    frame: int = 0  # inputs after the pixels that are always 0, for padded fields to read
    canonical: tuple[str, ...] = ()  # which of CENTRE, SLANT and SIZE are taken out of each image
    virtual: int = 0  # how many of the data's last rows are moved copies of training rows

    def is_sound(self, axes: int) -> bool:
        """Whether one from a saved file fits a data set of this size."""
        return (
            self.side > 0
            and self.side**2 == axes
            and self.ink in (1, -1)
            and 0 <= self.frame <= 9 * axes
            and set(self.canonical) <= {CENTRE, SLANT, SIZE}
            and self.virtual >= 0
        )

    def inputs_for(self, points: Floats) -> Floats:
        pixels = self.in_canonical_form(points) if self.canonical else points
        return np.pad(pixels, ((0, 0), (0, self.frame)))

    def squares(self, points: Floats) -> Floats:
        """[image, row, column], with ink positive."""
        return self.ink * points[:, : self.side**2].reshape(-1, self.side, self.side)

    def places(self) -> Floats:
        """[pixel, (x, y)] from the middle of the image, y downwards."""
        rows, columns = np.divmod(np.arange(self.side**2), self.side)
        return np.column_stack([columns, rows]) - (self.side - 1) / 2

    def moments(self, points: Floats) -> tuple[Floats, Floats]:
        """The centre [image, 2] and covariance [image, 2, 2] of the ink; 0 for a blank image."""
        ink, places = np.maximum(self.ink * points, 0), self.places()
        ink = ink / np.maximum(ink.sum(axis=1, keepdims=True), 1e-12)
        centres = ink @ places
        squares = ink @ (places[:, :, None] * places[:, None, :]).reshape(-1, 4)
        return centres, squares.reshape(-1, 2, 2) - centres[:, :, None] * centres[:, None, :]

    def in_canonical_form(self, points: Floats) -> Floats:
        centres, spread = self.moments(points)
        xx, xy, yy = spread[:, 0, 0], spread[:, 0, 1], np.maximum(spread[:, 1, 1], 0.25)
        slant = np.clip(xy / yy, -1, 1) * (SLANT in self.canonical)
        matrices = np.tile(np.eye(2), (len(points), 1, 1))
        matrices[:, 0, 1] = slant
        if SIZE in self.canonical:
            radius = np.sqrt(np.maximum(xx - 2 * slant * xy + (slant**2 + 1) * yy, 0))
            matrices *= np.clip(radius / (_CANONICAL_RADIUS * self.side), 0.3, 3)[:, None, None]
        stays = np.einsum("nij,nj->ni", matrices, centres) * (CENTRE not in self.canonical)
        return self._sampled(points, matrices, centres - stays)

    def moved(self, points: Floats, shifts: Floats, turns: Floats, scales: Floats) -> Floats:
        """Each image scaled and turned (radians) about the middle, then shifted by (x, y)."""
        cos, sin = np.cos(turns) / scales, np.sin(turns) / scales
        back = np.stack([cos, sin, -sin, cos], axis=1).reshape(-1, 2, 2)
        return self._sampled(points, back, -np.einsum("nij,nj->ni", back, shifts))

    def _sampled(self, points: Floats, matrices: Floats, offsets: Floats) -> Floats:
        """The new pixel at p is the old image at matrix·p + offset, bilinearly interpolated."""
        side, result = self.side, np.empty_like(points)
        for first in range(0, len(points), _CHUNK):
            part = slice(first, first + _CHUNK)
            old = np.pad(points[part].reshape(-1, side, side), ((0, 0), (1, 2), (1, 2)))
            at = matrices[part] @ self.places().T + offsets[part, :, None] + (side + 1) / 2
            whole, (across, down) = _split(np.clip(at, 0, side + 1).swapaxes(0, 1))
            image, (x, y) = np.arange(len(old))[:, None], whole
            upper = old[image, y, x] * (1 - across) + old[image, y, x + 1] * across
            lower = old[image, y + 1, x] * (1 - across) + old[image, y + 1, x + 1] * across
            result[part] = upper * (1 - down) + lower * down
        return result


def _split(values: Floats) -> tuple[np.ndarray, Floats]:
    whole = values.astype(np.int64)
    return whole, values - whole
