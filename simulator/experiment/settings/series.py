"""Series in time."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SeriesSettings:
    pass
