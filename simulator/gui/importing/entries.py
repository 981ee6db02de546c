"""What the preview says about each column."""

import re
from typing import NamedTuple

from simulator.data.phrases import quoted
from simulator.data.table import CATEGORY, Column
from simulator.gui.importing.choices import Choices, Role
from simulator.gui.importing.profiles import Profile, Profiled

NAME, ROLE, KIND, SPREAD, VALUES, GAPS = range(6)


class Entry(NamedTuple):
    column: Column
    profile: Profile
    role: Role
    is_category: bool
    note: str = ""  # why it is left out, or what is wrong with it
    is_at_fault: bool = False

    def switch(self, part: int) -> dict[str, Role | bool]:
        """The label and the value of each position."""
        if part == ROLE:
            return {role.value: role for role in Role}
        own: dict[str, Role | bool] = {self.column.kind.capitalize(): False}
        return own | {CATEGORY.capitalize(): True} if part == KIND else {}

    def text(self, part: int) -> str:
        kind = CATEGORY if self.is_category else self.column.kind
        gaps = f"{self.profile.gaps:,}" if self.profile.gaps else "–"
        values = " · ".join(filter(None, (self.note, self.profile.values)))
        return (self.column.name, self.role.value, kind.capitalize(), "", values, gaps)[part]


def entries_for(
    read: Profiled, choices: Choices, left_out: dict[str, str] | None, problem: str
) -> list[Entry]:
    """The column at fault is the first that the problem names. `left_out` needs a plan."""
    if left_out is None:
        unfit = zip(read.table.names, (profile.unfit for profile in read.profiles), strict=True)
        wanted = {*choices.keep, *choices.categorical}
        left_out = {name: why for name, why in unfit if why and name not in wanted}
    roles = dict.fromkeys(left_out, Role.IGNORED) | dict.fromkeys(choices.ignore, Role.IGNORED)
    roles |= dict.fromkeys(choices.target, Role.TARGET)
    categories, named = set(choices.categorical), re.search(r'".*?"(?=[ ,.:]|$)', problem)
    entries = []
    for column, profile in zip(read.table.columns, read.profiles, strict=True):
        role = roles.get(column.name, Role.INPUT)
        is_category = column.kind == CATEGORY or column.name in categories
        reason = left_out.get(column.name, "") if role is Role.IGNORED else ""
        note = f"Left out: {reason}" if reason else "" if is_category else column.doubt
        is_at_fault = named is not None and named[0] == quoted(column.name)
        entries.append(Entry(column, profile, role, is_category, note, is_at_fault))
    return entries
