"""Tables from where users have them. Java alone decides which cells are field elements."""

import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
import pandas as pd
import pyspark.sql

from shardspark import _jvm
from shardspark._errors import BadInputError
from shardspark._jvm import Java, Location

InMemory: TypeAlias = pd.DataFrame | Mapping[str, Any] | npt.NDArray[Any]
Rows: TypeAlias = InMemory | pyspark.sql.DataFrame | Location

# Py4J sends bytes as one line of Base64, which must fit a Java string.
_MOST_BYTES = 2**30
# Every cell of a text column takes the room of its longest, and no field element is this long.
_LONGEST_TEXT = 64


class Table:
    """Rows, with how they are ordered and cut into shards. Columns match by name.

    `rows` is a Spark or pandas DataFrame, a mapping from names to columns, a NumPy array, or the
    location of a CSV or Parquet file or folder.

    Args:
        order_by: Integer columns in which each shard's rows ascend. A Spark DataFrame needs them.
        shard_by: The column with each row's shard, counted from 0.
        columns: The names of the columns of a NumPy array that has two dimensions.
    """

    def __init__(
        self,
        rows: Rows,
        *,
        order_by: str | Sequence[str] = (),
        shard_by: str | None = None,
        columns: Sequence[str] | None = None,
    ) -> None:
        if columns is not None:
            if not isinstance(rows, np.ndarray) or rows.shape[1:] != (len(columns),):
                raise BadInputError(f"The rows are no NumPy array with {len(columns)} columns.")
            rows = pd.DataFrame(rows, columns=list(columns))
        self._rows = rows
        self._order_by = names(order_by)
        self._shard_by = None if shard_by is None else _jvm.name(shard_by)

    def _build(self) -> Java:
        tables = _jvm.type_of("org.shardspark.Table")
        if isinstance(self._rows, pyspark.sql.DataFrame):
            table = tables.ofDataFrame(self._rows._jdf)
        elif isinstance(self._rows, str | os.PathLike):
            table = tables.read(_jvm.resolve(self._rows))
        else:
            table = tables.of(java_columns(self._rows))
        table = table.orderedBy(self._order_by)
        return table if self._shard_by is None else table.shardedBy(self._shard_by)


def java_table(rows: Table | Rows) -> Java:
    return (rows if isinstance(rows, Table) else Table(rows))._build()


def java_columns(rows: InMemory) -> Java:
    """Each column goes to the driver's JVM as one run of bytes."""
    columns = _jvm.type_of("org.shardspark.Columns")()
    for name, values in named_columns(rows):
        cells = _cells(pd.Series(values))
        if cells.nbytes > _MOST_BYTES:
            raise BadInputError(
                f'The column "{name}" has over 1 GiB. Save the table as Parquet and name that file.'
            )
        columns.add(str(name), cells.tobytes(), cells.dtype.str)
    return columns


def named_columns(rows: InMemory) -> Iterable[tuple[Any, Any]]:
    if isinstance(rows, pd.DataFrame | Mapping):
        return rows.items()
    if isinstance(rows, np.ndarray) and rows.dtype.names:
        return ((name, rows[name]) for name in rows.dtype.names)
    raise BadInputError(
        f"A table's columns need names, and this {type(rows).__name__} has none. Give a DataFrame,"
        " a dict of columns, or Table(array, columns=[...])."
    )


def names(one_or_more: str | Sequence[str]) -> list[str]:
    return [one_or_more] if isinstance(one_or_more, str) else list(map(_jvm.name, one_or_more))


def _cells(column: "pd.Series[Any]") -> npt.NDArray[Any]:
    cells = column.to_numpy()
    if cells.dtype.kind in "iu":
        narrow = cells.astype(np.int32)
        return narrow if np.array_equal(narrow, cells) else cells
    if cells.dtype.kind == "b" or cells.dtype.name in ("float32", "float64"):
        return cells
    missing = pd.isna(cells)
    return np.array(
        ["" if gap else _text(cell) for cell, gap in zip(cells, missing, strict=True)], str
    )


def _text(cell: object) -> str:
    """Java reads it as a spreadsheet's, so a number whose type says more is spelt out first."""
    if isinstance(cell, np.floating):
        exact = abs(cell) < 2.0 ** (np.finfo(cell.dtype).nmant + 1)
        cell = float(cell) if exact else f"{cell}, rounded to {cell.dtype}"
    elif isinstance(cell, Decimal) and cell.is_finite() and cell.adjusted() < _LONGEST_TEXT:
        cell = int(cell) if cell == cell.to_integral_value() else cell
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."
