"""Is any of our tracing in a benchmark's timings? `python benchmarks/tracing.py [SIZE] [ROUNDS]`

It times the bundled chain through `verify-claims`, and the same graph written by hand, in one environment.
The two should be within 10% of each other.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import COMMAND, seconds

LIMIT = 0.10
REPEATS = 3
CLAIMS = """\
targets:
  langgraph: {{python: {python}, adapter: langgraph}}
claims:
  - id: chain
    benchmark: {{workflow: bench/chain, size: {size}, repeats: {repeats}}}
"""
BY_HAND = """\
import gc, sys, time
from typing import TypedDict
from langgraph.graph import END, START, StateGraph

class State(TypedDict):
    x: int

def adding(amount):
    return lambda state: {"x": state["x"] + amount}

size = int(sys.argv[1])
builder = StateGraph(State).add_sequence([(f"n{i}", adding(i)) for i in range(1, size + 1)])
builder.add_edge(START, "n1")
builder.add_edge(f"n{size}", END)
graph = builder.compile()
config = {"recursion_limit": size + 10}
graph.invoke({"x": 0}, config)
gc.collect()
started = time.perf_counter()
state = graph.invoke({"x": 1}, config)
print((time.perf_counter() - started) * 1000)
assert state["x"] == 1 + size * (size + 1) // 2
"""


def ours(folder: Path) -> list[float]:
    seconds([*COMMAND, "check", "chain.yaml", "--out", "out"], folder)
    (result,) = json.loads((folder / "out" / "results.json").read_text())["results"]
    return list(result["measured"]["quantities"]["run"]["samples"])


def by_hand(size: int) -> list[float]:
    command = [sys.executable, "-c", BY_HAND, str(size)]
    env = {"PYTHONHASHSEED": "1", "LANGSMITH_TRACING": "false"}
    return [float(subprocess.check_output(command, env=env)) for _ in range(REPEATS)]


def main(size: int = 1000, rounds: int = 5) -> None:
    """LangGraph is this environment's own, which `make test` installs."""
    harness, hand = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        claims = CLAIMS.format(python=json.dumps(sys.executable), size=size, repeats=REPEATS)
        (folder / "chain.yaml").write_text(claims)
        for _ in range(rounds):
            harness += ours(folder)
            hand += by_hand(size)
    for title, times in (("through verify-claims", harness), ("written by hand", hand)):
        print(f"{title:22} {statistics.median(times):8.1f} ms  ({min(times):.1f} to {max(times):.1f})")
    # A busy machine only ever adds time, and tracing would add to the fastest run too.
    ratio = min(harness) / min(hand)
    within = abs(ratio - 1) <= LIMIT
    print(f"{size} nodes, fastest runs: {ratio:.3f}x, {'within' if within else 'NOT within'} {LIMIT:.0%}")
    sys.exit(not within)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
