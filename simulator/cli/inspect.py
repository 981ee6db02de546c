"""`perceptron-lab inspect`."""

from argparse import Namespace
from typing import Any

from simulator.cli import console
from simulator.data.describe import describe
from simulator.data.phrases import listed
from simulator.data.reader import read_table
from simulator.data.table import Column
from simulator.notation import counted, significant


def run(options: Namespace) -> int:
    table = read_table(options.table)
    console.say(*table.notices)
    description = describe(table)
    if options.json:
        console.print_json(description)
        return console.SUCCESS
    print(f"{table.name}: {counted(table.rows, 'row')}, {counted(len(table.columns), 'column')}")
    columns = zip(table.columns, description["columns"], strict=True)
    rows = [[str(number), *_cells(*both)] for number, both in enumerate(columns, start=1)]
    console.print_columns([["", "name", "kind", "missing", "values"], *rows])
    return console.SUCCESS


def _cells(column: Column, summary: dict[str, Any]) -> list[str]:
    mean = summary.get("mean")
    values = listed(column.labels, 3) if mean is None else f"mean {significant(mean, 6)}"
    return [column.name, column.kind, f"{column.missing:,}", values]
