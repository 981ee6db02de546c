"""What comes of a table and the choices made for it: a run ready to train, and words for it."""

import re
from typing import NamedTuple

import numpy as np

from simulator.data.dataset import PART_NAMES, Dataset
from simulator.data.reader import Progress
from simulator.data.table import Tables
from simulator.errors import InputError
from simulator.experiment.settings.data import ENCODE, FORECAST
from simulator.experiment.snapshot import Snapshot
from simulator.experiment.sources import Source
from simulator.gui.importing.choices import Choices
from simulator.notation import counted

_LEFT_OUT = re.compile(r'Column "(.*)" is left out: (.*?)(?: \(.*\))?\.', re.DOTALL)


class Plan(NamedTuple):
    snapshot: Snapshot
    summary: str
    detail: str
    notices: tuple[str, ...]
    left_out: dict[str, str]  # why, for each column that is not used though nobody ignored it


def make_plan(tables: Tables, choices: Choices, kept: dict[str, float], _: Progress) -> Plan:
    """`kept` are further settings, carried over from the present run."""
    if not choices.target and choices.task != ENCODE:
        raise InputError("No column is the target. Mark the one that the network should predict.")
    settings = choices._asdict() | kept
    if choices.task != FORECAST:
        del settings["window"]
    snapshot = Source(table=tables.table, test=tables.test, settings=settings).open().snapshot
    data = snapshot.moment.data
    notices = tuple(notice for notice in data.notices if not _LEFT_OUT.fullmatch(notice))
    return Plan(snapshot, _summary(data), _detail(data), notices, _left_out(data, choices))


def _summary(data: Dataset) -> str:
    assert data.origin
    encoding = data.origin.encoding
    rows, inputs = counted(data.origin.table.rows, "row"), counted(len(encoding.inputs), "input")
    names = [coding.name for coding in encoding.targets]
    targets = " and ".join(names) if len(names) <= 2 else counted(len(names), "column")
    if encoding.window:
        return f"{rows}, forecasting {targets} from the last {counted(encoding.window, 'row')}"
    return f"{rows}, {inputs}, " + (f"predicting {targets}" if names else "reproducing them")


def _detail(data: Dataset) -> str:
    assert data.origin
    encoding = data.origin.encoding
    counts = enumerate(np.bincount(data.membership).tolist())
    parts = [", ".join(f"{n:,} for {PART_NAMES[part].lower()}" for part, n in counts if n)]
    if encoding.targets and not encoding.window:
        parts.insert(0, f"{len(data.classes):,} classes" if data.classes else "Regression")
    if len(data.axes) != len(encoding.inputs):
        parts.append(counted(len(data.axes), "input unit"))
    return " · ".join(parts)


def _left_out(data: Dataset, choices: Choices) -> dict[str, str]:
    assert data.origin
    encoding = data.origin.encoding
    reasons = {found[1]: found[2] for found in map(_LEFT_OUT.fullmatch, data.notices) if found}
    usual = {FORECAST: "", ENCODE: "only numbers are encoded"}.get(choices.task, "it has no values")
    reasons[encoding.caption] = "it tells the time" if encoding.window else "it colours the plots"
    settled = {*(coding.name for coding in encoding.inputs), *choices.target, *choices.ignore}
    return {name: reasons.get(name, usual) for name in encoding.columns if name not in settled}
