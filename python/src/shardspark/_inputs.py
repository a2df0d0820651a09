"""A program and its input, on their way to Java."""

import operator
import os
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TypeAlias

from shardspark import _jvm
from shardspark._jvm import Java, Location

Input: TypeAlias = bytes | bytearray | memoryview | Location

# Py4J sends bytes as text, which takes long. But a process may have only so many files open.
_MOST_BYTES_AS_TEXT = 1 << 18


@dataclass(frozen=True)
class Program:
    elf: Input
    config: Input | None
    stdin: Iterable[Input]
    stdin_format: str | None
    input: Input | None
    proofs: Iterable[Input]
    max_cycles: int | None

    def java(self, files: ExitStack) -> Java:
        """It can be read until `files` is closed."""
        program = _jvm.type_of("org.shardspark.Program").of(java_input(self.elf, files))
        if self.config is not None:
            program = program.withConfig(java_input(self.config, files))
        program = program.withStdin(_java_inputs(self.stdin, "stdin", files))
        program = program.withProofs(_java_inputs(self.proofs, "proofs", files))
        if self.stdin_format is not None:
            program = program.withStdinFormat(_jvm.name(self.stdin_format))
        if self.input is not None:
            digits = isinstance(self.input, str) and self.input.lower().startswith("0x")
            text = str(self.input).encode() if digits else self.input
            program = program.withInput(java_input(text, files))
        if self.max_cycles is not None:
            # No run reaches the largest long, and Py4J would find no method for more.
            program = program.withMaxCycles(max(0, min(operator.index(self.max_cycles), 2**63 - 1)))
        return program


def _java_inputs(inputs: Iterable[Input], name: str, files: ExitStack) -> list[Java]:
    if isinstance(inputs, bytes | bytearray | memoryview | str | os.PathLike | set | dict):
        raise TypeError(f"{name} is a list, in the program's order. For one, write {name}=[...].")
    return [java_input(each, files) for each in inputs]


def java_input(source: Input, files: ExitStack) -> Java:
    inputs = _jvm.type_of("org.shardspark.Input")
    if isinstance(source, str | os.PathLike):
        return inputs.at(_jvm.resolve(source))
    if not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(
            f"An input is bytes or a file's location, and this is a {type(source).__name__}."
            " Encode it as the program reads it, such as with struct.pack."
        )
    view = memoryview(source)
    if view.nbytes <= _MOST_BYTES_AS_TEXT:
        return inputs.of(view.tobytes())
    # The file has no name, so nothing is left of it even if this process is killed.
    file = files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 - The stack closes it.
    file.write(view if view.c_contiguous else view.tobytes())
    file.flush()
    return inputs.atTemporary(f"file:/proc/{os.getpid()}/fd/{file.fileno()}")
