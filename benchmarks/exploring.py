"""How fast `explore` runs against spawning, and whether its memory grows: python benchmarks/exploring.py"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import COMMAND

EXPLORE = [*COMMAND, "explore", "--seed=1", "--as-of=2026-12-24", "--exit-zero"]
PAIR = ["--target=langgraph==1.3.6", "--target=locus-sdk==3.0.1"]


def explore(folder: Path, *options: str) -> tuple[int, float]:
    """The cases that ran, and the largest peak memory in MB of the host or a worker."""
    with subprocess.Popen(
        [*EXPLORE, *PAIR, *options], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return int(re.search(r"(\d+) cases with seed", output)[1]), usage.ru_maxrss / 1024


def timed(folder: Path, *options: str) -> float:
    """Cases a second, with start-up, shrinking and reports."""
    started = os.times().elapsed
    cases, _ = explore(folder, *options)
    return cases / (os.times().elapsed - started)


def speed(folder: Path) -> None:
    forked, spawned = timed(folder, "--cases=20"), timed(folder, "--cases=20", "--isolation=spawn")
    print(f"the same 20 cases: fork {forked:.2f} a second, spawn {spawned:.2f}: {forked / spawned:.1f}x")


def memory(folder: Path) -> None:
    (_, few), (_, many) = explore(folder, "--cases=300"), explore(folder, "--cases=3000")
    print(f"peak memory: {few:.0f} MB over 300 cases, {many:.0f} MB over 3000: {many / few:.2f}x")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        explore(folder, "--cases=1")
        for part in sys.argv[1:] or ("speed", "memory"):
            {"speed": speed, "memory": memory}[part](folder)


if __name__ == "__main__":
    main()
