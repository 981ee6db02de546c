"""What a growing or pruning procedure carries from one update to the next."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Tuning:
    pass
