"""Puts `serve` under a mixed load, kills its driver twice, and checks how each request ends."""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from watched import card_samples

SHARDSPARK = str(Path(__file__).resolve().parent.parent / "submit" / "shardspark")
CLIENTS = 8
# A client hears of an end only at its next poll. With one request each, no work would ever wait.
IN_FLIGHT = 4
# Both come early, so that the last driver lives long enough to show a leak.
KILLS_AT = (0.1, 0.2)
PROOFS_OF_A_VERIFIER = 16
VERSION = b"v6.1.0"


@dataclass(frozen=True)
class Request:
    mode: str
    elf: Path
    stdin: Path
    faults: bool = False


@dataclass(frozen=True)
class Ended:
    request: Request
    outcome: str
    start: float
    end: float
    proof: Path


class Driver:
    """The service. It comes back on the same ports, with the same state."""

    def __init__(self, work: Path, options: list[str]) -> None:
        with socket.socket() as first, socket.socket() as second:
            first.bind(("127.0.0.1", 0))
            second.bind(("127.0.0.1", 0))
            ports = [str(each.getsockname()[1]) for each in (first, second)]
        self.url = f"http://127.0.0.1:{ports[0]}"
        self.state = work / "state"
        self.log = work / "driver.log"
        self.gc_log = work / "driver.gc"
        self.command = [SHARDSPARK, "serve", "--state", str(self.state), "--port", ports[0]]
        self.command += ["--http-port", ports[1], "--conf=spark.cleaner.periodicGC.interval=10s"]
        self.command += options
        self.start()

    def start(self) -> None:
        java = f"{os.environ.get('SHARDSPARK_JAVA_OPTIONS', '')} -Xlog:gc:file={self.gc_log}"
        environment = {**os.environ, "SHARDSPARK_JAVA_OPTIONS": java}
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=subprocess.PIPE, stderr=log, env=environment
            )
        if not (self.process.stdout and self.process.stdout.readline()):
            sys.exit(f"The service has not started:\n{self.log.read_text()[-2000:]}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def resident_mib(self) -> int:
        """Without mapped files, such as recursion programs, which the system may take back."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", status))) >> 10

    def live_heap_mib(self) -> list[int]:
        return [int(mib) for mib in re.findall(r"Pause Full.*->(\d+)M", self.gc_log.read_text())]


def plan(arguments: argparse.Namespace, work: Path) -> list[Request]:
    """Mostly small requests with inputs of their own. Every tenth has a guest that fails."""
    fibonacci = arguments.guests / "fibonacci.elf"
    keccak = arguments.guests / "keccak-cleared.elf"

    def request(index: int, mode: str, elf: Path, text: object, faults: bool = False) -> Request:
        stdin = work / f"{index}.input"
        stdin.write_text(f"{text}\n")
        return Request(mode, elf, stdin, faults)

    def choose(index: int) -> Request:
        mode = "core" if arguments.tiny or index % 5 == 2 else "compressed"
        if index % 10 == 1:
            return request(index, mode, fibonacci, f"no number {index}", faults=True)
        if not arguments.tiny:
            if index % 50 == 13 and arguments.elf:
                return Request(mode, arguments.elf, arguments.stdin)
            if index % 25 in (7, 18):
                return request(index, mode, keccak, 250_000)
            if index % 10 in (2, 4):
                return request(index, mode, fibonacci, 3_000_000 + index)
        return request(index, mode, fibonacci, 100 + index)

    requests = [choose(index) for index in range(arguments.requests)]
    random.Random(0).shuffle(requests)
    return requests


def clients(driver: Driver, requests: list[Request], out: Path, *options: str) -> Iterator[Ended]:
    """Gives each request as it ends."""
    listed = out.with_suffix(".tsv")
    listed.write_text("".join(f"{each.mode}\t{each.elf}\t{each.stdin}\n" for each in requests))
    command = [SHARDSPARK, "bench", "serve", driver.url, "--plan", str(listed), "--out", str(out)]
    light = {**os.environ, "SHARDSPARK_JAVA_OPTIONS": "-XX:+UseSerialGC"}
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, env=light) as run:
        try:
            for line in run.stdout or []:
                timed = json.loads(line)
                start, number = timed["startMillis"] / 1e3, timed["line"]
                end, proof = start + timed["seconds"], out / f"{number}.bin"
                yield Ended(requests[number - 1], timed["outcome"], start, end, proof)
        except BaseException:
            run.kill()
            raise
    if run.returncode:
        sys.exit(f"The clients have failed. The service's log is {driver.log}.")


def run_load(driver: Driver, requests: list[Request], work: Path) -> list[Ended]:
    kills = [max(number, round(share * len(requests))) for number, share in enumerate(KILLS_AT, 1)]
    ended: list[Ended] = []
    outages: list[tuple[float, float]] = []
    resident: list[int] = []
    with card_samples() as card:
        crowd = f"--clients={CLIENTS}", f"--in-flight={IN_FLIGHT}"
        for each in clients(driver, requests, work / "load", *crowd):
            ended.append(each)
            if len(ended) in kills:
                killed = time.time()
                driver.kill()
                driver.start()
                outages.append((killed, time.time()))
            elif len(outages) == len(kills):
                resident.append(driver.resident_mib())

    def busy(since: float) -> str:
        # Work waits until the last request has been sent.
        until = max(each.start for each in ended)
        shares = [
            share
            for instant, share in card
            if since <= instant <= until and not any(a <= instant <= b for a, b in outages)
        ]
        return (
            f"{statistics.fmean(shares):.0%} of {len(shares) / 10:.0f} s" if shares else "unknown"
        )

    first = min(each.start for each in ended)
    proofs = [
        each.end for each in ended if each.outcome == "proved" and each.start > outages[-1][1]
    ]
    print(f"{len(ended)} requests have ended in {max(each.end for each in ended) - first:.0f} s.")
    print("Seconds from each kill to the next driver:", [round(b - a, 1) for a, b in outages])
    print("The card's busy share while work waited and a driver was up:", busy(first))
    print(
        "The same once the last driver has proved a request of its own:",
        busy(min(proofs, default=first)),
    )
    print("The last driver's resident MiB, the most in each quarter:", by_quarter(resident))
    print("Its live heap in MiB, every 10 s:", driver.live_heap_mib())
    return ended


def by_quarter(values: list[int]) -> list[int]:
    quarters = [values[len(values) * i // 4 : len(values) * (i + 1) // 4] for i in range(4)]
    return [max(quarter) for quarter in quarters if quarter]


@cache
def expected_output(elf: Path, stdin: bytes) -> bytes:
    if elf.name == "fibonacci.elf":
        return struct.pack("<QQ", int(stdin), fibonacci_pair(int(stdin))[0])
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(stdin)
        command = [SHARDSPARK, "execute", "--json", "--stdin-format=bytes", f"--elf={elf}"]
        report = subprocess.run([*command, f"--stdin={file.name}"], capture_output=True, check=True)
    return bytes.fromhex(json.loads(report.stdout)["output"])


def fibonacci_pair(n: int) -> tuple[int, int]:
    """F(n) and F(n + 1), modulo 2^64."""
    if n == 0:
        return 0, 1
    a, b = fibonacci_pair(n // 2)
    even, odd = a * (2 * b - a) % 2**64, (a * a + b * b) % 2**64
    return (odd, (even + odd) % 2**64) if n % 2 else (even, odd)


def flaw(ended: Ended) -> str | None:
    request = ended.request
    if ended.outcome != ("unexecutable" if request.faults else "proved"):
        return f"{request} has ended as {ended.outcome}."
    if request.faults:
        return None
    proof = ended.proof.read_bytes()
    fields = [expected_output(request.elf, request.stdin.read_bytes()), VERSION]
    tail = b"".join(struct.pack("<Q", len(field)) + field for field in fields)
    if proof[0] != ["core", "compressed"].index(request.mode) or not proof.endswith(tail):
        return f"{ended.proof} has not the mode and the output of {request}."
    return None


def rejection(elf: Path, proofs: list[Path]) -> str | None:
    command = ["shardspark-sp1", "verify", f"--elf={elf}", *map(str, proofs)]
    verdict = subprocess.run(command, capture_output=True, text=True, check=False)
    return verdict.stdout + verdict.stderr if verdict.returncode else None


def check(ended: list[Ended], state: Path) -> None:
    """The clients have verified the core proofs. SP1's own verifier judges the others."""
    flaws = [found for found in map(flaw, ended) if found]
    compressed: dict[Path, list[Path]] = {}
    for each in ended:
        if each.outcome == "proved" and each.request.mode == "compressed":
            compressed.setdefault(each.request.elf, []).append(each.proof)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = [
            pool.submit(rejection, elf, proofs[first : first + PROOFS_OF_A_VERIFIER])
            for elf, proofs in compressed.items()
            for first in range(0, len(proofs), PROOFS_OF_A_VERIFIER)
        ]
    flaws += filter(None, (verdict.result() for verdict in verdicts))
    stored = len(list(state.glob("ended/*/*.json")))
    if stored != len(ended):
        flaws.append(f"The service has had {stored} requests, and its clients {len(ended)}.")
    if flaws:
        sys.exit("\n".join(flaws))
    faults = sum(each.request.faults for each in ended)
    print(f"All {len(ended) - faults} proofs verify. Faults, each reported as such: {faults}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--guests", type=Path, required=True)
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--tiny", action="store_true", help="only small core proofs, for a CPU")
    parser.add_argument("--elf", type=Path, help="a large program, which is also timed alone")
    parser.add_argument("--stdin", type=Path, help="its input")
    parser.add_argument("options", nargs="*", help="for serve, after --")
    arguments = parser.parse_args()
    if arguments.requests <= len(KILLS_AT) or bool(arguments.elf) != bool(arguments.stdin):
        parser.error("give 3 or more requests, and a large program only with its input")
    work = Path(tempfile.mkdtemp(prefix="serve-", dir=arguments.work)).resolve()
    driver = Driver(work, arguments.options)
    try:
        ended = run_load(driver, plan(arguments, work), work)
        if arguments.elf:
            large = Request(
                "core" if arguments.tiny else "compressed", arguments.elf, arguments.stdin
            )
            alone = list(
                clients(
                    driver, [large] * (1 if arguments.tiny else 4), work / "alone", "--clients=1"
                )
            )
            print(
                f"Seconds for {large.elf.name} alone:", [round(e.end - e.start, 2) for e in alone]
            )
            ended += alone
    finally:
        driver.process.terminate()
        driver.process.wait()
    check(ended, driver.state)


if __name__ == "__main__":
    main()
