"""The constructs (traits) that a case uses. The traits of a fully shrunk case identify its cause."""

import functools
import itertools
from collections import Counter

from verify_claims._exploring.case import Case
from verify_claims._workflows import features
from verify_claims._workflows.language import END, START, Node
from verify_claims._workflows.workflow import Level

# Every case has state, and reducers only make other differences visible.
_IGNORED = {"state", "reducers"}
SIBLING_WRITE = "sibling-write"
"""A node writes while another node may be running."""


@functools.lru_cache(maxsize=64)
def traits(case: Case) -> frozenset[str]:
    scenario = case.scenario
    level = scenario.workflow.levels[-1]
    found = set(features.needed(scenario)) - _IGNORED - {"fan-out", "route-to-many"}
    parallel = bool(level.links.forks) and any(
        name == START or "map" not in case.nodes[name] for name in level.links.forks
    )
    entries = Counter(target for source, target, guarded in case.arrows if target != END and not guarded)
    concurrent = level.links.reachable(level.links.forks) - {END} if parallel else set()
    collide = _writes_collide(level, concurrent)
    flags = {
        "branches": parallel,
        # Frameworks count the steps of a cycle or a map in their own ways.
        "uneven": parallel and (level.links.cyclic or "map" in found or len(_depths(case)) > 1),
        "plain-join": parallel and not level.links.joins and max(entries.values()) > 1,
        "parallel-write": collide,
        SIBLING_WRITE: collide or any(_writes(level.graph.nodes[name]) for name in concurrent),
        "fail": any(node.fail for node in scenario.nodes),
    }
    variant = [f"then-{case.variant}"] if case.variant else []
    return frozenset([*found, *variant, *(trait for trait, present in flags.items() if present)])


def display_traits(found: frozenset[str]) -> list[str]:
    """Return the traits to show in a name, without `sibling-write` if `parallel-write` implies it."""
    return sorted(found - {SIBLING_WRITE} if "parallel-write" in found else found)


def _depths(case: Case) -> set[int]:
    """Return the lengths of the paths from START to END."""
    forward = [(source, target) for source, target, guarded in case.arrows if not guarded]
    depths, row = set(), {START}
    for depth in range(len(case.nodes) + 1):
        row = {target for source, target in forward if source in row}
        if END in row:
            depths.add(depth)
    return depths


def _writes(node: Node) -> bool:
    inner = node.graph.nodes.values() if node.graph else []
    return bool(node.written_keys) or any(map(_writes, inner))


def _writes_collide(level: Level, concurrent: set[str]) -> bool:
    plain = {name for name, key in level.state.items() if not key.reducer}
    nodes = level.graph.nodes
    # A subgraph writes back every key.
    writes = {name: plain if node.graph else plain & set(node.written_keys) for name, node in nodes.items()}
    return any(writes[one] & writes[other] for one, other in itertools.combinations(concurrent, 2))
