"""What forking saves when each step has a process: python benchmarks/durability.py [GROUP]"""

import sys
import tempfile
from pathlib import Path

from forking import verdicts
from measuring import COMMAND, medians, seconds


def main() -> None:
    group = sys.argv[1] if len(sys.argv) > 1 else "all"
    command = [*COMMAND, "check", "durability", "--target=langgraph==1.3.6", "--as-of=2026-12-24"]
    command += [] if group == "all" else ["-k", group]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (forked,) = medians([[*command, "--out=fork"]], folder, repeats=3)
        spawned = seconds([*command, "--out=spawn", "--isolation=spawn"], folder)
        same = verdicts(folder / "fork") == verdicts(folder / "spawn")
    times = f"fork {forked:.1f} s, spawn {spawned:.1f} s"
    print(f"durability, {group}: {times}: {spawned / forked:.1f}x; same verdicts: {same}")


if __name__ == "__main__":
    main()
