"""Single steps of a proof, on columns in memory. One executor does each, on its device."""

from typing import Literal

import numpy as np
import pandas as pd

from shardspark import _jvm
from shardspark._table import InMemory, java_columns, named_columns


def coset_dft(
    columns: InMemory,
    *,
    log_blowup: int = 0,
    shift: int = 1,
    system: Literal["sp1", "openvm"] = "sp1",
) -> pd.DataFrame:
    """Evaluates polynomials on a coset of 2^log_blowup times as many points as they have terms.

    Each column has a power of two of coefficients, lowest first. Row i of the result is at
    shift·ω^i, in the field of `system`.
    """

    def evaluate() -> bytes:
        given = java_columns(columns)
        return bytes(
            _jvm.api().cosetDft(system, given, _jvm.int32(log_blowup), _jvm.int32(shift)).toBytes()
        )

    names = [name for name, _ in named_columns(columns)]
    cells = np.frombuffer(_jvm.call(evaluate), "<u4").reshape(len(names), -1)
    return pd.DataFrame(cells.T.astype(np.int64), columns=names)


def commit(
    columns: InMemory, *, log_blowup: int = 0, system: Literal["sp1", "openvm"] = "sp1"
) -> tuple[int, ...]:
    """The Poseidon2 Merkle root over the rows of `coset_dft`, in bit-reversed order."""

    def root() -> tuple[int, ...]:
        given = java_columns(columns)
        return tuple(_jvm.integers(_jvm.api().commit(system, given, _jvm.int32(log_blowup))))

    return _jvm.call(root)
