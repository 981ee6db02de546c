"""The table behind a data set."""

from dataclasses import dataclass

from simulator.data.encoding import Encoding
from simulator.data.table import Table
from simulator.errors import InputError


@dataclass(frozen=True, eq=False)
class Origin:
    table: Table
    test: Table | None
    encoding: Encoding

    def check(self) -> None:
        """Refuse one that came damaged out of a saved file."""
        tables = [self.table] if self.test is None else [self.table, self.test]
        if not all(table.is_sound() for table in tables):
            raise _damaged("table")
        if not (self.encoding.is_sound() and all(map(self.encoding.fits, tables))):
            raise _damaged("coding of the table's columns")


def _damaged(part: str) -> InputError:
    return InputError(f"The saved {part} is damaged. Open another copy, or load the table again.")
