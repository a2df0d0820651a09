"""Proofs of a whole run, in one file."""

from contextlib import ExitStack
from dataclasses import dataclass, field

from shardspark import _jvm
from shardspark._inputs import Input, java_input
from shardspark._jvm import Location


@dataclass(frozen=True)
class ProofFile:
    """What a verified compressed or wrap proof says, from `verify_file`.

    Attributes:
        mode: "compressed" or "wrap".
        program_key: The program that ran to its end with exit code 0, as its zkVM names it.
        output: What it committed to. A wrap proof has only the digest, and None here.
        output_digest: The output's SHA-256 or BLAKE3, as an SP1 program has chosen, in hexadecimal.
            For OpenVM it is the SHA-256.
        statement: What was proved, as the command `verify` prints it.
    """

    mode: str
    program_key: str
    output: bytes | None
    output_digest: str
    security_bits: int
    statement: str = field(repr=False)


def verify_file(
    file: Location | bytes, program_key: str | None = None, *, baseline: Input | None = None
) -> ProofFile:
    """Verifies a compressed proof of SP1's or OpenVM's, whichever prover made it, or a wrap proof.

    It needs Java, but starts no Spark session and uses no GPU.

    Args:
        file: The location of a `proof.bin`, a `wrap.bin` or a `stark.proof`, or its bytes.
        program_key: The program that you expect, as `0x` and 64 hexadecimal digits.
        baseline: Your own `baseline.json` for a `stark.proof`, which names the program and its
            machine. A program with OpenVM's extensions needs it.
    """

    def verify() -> ProofFile:
        trust = _jvm.type_of("org.shardspark.Trust").zkVms()
        if program_key is not None:
            trust = trust.withProgramKey(_jvm.name(program_key))
        if baseline is not None:
            trust = trust.withBaseline(java_input(baseline, files))
        proof = file if isinstance(file, bytes | bytearray) else _jvm.resolve(file)
        java = _jvm.type_of("org.shardspark.ProofFile").verify(proof, trust, _jvm.hadoop())
        output = java.output().orElse(None)
        return ProofFile(
            mode=java.mode(),
            program_key=java.programKey(),
            output=None if output is None else bytes(output),
            output_digest=java.outputDigest(),
            security_bits=java.securityBits(),
            statement=java.statement(),
        )

    with ExitStack() as files:
        return _jvm.call_without_spark(verify)
