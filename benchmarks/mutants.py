"""How many planted changes the search catches: python benchmarks/mutants.py APP_FOLDER[=GRAPH]...

Each mutant is a copy of the app with one change in a function that the graph runs: a flipped comparison, a
changed constant or a dropped statement. It is compared with the app under the default budget.
"""

import argparse
import ast
import json
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from measuring import COMMAND

FLIPPED = {ast.Lt: ast.LtE, ast.Gt: ast.GtE, ast.Eq: ast.NotEq, ast.In: ast.NotIn, ast.Is: ast.IsNot}
FLIPPED |= {new: old for old, new in FLIPPED.items()}
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Mutant:
    kind: str
    file: str
    node: ast.AST
    text: str

    def apply(self, source: str) -> str:
        lines, node = source.encode().split(b"\n"), self.node
        before, after = (
            lines[node.lineno - 1][: node.col_offset],
            lines[node.end_lineno - 1][node.end_col_offset :],
        )
        lines[node.lineno - 1 : node.end_lineno] = [before + self.text.encode() + after]
        return b"\n".join(lines).decode()

    def __str__(self) -> str:
        return f"{self.file}:{self.node.lineno} {ast.unparse(self.node)[:60]!r} -> {self.text[:60]!r}"


def compare(original: Path, changed: Path, graph: str, *options: str) -> dict:
    """Return the result for the changed copy."""
    out = changed.parent / "report"
    sides = [f"--target=original={original}", f"--target=changed={changed}", f"--out={out}"]
    subprocess.run([*COMMAND, "compare", graph, *sides, *options], cwd=original, capture_output=True)
    return json.loads((out / "results.json").read_text())["results"][-1]


def mutants_of(coverage: dict):
    """Yield each mutant of the functions that hold a node, a route or a tool, whether or not a line ran."""
    places = {(p.get("file"), p.get("line")) for kind in ("nodes", "routes", "tools") for p in coverage[kind]}
    for source in coverage["sources"]:
        functions = [node for node in ast.walk(ast.parse(source["text"])) if isinstance(node, FUNCTIONS)]
        chosen = set()
        for line in (line for file, line in places if file == source["file"]):
            starts = {one: min(n.lineno for n in (one, *one.decorator_list)) for one in functions}
            around = [one for one in functions if starts[one] <= line <= one.end_lineno]
            chosen.update(sorted(around, key=starts.get)[-1:])
        for function in sorted(chosen, key=lambda one: one.lineno):
            body = function.body[bool(ast.get_docstring(function)) :]
            yield from (
                Mutant(kind, source["file"], *change) for one in body for kind, *change in changes(one)
            )


def changes(node: ast.AST):
    if isinstance(node, ast.Compare):
        flipped = ast.Compare(node.left, [FLIPPED[type(node.ops[0])](), *node.ops[1:]], node.comparators)
        yield "comparison", node, f"({ast.unparse(flipped)})"
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float | str):
        value = node.value
        changed = (
            not value if isinstance(value, bool) else f"{value}X" if isinstance(value, str) else value + 1
        )
        yield "constant", node, repr(changed)
    elif isinstance(
        node, ast.Expr | ast.Assign | ast.AugAssign | ast.Return | ast.Raise | ast.Continue | ast.Break
    ):
        yield "statement", node, "pass"
    if not isinstance(node, ast.JoinedStr):  # before Python 3.12, its parts have no position
        for child in ast.iter_child_nodes(node):
            yield from changes(child)


def measure(app: str, count: int, seed: int, options: list[str]) -> Counter:
    folder, _, graph = app.partition("=")
    original = Path(folder).resolve()
    graph = graph or next(iter(json.loads((original / "langgraph.json").read_text())["graphs"]))
    statuses = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "app")
        shutil.copytree(original, copy, ignore=shutil.ignore_patterns(".git", ".venv", "reports"))
        itself = compare(original, copy, graph, *options)
        print(f"{original.name} against itself: {itself['status']}. {itself['summary']}", flush=True)
        found, rng = list(mutants_of(itself["coverage"])), random.Random(seed)
        # The kinds take turns, or constants would be most of the sample.
        by_kind = [
            [one for one in found if one.kind == kind] for kind in ("comparison", "constant", "statement")
        ]
        ranked = [(rank, one) for kind in by_kind for rank, one in enumerate(rng.sample(kind, len(kind)))]
        for _, mutant in sorted(ranked, key=lambda pair: pair[0])[:count]:
            source = (original / mutant.file).read_text()
            (copy / mutant.file).write_text(mutant.apply(source))
            result = compare(original, copy, graph, *options)
            (copy / mutant.file).write_text(source)
            outcome = {"refuted": "caught", "holds": "survived"}.get(result["status"], result["status"])
            statuses[outcome] += 1
            print(f"  {outcome} in {result.get('scenarios')} scenarios: {mutant}", flush=True)
    return statuses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `compare`.")
    parser.add_argument("apps", nargs="+", metavar="APP_FOLDER[=GRAPH]")
    parser.add_argument("--count", type=int, default=30, help="mutants of each app")
    parser.add_argument("--sample", type=int, default=0, help="the seed that picks the mutants")
    given, options = parser.parse_known_args()
    total = sum((measure(app, given.count, given.sample, options) for app in given.apps), Counter())
    print(
        f"{total['caught']} of {total.total()} caught ({total['caught'] / total.total():.0%}): {dict(total)}"
    )


if __name__ == "__main__":
    main()
