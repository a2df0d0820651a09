"""Folders of proofs."""

import operator
from typing import TYPE_CHECKING

import pandas as pd

from shardspark import _jvm
from shardspark._folder import Folder
from shardspark._jvm import Java, Location
from shardspark._machine import Machine, MachineFile, java_machine

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Proofs(Folder):
    """A folder of verified proofs, from `Batch.prove` or `verify`."""

    def public_values(self, *, shard: int = 0) -> list[int]:
        """Those that a shard's proof shows. An own AIR's come first, in its machine's order."""
        return list(
            _jvm.call(lambda: _jvm.integers(self._java.publicValues(operator.index(shard))))
        )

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


def verify(proofs: Location, *, machine: Machine | MachineFile | None = None) -> Proofs:
    """Verifies every proof of a folder and the rules across shards, on the driver.

    With `machine`, they must be proofs of that own AIR. Otherwise the folder's machine is trusted,
    as its key always is: compare the digests of the result with those that you expect.
    """

    def run() -> Java:
        trusted = [] if machine is None else [java_machine(machine)]
        return _jvm.api().verify(_jvm.resolve(proofs), *trusted)

    return Proofs(_jvm.call(run))
