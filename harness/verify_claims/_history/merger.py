"""Merge the results of several runs into one."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from verify_claims._errors import InputError, Place, shown
from verify_claims._results import Result, Results, Scope, Shard, TargetFacts
from verify_claims._search.verdict import merge_searches
from verify_claims._wording import plural

Part = tuple[Path, Results]


def merge(parts: Sequence[Part]) -> Results:
    """Merge either all the shards of one run, or whole runs that checked different things."""
    _refuse_overlap(parts)
    joined = join([results for _, results in parts])
    shards = [(path, results.shard) for path, results in parts if results.shard]
    if not shards:
        return joined.model_copy(update={"left_out": sum(results.left_out for _, results in parts)})
    if whole := [path for path, results in parts if not results.shard]:
        raise InputError("this is a whole run, and the others are shards. Leave it out.", Place(whole[0]))
    _require_all(shards)
    positions = [position for _, results in parts for position in _positions(results)]
    by_check: dict[tuple[str, str, str], list[Result]] = defaultdict(list)
    for _, result in sorted(zip(positions, joined.results, strict=True), key=lambda pair: pair[0]):
        by_check[result.pack, result.claim, result.target].append(result)
    ordered = list(map(_join_search, by_check.values()))
    if joined.complete and len(ordered) != shards[0][1].size:
        raise InputError(f"the shards hold {len(ordered)} of {shards[0][1].size} results. Run them again.")
    targets = {name: joined.targets[name] for name in shards[0][1].targets if name in joined.targets}
    return joined.model_copy(update={"results": ordered, "targets": targets | joined.targets})


def _join_search(parts: list[Result]) -> Result:
    """Return one result for a check. Only a search is in several shards, and any error is its result."""
    if others := [part for part in parts if not part.search]:
        return max(others, key=lambda part: part.status != "holds")
    merged = merge_searches(parts)
    shown_part = max(parts, key=lambda part: part.status == "refuted")
    return shown_part.model_copy(update={name: getattr(merged, name) for name in merged.model_fields_set})


def join(parts: Sequence[Results]) -> Results:
    """Concatenate results. Fields not named here are merged by type, so a new field needs no change."""
    fields: dict[str, Any] = {}
    for part in parts:
        for name, value in part:
            if name not in ("results", "targets", "scope"):
                fields[name] = _merge_field(fields.get(name), value)
    targets: dict[str, TargetFacts] = {}
    for name, facts in (pair for part in parts for pair in part.targets.items()):
        if (
            name not in targets
            or len(facts.packages) > len(targets[name].packages)
            or not targets[name].runtime
        ):
            targets[name] = facts
    fields |= {
        "results": [result for part in parts for result in part.results],
        "targets": targets,
        "scope": _scope([part.scope for part in parts if part.scope]),
        "stale": sorted(fields["stale"], key=lambda entry: (entry.file, entry.line or 0)),
        "complete": all(part.complete for part in parts),
        "shard": None,
    }
    return Results(**fields)


def _merge_field(first: Any, second: Any) -> Any:
    if isinstance(first, dict) and isinstance(second, dict):
        return first | second
    if isinstance(first, list) and isinstance(second, list):
        return first + [item for item in second if item not in first]
    return first or second


def _scope(scopes: list[Scope]) -> Scope | None:
    if not scopes:
        return None
    return Scope(
        claims={pack: claims for scope in scopes for pack, claims in scope.claims.items()},
        origins={pack: origin for scope in scopes for pack, origin in scope.origins.items()},
        targets_chosen=any(scope.targets_chosen for scope in scopes),
    )


def _positions(results: Results) -> list[int]:
    """Return each result's position in the whole run. A stopped shard uses only its first positions."""
    assert results.shard is not None
    return [*results.shard.positions, *[results.shard.size] * len(results.results)][: len(results.results)]


def _require_all(shards: list[tuple[Path, Shard]]) -> None:
    first_path, first = shards[0]
    seen: dict[int, Path] = {}
    for path, shard in shards:
        if (shard.plan, shard.count) != (first.plan, first.count):
            message = f"this shard and {shown(first_path)} come from different runs."
            raise InputError(f"{message} Run every shard with the same claims, options and N.", Place(path))
        if shard.index in seen:
            raise InputError(
                f"shard {shard.index} is in {shown(seen[shard.index])} too. Give each shard once.",
                Place(path),
            )
        seen[shard.index] = path
    if missing := [f"{index}/{first.count}" for index in range(1, first.count + 1) if index not in seen]:
        listed = ", ".join(missing[:20])
        raise InputError(f"missing {plural(len(missing), 'shard')}: {listed}. Give every shard's folder.")


def _refuse_overlap(parts: Sequence[Part]) -> None:
    checks: dict[tuple[str, str, str], Path] = {}
    releases: dict[str, tuple[str, Path]] = {}
    for path, results in parts:
        for name, facts in results.targets.items():
            here = " on ".join(facts.releases)
            if facts.release and releases.setdefault(name, (here, path))[0] != here:
                release, other = releases[name]
                message = f'the target "{name}" is {here} here, and {release} in {shown(other)}.'
                raise InputError(f"{message} Pin it, or name each with --target NAME=SPEC.", Place(path))
        for result in [] if results.shard else results.results:
            if (key := (result.pack, result.claim, result.target)) in checks:
                other = checks[key]
                message = f"{result.pack}/{result.claim} on {result.target} is in {shown(other)} too."
                raise InputError(f"{message} To compare two runs, use diff.", Place(path))
            checks[key] = path
