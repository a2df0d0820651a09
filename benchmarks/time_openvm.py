"""Times OpenVM's benchmark guests from the ELF to a verified STARK proof, by us and by its SDK.

It prints a line of JSON for each case. docs/performance.md describes their members.
"""

import argparse
import json
import statistics
import struct
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from figures import SHARDSPARK, Json, report, request_figures, shards_of
from watched import Watched

LONG_FIBONACCI = "long_fibonacci"
# A step takes 15 instructions, so these take over 10^8.
LONG_FIBONACCI_STEPS = 7_000_000
PROOF = "stark.proof"
# As in OpenVM's own benchmarks: jemalloc takes huge pages, and keeps them.
PEER_ALLOCATOR = (
    "_RJEM_MALLOC_CONF=retain:true,background_thread:true,metadata_thp:always,thp:always,"
    "dirty_decay_ms:-1,muzzy_decay_ms:-1,abort_conf:true"
)


@dataclass
class Guest:
    name: str
    files: dict[str, str]
    """By the name of their option, which both provers share."""
    proofs: Path | None = None
    our_seconds: list[float] = field(default_factory=list)
    peer_seconds: list[float] = field(default_factory=list)
    peer_output: str | None = None
    peer_failed: bool = False
    accepted: bool = False

    @property
    def options(self) -> list[str]:
        return [f"--{option}={file}" for option, file in self.files.items()]


class Comparison:
    def __init__(self, options: argparse.Namespace):
        self.options = options
        self.work = Path(tempfile.mkdtemp(prefix="openvm-", dir=options.work)).resolve()
        self.failures = 0

    def guests(self) -> list[Guest]:
        """Those of one configuration come together, so that a prover makes its keys once."""
        root = self.options.guests
        names = self.options.only or sorted(elf.parent.name for elf in root.glob("*/elf"))
        if not names:
            sys.exit(f"{root} has no guests. Name the folder benchmarks/guest of OpenVM 2.0.")
        return sorted(map(self.guest, names), key=lambda g: Path(g.files["config"]).read_text())

    def guest(self, name: str) -> Guest:
        folder = self.options.guests / ("fibonacci" if name == LONG_FIBONACCI else name)
        elf = next(folder.glob("elf/*.elf"), None)
        if elf is None:
            sys.exit(f"There is no guest '{name}': {folder}/elf has no ELF file.")
        files = {"elf": elf, "config": folder / "openvm.toml"}
        if name == LONG_FIBONACCI:
            files["input"] = self.work / f"{name}.json"
            steps = struct.pack("<Q", LONG_FIBONACCI_STEPS)
            files["input"].write_text(json.dumps({"input": [f"0x01{steps.hex()}"]}))
        elif self.options.inputs and (given := self.options.inputs / f"{name}.json").exists():
            files["input"] = given
        return Guest(name, {option: str(file.resolve()) for option, file in files.items()})

    def ours(self, guests: list[Guest]) -> None:
        """One application proves them all, and another takes over after a guest that fails."""
        requests = self.options.requests
        while guests:
            folder = self.work / f"from-{guests[0].name}"
            command = [SHARDSPARK, "bench", "program", *guests[0].options]
            for guest in guests[1:]:
                file = self.work / f"{guest.name}.options"
                file.write_text("\n".join(guest.options))
                command += ["--then", file]
            command += ["--mode=compressed", "--requests", requests, "--out", folder]
            run = Watched([*command, *self.options.rest], folder.with_suffix(".log"), may_fail=True)
            for index, (_, line) in enumerate(run.lines):
                self.note_ours(guests[index // requests], run, line, folder / str(index))
            finished = len(run.lines) // requests
            if run.failure:
                self.fail(guests[min(finished, len(guests) - 1)], run.failure)
            guests = guests[finished + 1 :]

    def note_ours(self, guest: Guest, run: Watched, line: str, proofs: Path) -> None:
        """OpenVM judges the first proof, so every later one must have the same bytes."""
        guest.proofs = guest.proofs or proofs
        if (proofs / PROOF).read_bytes() != (guest.proofs / PROOF).read_bytes():
            self.fail(guest, f"The proof in {proofs} is not the one in {guest.proofs}.")
        figures = request_figures(run, json.loads(line), proofs, proofs / PROOF)
        shards = shards_of(proofs)
        medians = {
            step: round(statistics.median(shard["millis"].get(step, 0) for shard in shards))
            for step in shards[0]["millis"]
        }
        case = "warm" if guest.our_seconds else "first"
        report(case, guest=guest.name, **figures, segments=len(shards), medianMs=medians)
        guest.our_seconds.append(figures["seconds"])

    def peer(self, guests: list[Guest]) -> None:
        """The SDK can panic, so here too a new process takes over after the guest at fault."""
        while guests := [guest for guest in guests if self.awaits_peer(guest)]:
            tasks = self.work / f"peer-from-{guests[0].name}.json"
            tasks.write_text(json.dumps([self.task_for(guest) for guest in guests]))
            command = ["env", PEER_ALLOCATOR, "shardspark-openvm-pipeline", "--tasks", tasks]
            run = Watched(command, tasks.with_suffix(".log"), may_fail=True)
            for reported, line in run.lines:
                if line.startswith("{"):
                    said = json.loads(line)
                    self.note_peer(guests[said["task"]], run, reported, said)
            if unfinished := next(filter(self.awaits_peer, guests), None):
                unfinished.peer_failed = True
                self.fail(unfinished, run.failure or "OpenVM's SDK has left it unfinished.")

    def awaits_peer(self, guest: Guest) -> bool:
        unjudged = guest.proofs is not None and not guest.accepted
        unproved = len(guest.peer_seconds) < self.options.peer_runs
        return (unjudged or unproved) and not guest.peer_failed

    def task_for(self, guest: Guest) -> Json:
        judged = {"judge": str(guest.proofs)} if guest.proofs else {}
        return {**guest.files, "runs": self.options.peer_runs, **judged}

    def note_peer(self, guest: Guest, run: Watched, reported: float, said: Json) -> None:
        if "failure" in said:
            guest.peer_failed = True
            self.fail(guest, said["failure"])
        elif "accepted" in said:
            guest.accepted = True
            report("accepted", guest=guest.name, output=said["output"])
            if guest.peer_output not in (None, said["output"]):
                self.fail(guest, f"The output of OpenVM's own proof is {guest.peer_output}.")
        else:
            seconds = said["proveSeconds"] + said["verifySeconds"]
            shown = ("proveSeconds", "verifySeconds", "instructions", "segments")
            report(
                "openvm-warm" if guest.peer_seconds else "openvm-first",
                guest=guest.name,
                **run.figures(reported - seconds, reported),
                **{name: said[name] for name in shown},
            )
            guest.peer_seconds.append(seconds)
            guest.peer_output = said["output"]

    def fail(self, guest: Guest, cause: str) -> None:
        self.failures += 1
        report("failed", guest=guest.name, cause=cause)


def report_ratio(guest: Guest) -> None:
    if guest.accepted and guest.our_seconds[1:] and guest.peer_seconds[1:]:
        ours = statistics.median(guest.our_seconds[1:])
        peer = statistics.median(guest.peer_seconds[1:])
        report("openvm-over-ours", guest=guest.name, ours=ours, openvm=peer, warm=peer / ours)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="where proofs and logs go")
    parser.add_argument("--guests", type=Path, required=True, help="OpenVM's benchmarks/guest")
    parser.add_argument("--inputs", type=Path, help="has NAME.json for each guest with an input")
    parser.add_argument("--only", action="append", metavar="NAME", help="a guest, instead of all")
    parser.add_argument("--requests", type=int, default=5, help="our proofs of each guest")
    parser.add_argument("--peer-runs", type=int, default=3, help="OpenVM's proofs of each guest")
    parser.add_argument(
        "--peer", choices=["yes", "no"], default="yes", help="no also saves judging"
    )
    parser.add_argument("rest", nargs="*", help="after --, further options of prove")
    options = parser.parse_args()
    if min(options.requests, options.peer_runs) < 0:
        parser.error("--requests and --peer-runs cannot be negative")
    return options


def main() -> None:
    options = parse_options()
    comparison = Comparison(options)
    guests = comparison.guests()
    if options.requests:
        comparison.ours(guests)
    if options.peer == "yes":
        comparison.peer(guests)
    for guest in guests:
        report_ratio(guest)
    report(
        "summary",
        guests=len(guests),
        proved=sum(guest.proofs is not None for guest in guests),
        accepted=sum(guest.accepted for guest in guests),
        failures=comparison.failures,
    )
    sys.exit(1 if comparison.failures else 0)


if __name__ == "__main__":
    main()
