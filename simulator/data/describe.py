"""How a table was read, as plain values."""

from typing import Any

from simulator.data.table import NUMBER, Column, Table


def describe(table: Table) -> dict[str, Any]:
    return {"rows": table.rows, "columns": [_summary(column) for column in table.columns]}


def _summary(column: Column) -> dict[str, Any]:
    summary = {"name": column.name, "kind": column.kind, "missing": column.missing}
    if column.kind == NUMBER:
        present = column.values[~column.gaps]
        summary["mean"] = float(present.mean()) if len(present) else None
    return summary
