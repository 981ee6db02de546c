"""Frames as a GIF. They share one palette, so that colours do not flicker."""

import io

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage

_COLOURS = 255  # one is left for Pillow to mark the pixels that have not changed
_EXACT = 16  # the commonest colours, which are backgrounds and type
_FIRST, _LAST, _BETWEEN = 600, 2000, 6000  # milliseconds on screen
_SLOWEST = 500  # for each frame of a run of a few updates


def palette_for(*images: QImage) -> np.ndarray:
    """[colour, channel]. Square roots of the counts leave some for small marks."""
    colours, counts = np.unique(np.concatenate([*map(_pixels, images)]), return_counts=True)
    sample = _channels(colours.repeat(np.sqrt(counts).astype(int))).astype(np.uint8)
    others = Image.fromarray(sample[None]).quantize(_COLOURS - _EXACT, kmeans=100).getpalette()
    exact = _channels(colours[np.argsort(-counts)[:_EXACT]])
    return np.unique(np.vstack([exact, np.reshape(others or [], (-1, 3))]), axis=0)


def indexed(image: QImage, palette: np.ndarray) -> Image.Image:
    """Pillow's own search for the nearest colour is coarse enough to tint white."""
    pixels, nearest = _pixels(image), np.zeros(2**24, dtype=np.uint8)
    colours = np.unique(pixels)
    distances = (palette**2).sum(axis=1) - 2.0 * _channels(colours) @ palette.T
    nearest[colours] = distances.argmin(axis=1)
    frame = Image.frombytes("P", (image.width(), image.height()), nearest[pixels].tobytes())
    frame.putpalette(palette.astype(np.uint8).tobytes())
    return frame


def gif_of(frames: list[Image.Image]) -> bytes:
    each = min(_BETWEEN // len(frames), _SLOWEST)
    durations = [_FIRST, *[each] * (len(frames) - 2), _LAST]
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _pixels(image: QImage) -> np.ndarray:
    return np.frombuffer(image.constBits(), dtype=np.uint32) & 0xFFFFFF


def _channels(colours: np.ndarray) -> np.ndarray:
    return (colours[:, None] >> np.array([16, 8, 0])) & 255
