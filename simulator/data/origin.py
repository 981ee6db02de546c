"""The table behind a data set."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Origin:
    pass
