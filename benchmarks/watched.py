"""Runs a command, and samples the card and the processors meanwhile, alike for every prover."""

import bisect
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

PERIOD_MILLIS = 100
# The driver averages over 200 ms, and then shows that mean for the next 200 ms.
CARD_LAG_SECONDS = 0.2


class Watched:
    """A command that has run. Times are in seconds since the epoch."""

    def __init__(self, command, log, may_fail=False):
        command = [str(word) for word in command]
        if not shutil.which(command[0]):
            sys.exit(f"{command[0]} is not on the PATH. docs/performance.md says what is needed.")
        with log.open("w") as errors, card_samples() as self._card:
            self.start = time.time()
            run = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True)
            with run, cpu_samples(run.pid) as self._cpu:
                self.lines = []
                for line in run.stdout:
                    self.lines.append((time.time(), line))
                    # A benchmark that is cut short still leaves what it has measured.
                    print(line, end="", file=errors, flush=True)
                # Until it is reaped, a process that has ended still shows its whole time.
                os.waitid(os.P_PID, run.pid, os.WEXITED | os.WNOWAIT)
                self.end = time.time()
        self.failure = None
        if run.returncode:
            last_words = "\n".join(log.read_text(errors="replace").splitlines()[-5:])
            self.failure = f"{last_words}\n{Path(command[0]).name} failed. Its log is {log}."
            if not may_fail:
                sys.exit(self.failure)

    @property
    def output(self):
        return "".join(line for _, line in self.lines)

    def figures(self, start, end):
        return {
            "seconds": end - start,
            "cpuSeconds": self._cpu_until(end) - self._cpu_until(start),
            "busyShare": self.busy_share(start, end),
        }

    def busy_samples(self, start: float, end: float) -> list[tuple[float, float]]:
        """Their times count from `start`."""
        return [(at - start, share) for at, share in self._card if start <= at <= end]

    def busy_share(self, start, end):
        """The part of the time in which a kernel ran, or None without a sample of it."""
        shares = [share for _, share in self.busy_samples(start, end)]
        return statistics.fmean(shares) if shares else None

    def _cpu_until(self, instant):
        samples = [(self.start, 0.0), *self._cpu]
        after = min(max(bisect.bisect(samples, (instant,)), 1), len(samples) - 1)
        (early, low), (late, high) = samples[after - 1], samples[after]
        return low + (high - low) * min((instant - early) / (late - early), 1)


@contextmanager
def card_samples():
    """Gives a list that holds (time, busy share) afterwards, for the first visible card."""
    samples = []
    if not shutil.which("nvidia-smi"):
        yield samples
        return
    card = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")[0] or "0"
    query = ["--query-gpu=timestamp,utilization.gpu", "--format=csv,noheader,nounits"]
    with tempfile.TemporaryFile("w+") as lines:
        command = ["nvidia-smi", f"--id={card}", *query, f"--loop-ms={PERIOD_MILLIS}"]
        with subprocess.Popen(command, stdout=lines) as sampler:
            try:
                yield samples
            finally:
                sampler.terminate()
        lines.seek(0)
        for line in lines:
            stamp, _, percent = line.partition(", ")
            if line.endswith("\n") and percent.strip().isdigit():
                instant = datetime.strptime(stamp, "%Y/%m/%d %H:%M:%S.%f").timestamp()
                samples.append((instant - CARD_LAG_SECONDS, int(percent) / 100))


@contextmanager
def cpu_samples(root):
    """Gives a list that fills with (time, CPU seconds so far) of a process and all below it."""
    samples = []
    ended = threading.Event()

    def sample():
        # A child that outlives its parent leaves the tree, but the time that it took still counts.
        earlier = samples[-1][1] if samples else 0.0
        samples.append((time.time(), max(earlier, cpu_seconds(root))))

    def keep_sampling():
        while not ended.wait(PERIOD_MILLIS / 1e3):
            sample()

    sampler = threading.Thread(target=keep_sampling)
    sampler.start()
    try:
        yield samples
    finally:
        ended.set()
        sampler.join()
        sample()


def cpu_seconds(root):
    ticks, children = defaultdict(int), defaultdict(list)
    for pid in filter(str.isdigit, (entry.name for entry in Path("/proc").iterdir())):
        try:
            fields = Path("/proc", pid, "stat").read_bytes().rpartition(b")")[2].split()
        except (FileNotFoundError, ProcessLookupError):
            continue
        # In proc(5), these are ppid, and then utime, stime, cutime and cstime.
        children[int(fields[1])].append(int(pid))
        ticks[int(pid)] = sum(map(int, fields[11:15]))

    def below(pid):
        return ticks[pid] + sum(map(below, children[pid]))

    return below(root) / os.sysconf("SC_CLK_TCK")
