"""Folders of proofs."""

from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from shardspark import _jvm
from shardspark._errors import BadInputError
from shardspark._folder import Folder
from shardspark._inputs import Input, java_input
from shardspark._jvm import Java, Location
from shardspark._machine import Machine, MachineFile
from shardspark._mode import Circuits, Mode, java_mode
from shardspark._session import session
from shardspark._table import Rows, Table, java_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Proofs(Folder):
    """A folder of verified proofs, from `prove`, `compress` or `verify`."""

    @property
    def program_key(self) -> str | None:
        """SP1's `vk.bytes32()` or OpenVM's commitment to the executable. An own AIR has none."""
        key = _jvm.call(lambda: self._java.programKey().orElse(None))
        return None if key is None else str(key)

    @property
    def output(self) -> bytes | None:
        """What the program committed to. None if the folder lacks it, or it cannot be proved."""
        output = _jvm.call(lambda: self._java.output().orElse(None))
        return None if output is None else bytes(output)

    @property
    def file(self) -> str | None:
        """The URI of `proof.bin`, the one proof of the whole run. The mode "core" leaves none."""
        file = _jvm.call(lambda: self._java.file().orElse(None))
        return None if file is None else str(file)

    @cached_property
    def statement(self) -> str:
        """What was proved, as the command `verify` prints it."""
        return str(_jvm.call(self._java.statement))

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

    def _shown(self) -> dict[str, object]:
        return super()._shown() | {"statement": self.statement}


def compress(
    proofs: Proofs | Location, *, mode: Mode = "compressed", circuits: Circuits = None
) -> Proofs:
    """Adds one proof of the whole run to a folder of a program's proofs, and verifies all.

    `mode` and `circuits` are as in `prove`. A run that was interrupted is resumed. A machine with
    OpenVM's extensions is taken as it is found, so `verify` another's folder first.
    """

    def start() -> Java:
        folder = proofs.location if isinstance(proofs, Proofs) else _jvm.resolve(proofs)
        return _jvm.api().startCompressing(folder, java_mode(mode, circuits))

    session()
    return Proofs(_jvm.follow("Compressing", start))


def verify(
    proofs: Location,
    *,
    machine: Machine | MachineFile | None = None,
    config: Input | None = None,
    key: Location | None = None,
    program_key: str | None = None,
    baseline: Input | None = None,
    preprocessed: Mapping[str, Table | Rows] | None = None,
) -> Proofs:
    """Verifies every proof of a folder and the rules across shards, on the driver.

    Proofs of SP1's or OpenVM's virtual machine need nothing more, and their `program_key` says
    which program ran. Any other machine needs `machine`, or an own AIR's `key`. If it has
    preprocessed columns, it needs `key` or `preprocessed`. A compressed or wrap proof in the
    folder is verified too; for such a file alone, use `verify_file`.

    Args:
        machine: An own AIR, its file, or a batch's `machine.json.gz`.
        config: In place of `machine`, the `openvm.toml` of an OpenVM program with extensions.
        key: The `verifying.key` of a batch that you made.
        program_key: The program that you expect, as `0x` and 64 hexadecimal digits.
        baseline: Your own `baseline.json`, for the `stark.proof` of a program with extensions.
        preprocessed: Each chip's preprocessed columns, in memory or in a file.
    """
    if machine is not None and config is not None:
        raise BadInputError("machine and config each name a machine. Give one.")

    def trust() -> Java:
        trusted = _jvm.type_of("org.shardspark.Trust").zkVms()
        if machine is not None:
            trusted = trusted.withMachine(
                machine._build() if isinstance(machine, Machine) else _jvm.resolve_here(machine)
            )
        if config is not None:
            trusted = trusted.withConfig(java_input(config, files))
        if key is not None:
            trusted = trusted.withKey(_jvm.resolve(key))
        if program_key is not None:
            trusted = trusted.withProgramKey(_jvm.name(program_key))
        if baseline is not None:
            trusted = trusted.withBaseline(java_input(baseline, files))
        for chip, rows in (preprocessed or {}).items():
            trusted = trusted.withPreprocessed(_jvm.name(chip), java_table(rows))
        return trusted

    with ExitStack() as files:
        return Proofs(_jvm.call(lambda: _jvm.api().verify(_jvm.resolve(proofs), trust())))
