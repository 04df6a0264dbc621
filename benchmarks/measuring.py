"""Timing commands against each other in one run."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import psutil

COMMAND = [sys.executable, "-m", "verify_claims"]


def seconds(command: list[str], cwd: Path) -> float:
    """The wall time of a command that must not fail outright. Status 1 is a refutation."""
    # With bytecode unwritten, every start would pay to compile the host.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    started = time.perf_counter()
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    elapsed = time.perf_counter() - started
    if done.returncode not in (0, 1) or "Traceback (most recent call last)" in done.stderr:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return elapsed


def cpu_seconds() -> float:
    """The CPU time of this process and of all that it has started, running or ended."""
    return time.process_time() + sum(sum(one.cpu_times()[:4]) for one in psutil.Process().children(True))


def medians(commands: list[list[str]], cwd: Path, repeats: int) -> list[float]:
    """Each command's median time, over interleaved repeats that follow one run to warm up."""
    rounds = [[seconds(command, cwd) for command in commands] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
