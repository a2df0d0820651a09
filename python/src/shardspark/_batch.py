"""Batches: importing, checking and proving them."""

from collections.abc import Mapping

import pandas as pd
import pyspark.sql

from shardspark import _jvm
from shardspark._folder import Folder
from shardspark._jvm import Java, Location
from shardspark._machine import Machine, MachineFile, java_machine
from shardspark._mode import Circuits, Mode, java_mode
from shardspark._proofs import Proofs
from shardspark._report import Report
from shardspark._session import session
from shardspark._table import Rows, Table, java_table


class Batch(Folder):
    """A folder with a machine, a key and the traces of some shards."""

    def __init__(self, location: Location) -> None:
        """Opens a batch that a bridge has exported, or that was imported."""
        super().__init__(_jvm.call(lambda: _jvm.api().batch(_jvm.resolve(location))))

    def check(self) -> Report:
        """Checks every constraint and lookup on the executors. An invalid trace raises nothing."""
        return Report(_jvm.follow("Checking", self._java.startChecking))

    def prove(self, out: Location, *, mode: Mode = "core", circuits: Circuits = None) -> Proofs:
        """Proves and verifies every shard on the executors.

        `out` is a new or empty folder, or that of an earlier run on this batch, which is resumed.
        An invalid trace raises an `InvalidError` with the report of its check. `mode` and
        `circuits` are as in `shardspark.prove`.
        """

        def start() -> Java:
            return self._java.startProving(_jvm.resolve(out), java_mode(mode, circuits))

        return Proofs(_jvm.follow("Proving", start))

    def trace(self, chip: str, *, shard: int | None = None) -> pyspark.sql.DataFrame:
        """A chip's rows in one shard or in all, with the further columns `_shard` and `_row`."""
        only = [] if shard is None else [_jvm.int32(shard)]
        return pyspark.sql.DataFrame(
            _jvm.call(lambda: self._java.trace(_jvm.name(chip), *only)), session()
        )

    def commit(self, *, shard: int = 0) -> tuple[int, ...]:
        """The commitment to a shard's main columns, which its proof will have."""
        return tuple(_jvm.call(lambda: _jvm.integers(self._java.commit(_jvm.int32(shard)))))

    def zerocheck(self, chip: str, *, chunk_rows: int, shard: int = 0) -> pd.DataFrame:
        """The first round of a zerocheck on one chip, with a row for each chunk of the chip's rows.

        `g(0)`, `g(1)`, ... are the chunk's parts of the round's polynomial, each as the four
        coefficients of an element of the extension field. The first two are zero, and `holds` is
        true, where the rows satisfy the constraints. `attrs` has `alpha` and `point`.
        """
        return _jvm.call(
            lambda: _chunks(
                self._java.zerocheck(_jvm.name(chip), _jvm.int32(shard), _jvm.int32(chunk_rows))
            )
        )


def import_tables(
    machine: Machine | MachineFile,
    traces: Mapping[str, Table | Rows],
    out: Location,
    *,
    preprocessed: Mapping[str, Table | Rows] | None = None,
    public_values: Table | Rows | None = None,
    overwrite: bool = False,
) -> Batch:
    """Writes an own AIR and its tables as a batch.

    Args:
        machine: A machine, or the path of its file on this computer.
        traces: Each chip's rows, by its name. `Table` says what they may be. A column that is only
            the multiplicity of a `receive` is counted if the rows lack it.
        out: A new or empty folder.
        preprocessed: The preprocessed columns of chips whose traces do not have them.
        public_values: Such as `{"total": 8}`, or a sharded table with a row for each shard.
        overwrite: Replaces the batch that `out` holds, once the new one is whole. A folder with
            other files is still refused.
    """
    if not isinstance(traces, Mapping):
        raise TypeError('The traces are a dict by the names of the chips, such as {"main": rows}.')

    def write() -> None:
        importer = _jvm.api().importer(java_machine(machine))
        for chip, rows in traces.items():
            importer.trace(_jvm.name(chip), java_table(rows))
        for chip, rows in (preprocessed or {}).items():
            importer.preprocessed(_jvm.name(chip), java_table(rows))
        if public_values is not None:
            importer.publicValues(java_table(public_values))
        if overwrite:
            importer.overwrite()
        importer.write(_jvm.resolve(out))

    _jvm.call(write)
    return Batch(out)


def _chunks(zerocheck: Java) -> pd.DataFrame:
    chunks = pd.DataFrame(
        {"first_row": chunk.firstRow(), "rows": chunk.rows(), "holds": chunk.holds()}
        | {f"g({x})": tuple(value) for x, value in enumerate(_jvm.integers(chunk.sums()))}
        for chunk in zerocheck.chunks()
    )
    chunks.attrs["alpha"] = tuple(_jvm.integers(zerocheck.alpha()))
    chunks.attrs["point"] = [tuple(value) for value in _jvm.integers(zerocheck.point())]
    return chunks
