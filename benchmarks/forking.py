"""What a warm run costs, and what forking saves: python benchmarks/forking.py"""

import json
import sys
import tempfile
from pathlib import Path

from measuring import COMMAND, medians, seconds

LANGGRAPH = {"install": "langgraph==1.3.6", "as-of": "2026-12-24"}
NAMES = ["langgraph.graph:StateGraph", "langgraph.types:Send", "langgraph.types:Command"]


def warm_run(folder: Path) -> None:
    # The development environment has the same LangGraph, with its bytecode compiled.
    commands = [[*COMMAND, "check", "locus-parity"], [sys.executable, "-c", "import langgraph.graph"]]
    ours, bare = medians(commands, folder, repeats=9)
    print(f"check locus-parity {ours:.2f} s, import langgraph.graph {bare:.2f} s: {ours / bare:.2f}x")


def sandbox_cost(folder: Path) -> None:
    command = [*COMMAND, "check", "locus-parity"]
    inside, outside = medians([command, [*command, "--no-sandbox"]], folder, repeats=15)
    print(f"check locus-parity {inside:.2f} s, with --no-sandbox {outside:.2f} s: {inside / outside:.2f}x")


def against_spawn(label: str, pack: str, folder: Path) -> None:
    (forked,) = medians([[*COMMAND, "check", pack, "--out=fork"]], folder, repeats=3)
    spawned = seconds([*COMMAND, "check", pack, "--out=spawn", "--isolation=spawn"], folder)
    same = verdicts(folder / "fork") == verdicts(folder / "spawn")
    print(
        f"{label}: fork {forked:.1f} s, spawn {spawned:.1f} s: {spawned / forked:.1f}x; same verdicts: {same}"
    )


def verdicts(out: Path) -> list[object]:
    results = json.loads((out / "results.json").read_text())["results"]
    return [
        (row["claim"], row["target"], row["status"], [f["id"] for f in row["findings"]]) for row in results
    ]


def api_claims(folder: Path) -> str:
    claims = [
        {
            "id": f"c{n}",
            **({"import": NAMES[n % 3]} if n % 2 else {"shape": {"of": NAMES[n % 3], "lacks": "x"}}),
        }
        for n in range(500)
    ]
    (folder / "api.json").write_text(json.dumps({"targets": {"langgraph": LANGGRAPH}, "claims": claims}))
    return "api.json"


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = {
            "warm": lambda: warm_run(folder),
            "sandbox": lambda: sandbox_cost(folder),
            "api": lambda: against_spawn("500 import and shape claims", api_claims(folder), folder),
            "behaviours": lambda: against_spawn("the behaviours pack", "behaviours", folder),
        }
        for part in sys.argv[1:] or parts:
            parts[part]()


if __name__ == "__main__":
    main()
