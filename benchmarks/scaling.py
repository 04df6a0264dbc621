"""How time and the host's memory grow: 500 against 5,000 claims, and 100 against 1,000 nodes.

    python benchmarks/scaling.py [FRACTION]

The target is the example's toy framework, so the cost is the harness's own. FRACTION, such as 0.1, shrinks
every size. Ten times the work should take at most ten times as long, with the host under 200 MB.
"""

import json
import shutil
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from measuring import seconds

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "adapter"
# The command, and then what the host alone used, without its workers.
HOST = """
import atexit, json, resource
from verify_claims._cli.main import main

def note():
    used = resource.getrusage(resource.RUSAGE_SELF)
    with open("used.json", "w") as file:
        json.dump([used.ru_utime + used.ru_stime, used.ru_maxrss], file)

atexit.register(note)
main()
"""
RSS_PER_MB = 1 << (20 if sys.platform == "darwin" else 10)


def names(count: int) -> list[dict[str, object]]:
    """One in ten is refuted, so the issue list and its files grow too."""
    return [
        {"id": f"c{n}", "target": "a", "import": f"tinyflow:{'Flow' if n % 10 else f'Gone{n}'}"}
        for n in range(count)
    ]


def chain(count: int, *, appends: bool = False) -> list[dict[str, object]]:
    nodes = [f"n{n}" for n in range(count)]
    workflow = {
        "state": {"x": {"reducer": "append" if appends else None}},
        "nodes": {name: {"set": {"x": [name]}} for name in nodes},
        "edges": [" -> ".join(["START", *nodes, "END"])],
        "limit": count + 1,
    }
    return [{"id": "chain", "equivalent": {"workflow": workflow}}]


SERIES = [
    ("claims", 500, names),
    ("nodes", 100, chain),
    # Each node is given all that came before it, so the trace itself grows with the square.
    ("nodes that append to one list", 100, lambda count: chain(count, appends=True)),
]


def measure(folder: Path, claims: list[dict[str, object]]) -> tuple[float, float, float]:
    """Wall seconds, the host's CPU seconds, and its peak megabytes."""
    target = {"python": "env", "adapter": str(EXAMPLE / "tinyflow_adapter")}
    (folder / "c.json").write_text(json.dumps({"targets": {"a": target, "b": target}, "claims": claims}))
    wall = seconds([sys.executable, "-c", HOST, "check", "c.json", "--timeout=600"], folder)
    cpu, peak = json.loads((folder / "used.json").read_text())
    return wall, cpu, peak / RSS_PER_MB


def main(fraction: float) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        venv.create(folder / "env", symlinks=True)
        site = sysconfig.get_path("purelib", vars={"base": str(folder / "env")})
        shutil.copy(EXAMPLE / "tinyflow" / "tinyflow.py", site)
        measure(folder, chain(1))  # to warm up
        for noun, size, claims in SERIES:
            sizes = [round(size * fraction), round(size * fraction) * 10]
            small, large = both = [measure(folder, claims(count)) for count in sizes]
            for count, (wall, cpu, peak) in zip(sizes, both, strict=True):
                print(f"{count:>6,} {noun}: {wall:.2f} s; host {cpu:.2f} s of CPU, {peak:.0f} MB")
            print(f"       ratio: time {large[0] / small[0]:.1f}, host's CPU {large[1] / small[1]:.1f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 1)
