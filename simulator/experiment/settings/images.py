"""Image layers and hints."""

from dataclasses import dataclass

IMAGE_SETS: dict[str, str] = {}


@dataclass(frozen=True)
class ImageSettings:
    pass
