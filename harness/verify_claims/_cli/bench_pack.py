"""The pack that `verify-claims bench` runs: each workload at each size."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify_claims._checks.claim import Claim, Pack
from verify_claims._claims.parser import read_packs
from verify_claims._errors import InputError
from verify_claims._files import bundled
from verify_claims._files.document import parse_document, read_document
from verify_claims._kinds import read_question
from verify_claims._kinds.benchmark import NO_GAIN

# Where a cache could help or hurt, each framework runs with the best that it has.
WORKLOADS = {
    "chain": "none",
    "fan-out": "none",
    "few-changed": "best",
    "same-input": "best",
    "no-gain": "best",
}
SIZES = (10, 50, 200)


def suite(
    workloads: Sequence[str], sizes: Sequence[int], repeats: int, cache: str | None, keyword: str | None
) -> Pack:
    """Return the pack, on the matrix's targets. It always has the no-gain workload at each chosen size."""
    cases = [
        (name, size)
        for name in dict.fromkeys(name.removeprefix("bench/") for name in workloads or WORKLOADS)
        for size in sorted(set(sizes or SIZES))
        if (keyword or "").casefold() in f"bench/{_id(name, size)}".casefold()
    ]
    if not cases:
        raise InputError(
            f'-k: no workload matches "{keyword}". Choose from: {", ".join(workloads or WORKLOADS)}.'
        )
    cases += [(NO_GAIN.removeprefix("bench/"), size) for size in sorted({size for _, size in cases})]
    claims = {case: _claim(*case, repeats, cache) for case in dict.fromkeys(cases)}
    if len({claim.id for claim in claims.values()}) < len(claims):
        raise InputError("two workloads have the same name. Rename one file.")
    (matrix,) = read_packs(["matrix"], bundled.ROOT / "claims")
    return Pack("bench", "Benchmarks", matrix.targets, list(claims.values()))


def _id(name: str, size: int) -> str:
    return f"{Path(name).stem}-{size}"


def _claim(name: str, size: int, repeats: int, cache: str | None) -> Claim:
    path = bundled.find(f"bench/{name}" if name in WORKLOADS else name, "workflows", Path.cwd())
    workflow = read_document(path)
    if not isinstance(workflow.data, dict) or "size" not in workflow.data:
        raise workflow.error('a workload needs a "size". Add one, and write its nodes as in "n$i".')
    entry: dict[str, Any] = {"workflow": str(path), "size": size, "repeats": repeats}
    if cache := cache or WORKLOADS.get(name):
        entry["cache"] = cache
    question = read_question("benchmark", parse_document(json.dumps(entry, ensure_ascii=False), path))
    says = f"{question.wording() or path.stem}: size {size}"
    return Claim(
        "bench", _id(name, size), "benchmark", question, workflow.place(), says=says, group=path.stem
    )
