"""Times an SP1 program from its ELF to a verified proof, by us and by SP1's pipeline.

It prints a line of JSON for each case. docs/performance.md describes their members.
"""

import argparse
import hashlib
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from figures import SHARDSPARK, report, request_figures, shards_of, written
from timeline import Timeline, draw
from watched import Watched

TRACE_STEPS = ("expand", "read")


def digest_of(proofs):
    digest = hashlib.sha256()
    for proof in sorted(proofs.glob("proof.bin")) or sorted(proofs.glob("shard-*.proof")):
        digest.update(proof.read_bytes())
    return digest.hexdigest()


def timeline_of(run: Watched, start: float, seconds: float) -> Timeline:
    return Timeline(seconds, run.busy_samples(start, start + seconds))


class Comparison:
    def __init__(self, options):
        self.options = options
        self.work = Path(tempfile.mkdtemp(prefix="program-", dir=options.work)).resolve()
        self.program = ["--elf", options.elf, "--stdin", options.stdin]
        self.guest = [*self.program, "--stdin-format", "bytes"]
        self.core_shards = []
        self.digest = ""

    def run(self, name, *command):
        return Watched(command, self.work / f"{name}.log")

    def execute(self):
        run = json.loads(self.run("execute", SHARDSPARK, "execute", *self.guest, "--json").output)
        rate = run["cycles"] / run["seconds"] / 1e6 if run["seconds"] else None
        shown = ("cycles", "shards", "cells", "programKey", "calls", "seconds")
        report("execute", **{name: run[name] for name in shown}, millionCyclesPerSecond=rate)

    def cold(self, name):
        """Comes before `warm`, which is held to the proofs that SP1 accepts here."""
        proofs = self.work / name
        run = self.run(name, SHARDSPARK, "prove", *self.proving(proofs))
        self.verify(proofs if self.options.mode == "core" else proofs / "proof.bin")
        self.digest = digest_of(proofs)
        inspection = json.loads(self.run("inspect", SHARDSPARK, "inspect", proofs, "--json").output)
        self.core_shards = [
            shard["shard"]
            for shard in inspection["shards"]
            if any(chip["name"] == "Add" for chip in shard["chips"])
        ]
        report(name, **run.figures(run.start, run.end), **self.figures_of(proofs))
        return run.end - run.start

    def warm(self, cores=None, budget=None):
        """Returns the timeline of the warm request that took the median time."""
        name = f"-on-{cores}-cores" if cores else f"-in-{budget}" if budget else ""
        allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
        folder = self.work / f"warm{name}"
        command = [*self.repeating(folder), *([f"--gpu-memory={budget}"] if budget else [])]
        run = self.run(f"warm{name}", "taskset", "-c", allowed, *command)
        timelines = []
        for index, (_, line) in enumerate(run.lines):
            request, proofs = json.loads(line), folder / str(index)
            timing = request_figures(run, request, proofs, proofs / "compressed.bin")
            report(("warm" if index else "first") + name, **timing, **self.figures_of(proofs))
            timelines.append(timeline_of(run, request["startMillis"] / 1e3, request["seconds"]))
        warm = sorted(timelines[1:], key=lambda timeline: timeline.seconds)
        return warm[len(warm) // 2]

    def wrap(self):
        folder = self.work / "wrap"
        self.run("wrap", *self.repeating(folder, "wrap"))
        proofs = folder / str(self.options.requests - 1)
        self.verify(proofs / "wrap.bin")
        report("wrap", seconds=written(proofs / "wrap.bin") - written(proofs / "compressed.bin"))

    def peer(self):
        """Each proof is reported once it is verified, and the next one begins at once."""
        mode = "core" if self.options.mode == "core" else "wrap"
        verifies = str(self.options.peer == "yes").lower()
        command = ["shardspark-sp1-pipeline", *self.program, "--mode", mode, "--verify", verifies]
        run = self.run("peer", *command, "--runs", 2)
        (reported, first), (_, second) = [
            (time, json.loads(line)) for time, line in run.lines if line.startswith("{")
        ]
        cold, warm = first["startSeconds"] + first["proveSeconds"], second["proveSeconds"]
        report("sp1-cold", **run.figures(run.start, run.start + cold), shards=first["shards"])
        report("sp1-warm", **run.figures(reported, reported + warm), shards=second["shards"])
        if mode == "wrap":
            report("sp1-wrap", seconds=second["wrapSeconds"])
        return cold, timeline_of(run, reported, warm)

    def verify(self, proof):
        self.run("verify", "shardspark-sp1", "verify", "--elf", self.options.elf, proof)

    def repeating(self, out, mode=None):
        bench = [SHARDSPARK, "bench", "program", "--requests", self.options.requests]
        return [*bench, *self.proving(out, mode)]

    def proving(self, out, mode=None):
        cache = f"--conf=spark.shardspark.programCache={self.work / 'programs'}"
        kind = f"--mode={mode or self.options.mode}"
        return [*self.guest, "--out", out, kind, cache, *self.options.rest]

    def figures_of(self, proofs):
        if digest_of(proofs) != self.digest:
            sys.exit(f"The proofs in {proofs} are not those that SP1 has accepted.")
        shards = shards_of(proofs)
        core = [shards[index]["millis"] for index in self.core_shards]
        traces = [sum(millis.get(step, 0) for step in TRACE_STEPS) for millis in core]
        return {
            "shards": len(shards),
            "deviceMiB": max(shard["deviceBytes"] for shard in shards) >> 20,
            "coreTraceSeconds": statistics.median(traces) / 1e3,
            "coreMedianMs": {
                step: round(statistics.median(millis.get(step, 0) for millis in core))
                for step in core[0]
            },
            "proofsSha256": self.digest,
        }


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="where proofs and logs go")
    parser.add_argument("--elf", type=Path, required=True)
    parser.add_argument("--stdin", type=Path, required=True, help="the one input buffer")
    parser.add_argument("--requests", type=int, default=5, help="all but the first are warm")
    parser.add_argument("--cores", type=int, help="time the requests on so many cores too")
    parser.add_argument("--budget", help="time the requests under this --gpu-memory too")
    parser.add_argument("--mode", choices=["core", "compressed"], default="core")
    parser.add_argument("--peer", choices=["yes", "unverified", "no"], default="yes")
    parser.add_argument("rest", nargs="*", help="after --, further options of prove")
    options = parser.parse_args()
    if options.requests < 2:
        parser.error("a warm request needs --requests of 2 or more")
    if options.cores is not None and not 1 <= options.cores <= len(os.sched_getaffinity(0)):
        parser.error(f"--cores is from 1 to {len(os.sched_getaffinity(0))} here")
    return options


def main():
    options = parse_options()
    comparison = Comparison(options)
    comparison.execute()
    if options.mode == "compressed":
        comparison.cold("cold-without-programs")
    cold, warm = comparison.cold("cold"), comparison.warm()
    if options.mode == "compressed":
        comparison.wrap()
    if options.cores:
        report("fewer-cores", timesAsLong=comparison.warm(options.cores).seconds / warm.seconds)
    if options.budget:
        lean = comparison.warm(budget=options.budget)
        report("small-card", timesAsLong=lean.seconds / warm.seconds)
    if options.peer != "no":
        peer_cold, peer_warm = comparison.peer()
        report("sp1-over-ours", cold=peer_cold / cold, warm=peer_warm.seconds / warm.seconds)
        draw({"Shardspark": warm, "SP1's GPU pipeline": peer_warm}, options.work / "timeline.svg")


if __name__ == "__main__":
    main()
