"""Folders of proofs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from shardspark import _jvm
from shardspark._folder import Folder
from shardspark._jvm import Java, Location
from shardspark._machine import Machine, MachineFile

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Proofs(Folder):
    """A folder of verified proofs, from `Batch.prove` or `verify`."""

    def public_values(self, *, shard: int = 0) -> dict[str, int]:
        """Those that a shard's proof shows, by the names of the machine that was trusted."""
        return _jvm.call(lambda: dict(self._java.publicValues(_jvm.int32(shard))))

    def timings(self) -> pd.DataFrame:
        """A row for each shard: who proved it, and the milliseconds of each step and stage.

        The stages are parts of `prove`. `start` and `end` count from the job's start. A proof
        that a resumed job has kept has no times.
        """
        return self._summary.timings()

    def plot_stages(self) -> "Figure":
        """The time of each step and stage, over all shards."""
        return self._summary.plot("stages")

    def plot_timeline(self) -> "Figure":
        """What each executor did, and when."""
        return self._summary.plot("timeline")


def verify(
    proofs: Location, *, machine: Machine | MachineFile | None = None, key: Location | None = None
) -> Proofs:
    """Verifies every proof of a folder and the rules across shards, on the driver.

    What you do not name is the folder's own: compare its digest with the one that you expect.

    Args:
        machine: An own AIR, its file, or a batch's `machine.json.gz`.
        key: A batch's `verifying.key`, which stands for a program or for preprocessed columns.
    """
    if machine is None and key is not None:
        raise TypeError("A key fixes neither the constraints nor the queries. Give machine= too.")

    def trusted() -> Iterator[Java]:
        if machine is not None:
            yield machine._build() if isinstance(machine, Machine) else _jvm.resolve_here(machine)
        if key is not None:
            yield _jvm.resolve(key)

    return Proofs(_jvm.call(lambda: _jvm.api().verify(_jvm.resolve(proofs), *trusted())))
