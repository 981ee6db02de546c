"""Making a data set of a table, with coding and scaling fitted on the training rows alone."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from simulator.arrays import Floats, Ints
from simulator.data.dataset import TEST, TRAIN, Axis, Dataset, class_targets
from simulator.data.encoding import UNSEEN, Coding, Encoding, number_coding
from simulator.data.origin import Origin
from simulator.data.phrases import counted, listed, quoted
from simulator.data.roles import Roles, Task, assign_roles, no_inputs
from simulator.data.series import fit_series, series_dataset
from simulator.data.split import split
from simulator.data.table import NUMBER, Column, Table, natural_key
from simulator.errors import InputError


class _Examples(NamedTuple):
    points: Floats
    targets: Floats
    labels: Ints  # all 0 for regression
    notices: list[str]


def dataset_from_table(
    table: Table,
    *,
    test: Table | None = None,
    target: tuple[str, ...] = (),
    ignore: tuple[str, ...] = (),
    categorical: tuple[str, ...] = (),
    keep: tuple[str, ...] = (),
    task: Task = "auto",
    validation: float,
    seed: int,
    encoding: Encoding | None = None,
    window: int = 1,
    gap_markers: bool = True,
) -> Dataset:
    """`keep` names inputs that only look like row ids. An `encoding` overrides every role."""
    notices = list(table.notices)
    if encoding is None:
        roles = assign_roles(
            table, target=target, ignore=ignore, categorical=categorical, keep=keep, task=task
        )
        notices += roles.notices
        if task == "forecast":
            encoding = fit_series(table, roles, window, validation, gap_markers)
        else:
            encoding, fitting_notices = _fit(table, roles, validation, seed)
            notices += fitting_notices
    if encoding.window:
        series = series_dataset(Origin(table, test, encoding), validation)
        return replace(series, notices=(*notices, *series.notices))
    points, targets, labels, coding_notices = _examples(table, encoding)
    membership = split(labels, validation, seed)
    notices += coding_notices
    if test is not None:
        held_out = _examples(test, encoding)
        points = np.vstack([points, held_out.points])
        targets = np.vstack([targets, held_out.targets])
        membership = np.concatenate([membership, np.full(len(held_out.points), TEST)])
        notices += [f"Test table: {notice}" for notice in (*test.notices, *held_out.notices)]
    return Dataset(
        name=table.name,
        points=points,
        targets=targets,
        membership=membership,
        axes=tuple(axis for coding in encoding.inputs for axis in _axes(coding)),
        outputs=_outputs(encoding),
        classes=encoding.classes,
        notices=tuple(notices),
        origin=Origin(table, test, encoding),
    )


def _fit(table: Table, roles: Roles, validation: float, seed: int) -> tuple[Encoding, list[str]]:
    rows = _training_rows(table, roles.targets, validation, seed)
    inputs, empty, constant = [], [], []
    for column in roles.inputs:
        present = _present(column, rows)
        if len(present) == 0:
            empty.append(column.name)
            continue
        inputs.append(_coding(column, present))
        if present.min() == present.max():
            constant.append(column.name)
    notices = [f"Left out, with no value in any training row: {listed(empty)}."] if empty else []
    if not inputs:
        raise no_inputs(table.name, notices)
    if constant:
        notices.append(f"Constant in the training rows, so of no help: {listed(constant)}.")
    targets = tuple(_coding(column, _present(column, rows)) for column in roles.targets)
    encoding = Encoding(table.names, tuple(inputs), targets, table.has_header, 0, roles.caption)
    return encoding, notices


def _training_rows(table: Table, targets: list[Column], validation: float, seed: int) -> Ints:
    gaps = [np.zeros(table.rows, dtype=bool), *(column.gaps for column in targets)]
    rows = np.flatnonzero(~np.any(gaps, axis=0))
    if len(rows) == 0:
        raise _no_examples(table)
    labels = np.zeros(len(rows), dtype=np.int64)
    if targets and (first := targets[0]).kind != NUMBER:
        # Numbered as the finished encoding numbers them, so that both give the same split.
        labels = _coding(first, first.codes[rows]).indices(first)[rows]
    return rows[split(labels, validation, seed) == TRAIN]


def _present(column: Column, rows: Ints) -> Floats | Ints:
    rows = rows[~column.gaps[rows]]
    return column.values[rows] if column.kind == NUMBER else column.codes[rows]


def _coding(column: Column, present: Floats | Ints) -> Coding:
    if column.kind == NUMBER:
        return number_coding(column.name, present)
    codes, counts = np.unique(present, return_counts=True)
    tally = {column.labels[int(code)]: count for code, count in zip(codes, counts, strict=True)}
    labels = tuple(sorted(tally, key=natural_key))
    commonest = int(np.argmax([tally[label] for label in labels]))
    return Coding(column.name, labels=labels, commonest=commonest)


def _examples(table: Table, encoding: Encoding) -> _Examples:
    """The rows that have a target the network can give."""
    points, point_notices = encoding.points(table)
    notices = list(point_notices)
    if not encoding.targets:
        return _Examples(points, points, np.zeros(table.rows, dtype=np.int64), notices)
    columns = encoding.find(table, encoding.targets)
    usable = ~np.any([column.gaps for column in columns], axis=0)
    if not usable.all():
        notices.append(f"Set aside {counted(int((~usable).sum()), 'row')} with no target.")
    if encoding.classes:
        labels = encoding.targets[0].indices(columns[0])
        notices += _unseen_class_notices(columns[0], np.flatnonzero(labels == UNSEEN))
        usable &= labels != UNSEEN
        targets = class_targets(labels, len(encoding.classes))
    else:
        labels = np.zeros(table.rows, dtype=np.int64)
        targets = np.column_stack(list(map(Coding.scaled, encoding.targets, columns)))
    if not usable.any():
        raise _no_examples(table, *notices[len(point_notices) :])
    return _Examples(points[usable], targets[usable], labels[usable], notices)


def _unseen_class_notices(column: Column, rows: Ints) -> list[str]:
    if len(rows) == 0:
        return []
    classes = list(dict.fromkeys(map(column.cell, rows.tolist())))
    return [
        f"Set aside {counted(len(rows), 'row')} whose {quoted(column.name)} is not one of the "
        f"network's classes: {listed(classes)}."
    ]


def _no_examples(table: Table, *causes: str) -> InputError:
    problem = f"No row of {table.name} has a usable target."
    return InputError(" ".join([problem, *causes, "Fill in the targets, or choose others."]))


def _axes(coding: Coding) -> tuple[Axis, ...]:
    if coding.labels:
        return tuple(Axis(f"{coding.name} = {label}") for label in coding.labels)
    return (Axis(coding.name, coding.offset, coding.scale),)


def _outputs(encoding: Encoding) -> tuple[Axis, ...]:
    classes = encoding.classes
    if classes:  # two classes share one output, the probability of the second
        return tuple(map(Axis, classes[1:] if len(classes) == 2 else classes))
    return tuple(axis for coding in encoding.targets or encoding.inputs for axis in _axes(coding))
