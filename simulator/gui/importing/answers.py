"""A network's answers beside the rows they are for, and for one example typed by hand."""

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from simulator.data.columns import number_readings
from simulator.data.encoding import Coding
from simulator.data.reader import Progress
from simulator.data.table import CATEGORY, LARGEST, NUMBER, Column, Table
from simulator.errors import InputError
from simulator.experiment.moment import Moment
from simulator.experiment.prediction import Prediction, encoding_of, forecast, predict
from simulator.experiment.storage.atomic import write_whole
from simulator.spreadsheet import as_text, write_csv

_REPORT_EVERY = 20_000  # cells


class Answers(NamedTuple):
    table: Table
    prediction: Prediction
    moment: Moment

    @property
    def titles(self) -> list[str]:
        """They differ from the table's, which may hold the true values."""
        made = self.prediction
        if made.choices is None:
            return [f"predicted {name}" for name in made.names]
        return [f"predicted {made.target}", *made.names]

    def rows(self, progress: Progress) -> Iterator[list[str | float]]:
        """A header, then the table's own cells and the answers for each row."""
        table, answers = self.table, self.prediction.rows()
        next(answers)
        yield [*table.names, *self.titles]
        for row, answer in enumerate(answers):
            if row % (1 + _REPORT_EVERY // len(table.columns)) == 0:
                progress(row / table.rows)
            yield [*(column.cell(row) for column in table.columns), *answer]

    def save(self, path: Path, progress: Progress) -> None:
        write_csv(text := io.StringIO(), self.rows(progress))
        write_whole(path, [text.getvalue().encode()])

    def for_clipboard(self, progress: Progress) -> str:
        """Spreadsheets part pasted cells at tabs."""
        writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
        for row in self.rows(progress):
            writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row)
        return text.getvalue()


def answer(moment: Moment, table: Table, _: Progress) -> Answers:
    return Answers(table, predict(moment, table), moment)


def typed_number(text: str) -> float:
    """Read as a table's cell is."""
    readings = list(number_readings(text).values()) if text.strip() else []
    if not readings or not abs(readings[0][0]) <= LARGEST:
        raise InputError(f"'{text}' is not a number." if text.strip() else "Type a number.")
    if len(readings) > 1 and "," in text:
        raise InputError(f"Type {text.replace(',', '.')} or {text.replace(',', '')}.")
    return float(readings[0][0])


def answer_typed(moment: Moment, values: Sequence[Sequence[float]]) -> Prediction:
    """For each input its number, or its label's place; for a forecast, one for each earlier row."""
    encoding = encoding_of(moment.data)
    table = Table("The example", tuple(map(_typed_column, encoding.inputs, values)))
    return forecast(moment, table, 1) if encoding.window else predict(moment, table)


def _typed_column(coding: Coding, values: Sequence[float]) -> Column:
    if coding.labels:
        return Column(coding.name, CATEGORY, codes=np.array(values, np.int64), labels=coding.labels)
    return Column(coding.name, NUMBER, np.array(values, np.float64))
