"""Proofs of a whole run, in one file."""

from dataclasses import dataclass, field

from shardspark import _jvm
from shardspark._jvm import Location


@dataclass(frozen=True)
class ProofFile:
    """What a verified compressed or wrap proof says, from `verify_file`.

    Attributes:
        mode: "compressed" or "wrap".
        program_key: The program that ran to its end with exit code 0, as SP1's `vk.bytes32()`.
        output: What it committed to. A wrap proof has only the digest, and None here.
        output_digest: The output's SHA-256 or BLAKE3, as the program has chosen, in hexadecimal.
        statement: What was proved, as the command `verify` prints it.
    """

    mode: str
    program_key: str
    output: bytes | None
    output_digest: str
    security_bits: int
    statement: str = field(repr=False)


def verify_file(file: Location | bytes, program_key: str) -> ProofFile:
    """Verifies a compressed proof of SP1's, whichever prover made it, or a wrap proof.

    It needs Java, but starts no Spark session and uses no GPU.

    Args:
        file: The location of a `proof.bin` or a `wrap.bin`, or its bytes.
        program_key: The program that you expect, as `0x` and 64 hexadecimal digits.
    """

    def verify() -> ProofFile:
        api, key = _jvm.type_of("org.shardspark.ProofFile"), _jvm.name(program_key)
        if isinstance(file, bytes | bytearray):
            java = api.verify(file, key)
        else:
            java = api.verify(_jvm.resolve(file), key, _jvm.hadoop())
        output = java.output().orElse(None)
        return ProofFile(
            mode=java.mode(),
            program_key=java.programKey(),
            output=None if output is None else bytes(output),
            output_digest=java.outputDigest(),
            security_bits=java.securityBits(),
            statement=java.statement(),
        )

    return _jvm.call_without_spark(verify)
