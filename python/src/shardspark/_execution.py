"""What a program did."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from shardspark import _html, _jvm
from shardspark._jvm import Java

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Execution:
    """A run of a program to its end with no proof, from `execute`.

    Attributes:
        system: "sp1" or "openvm".
        output: What it committed to. None if it did not commit to what it wrote.
        program_key: SP1's `vk.bytes32()`, or OpenVM's commitment to the executable.
        shard_count: How many shards its proof will have. `shards_by_kind` divides them.
        cells: The size of their traces, which decides how long proving takes.
        seconds: Of the run alone, without loading the program and deriving its key.
        cycles_by_function: Where the cycles went, with the largest part first. A function's exclude
            those of its calls. In a run of over 16,384 cycles they are sampled.
        calls: How often it made each system call.
        printed: The first MiB of what it printed.
    """

    system: str
    cycles: int
    output: bytes | None
    program_key: str
    shard_count: int
    cells: int
    seconds: float = field(compare=False)
    shards_by_kind: dict[str, int] = field(repr=False)
    cycles_by_function: dict[str, int] = field(repr=False)
    calls: dict[str, int] = field(repr=False)
    printed: str = field(repr=False)

    def plot_cycles(self) -> "Figure":
        """The cycles of the functions that took the most."""
        from shardspark import _plots  # Matplotlib takes a second to load.

        return _plots.cycles(self.cycles_by_function)

    def _repr_html_(self) -> str:
        return _html.render("execution.html", run=self)


def execution_of(java: Java) -> Execution:
    output = java.output().orElse(None)
    return Execution(
        system=java.system(),
        cycles=java.cycles(),
        output=None if output is None else bytes(output),
        program_key=java.programKey(),
        shard_count=java.shardCount(),
        cells=java.cells(),
        seconds=java.time().toNanos() / 1e9,
        shards_by_kind=_jvm.plain(java.shardsByKind()),
        cycles_by_function=_jvm.plain(java.cyclesByFunction()),
        calls=_jvm.plain(java.calls()),
        printed=java.printed(),
    )
