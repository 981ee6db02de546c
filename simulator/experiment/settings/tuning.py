"""Growing and pruning."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TuningSettings:
    pass
