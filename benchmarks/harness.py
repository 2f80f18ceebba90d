"""What the benchmarks share: their arguments, their clocks and their report."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import psutil

ONTOKB = (sys.executable, "-m", "ontokb")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS"), "1")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float | None = None


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="holds corpora/, references/ and gold/")
    return arguments


def call(function: Callable[[], object], repeat: int = 1) -> Cost:
    """The best of some calls in this process."""

    def once() -> Cost:
        wall, cpu = time.perf_counter(), time.process_time()
        function()
        return Cost(time.perf_counter() - wall, time.process_time() - cpu)

    return min(once() for _ in range(repeat))


def command(*words: object, repeat: int = 1, env: dict[str, str] | None = None) -> Cost:
    """The best of some runs of a command, with the peak memory of all its processes together."""

    def once() -> Cost:
        started, before, peak = time.perf_counter(), os.times(), 0
        process = psutil.Popen(
            [str(word) for word in words], env=os.environ | (env or {}), stdout=subprocess.DEVNULL
        )
        while process.poll() is None:
            peak = max(peak, _resident(process))
            # Look less often as the run grows longer, to leave it the processor.
            time.sleep(min(0.1, 0.002 + (time.perf_counter() - started) / 200))
        seconds, after = time.perf_counter() - started, os.times()
        if process.returncode:
            raise SystemExit(f"failed: {' '.join(map(str, words))}")
        return Cost(seconds, sum(after[2:4]) - sum(before[2:4]), peak / 2**20)

    return min(once() for _ in range(repeat))


def _resident(process: psutil.Process) -> int:
    try:
        return sum(p.memory_info().rss for p in (process, *process.children(recursive=True)))
    except psutil.NoSuchProcess:
        return 0


def report(feature: str, ours: Cost, peer_name: str, peer: Cost) -> None:
    """One line: how many times faster than the peer, by the clock and in processor time."""
    memory = f", {ours.megabytes:,.0f} MB" if ours.megabytes else ""
    print(
        f"{feature}: {ours.seconds:.3f} s{memory}; {peer_name}: {peer.seconds:.3f} s; "
        f"{peer.seconds / ours.seconds:.2f}x "
        f"({peer.cpu_seconds / max(ours.cpu_seconds, 1e-9):.2f}x in processor time)",
        flush=True,
    )
