"""Executing and proving programs."""

import os
from collections.abc import Iterable
from contextlib import ExitStack

from shardspark import _jvm
from shardspark._batch import Batch
from shardspark._errors import BadInputError
from shardspark._execution import Execution, execution_of
from shardspark._inputs import Input, Program
from shardspark._jvm import Java, Location
from shardspark._mode import Circuits, Mode, java_mode
from shardspark._proofs import Proofs
from shardspark._session import session, start_jvm


def execute(
    elf: Input,
    stdin: Iterable[Input] = (),
    *,
    config: Input | None = None,
    stdin_format: str | None = None,
    input: Input | None = None,
    proofs: Iterable[Input] = (),
    max_cycles: int | None = None,
) -> Execution:
    """Runs a program on this computer, with no proof. It starts no Spark session and uses no GPU.

    The program and each input is bytes, or the location of a file. A guest's fault raises a
    `GuestError`, whose message ends with the last lines that the guest printed.

    Args:
        elf: The program. One of 64 bits is for SP1, and one of 32 bits for OpenVM, as is a
            `.vmexe`.
        stdin: Its input buffers, in the order in which it reads them.
        config: An OpenVM program's `openvm.toml`, if it uses extensions.
        stdin_format: "sp1" if the one input is a serialized `SP1Stdin`, or "bytes" for buffers that
            only look like one.
        input: In place of `stdin`, what `cargo openvm` takes: `"0x…"`, or its JSON file.
        proofs: The compressed proofs that an SP1 program verifies, in its order.
        max_cycles: A program that runs for longer has a fault.
    """
    program = Program(elf, config, stdin, stdin_format, input, proofs, max_cycles)

    def start() -> Java:
        if _jvm.has_session():
            return _jvm.api().startExecuting(program.java(files))
        properties = _jvm.type_of("org.apache.spark.SparkConf")()
        return program.java(files).startExecuting(properties)

    start_jvm()
    with ExitStack() as files:
        return execution_of(_jvm.follow("Executing", start, "cycle"))


def prove(
    elf: Input | Batch,
    out: Location,
    *,
    stdin: Iterable[Input] = (),
    mode: Mode = "core",
    circuits: Circuits = None,
    config: Input | None = None,
    stdin_format: str | None = None,
    input: Input | None = None,
    proofs: Iterable[Input] = (),
    max_cycles: int | None = None,
) -> Proofs:
    """Runs a program on an executor, and proves and verifies its shards as they are cut.

    The program, its inputs and its faults are as in `execute`.

    Args:
        elf: The program. It may also be a batch or its location, which takes no input.
        out: A new or empty folder, or that of an earlier run on the same input, which is resumed.
        mode: "core" proves each shard. The others add one proof of an SP1 program's whole run.
        circuits: For "groth16" and "plonk", the executors' folder of SP1's circuit files.
    """
    if isinstance(elf, str | os.PathLike) and _is_batch(elf):
        elf = Batch(elf)
    if isinstance(elf, Batch):
        if stdin or proofs or (config, stdin_format, input, max_cycles) != (None,) * 4:
            raise BadInputError(
                f"{elf.location} is a batch, which has run already. Leave out the program's"
                " options, or name its ELF file."
            )
        return elf.prove(out, mode=mode, circuits=circuits)
    program = Program(elf, config, stdin, stdin_format, input, proofs, max_cycles)

    def start() -> Java:
        goal = java_mode(mode, circuits)
        return _jvm.api().startProving(program.java(files), _jvm.resolve(out), goal)

    session()
    with ExitStack() as files:
        return Proofs(_jvm.follow("Proving", start))


def _is_batch(location: Location) -> bool:
    return bool(_jvm.call(lambda: _jvm.api().isBatch(_jvm.resolve(location))))
