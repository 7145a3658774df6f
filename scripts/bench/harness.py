"""Timing whole commands side by side."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[2]
THREADREADY = str(Path(sys.executable).with_name("threadready"))
# Peers are installed here by `make bench`, apart from the product's own libraries.
PEERS = Path(os.environ.get("PEERS", CHECKOUT / ".tools" / "peers"))


class Timing(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def measure(
    command: Sequence[str | Path],
    cwd: Path = CHECKOUT,
    runs: int = 5,
    statuses: tuple[int, ...] = (0,),
    before: Callable[[], object] = lambda: None,
) -> Timing:
    """The median wall time and the peak memory. A run that ends with another status stops the benchmark."""
    seconds, kilobytes = [], 0
    for _ in range(runs):
        before()
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds.append(time.perf_counter() - start)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            sys.exit(f"{' '.join(map(str, command))} ended with status {process.returncode} in {cwd}")
        kilobytes = max(kilobytes, usage.ru_maxrss // (1024 if sys.platform == "darwin" else 1))
    return Timing(statistics.median(seconds), kilobytes / 1024)


def compare(work: str, ours: Timing, peer: str, theirs: Timing, at_most: float) -> None:
    """Print one row. The target is met where our time is at most that share of the peer's."""
    share = ours.seconds / theirs.seconds
    verdict = "met" if share <= at_most else "MISSED"
    print(f"{work}: {ours}; {peer}: {theirs}; {share:.2f} of its time, target {at_most:g}: {verdict}", flush=True)


def within(work: str, ours: Timing, seconds: float) -> None:
    print(f"{work}: {ours}; target {seconds:g} s: {'met' if ours.seconds <= seconds else 'MISSED'}", flush=True)
