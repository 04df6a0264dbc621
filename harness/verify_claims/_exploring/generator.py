"""Generates valid, terminating workflows with Hypothesis."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import hypothesis
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir

from verify_claims._exploring.case import COUNTER, GUARD, Case, Edge, Spec
from verify_claims._workflows.language import END, START

T = TypeVar("T")

MAX_NODES = 7
# Hypothesis remembers what it has drawn, so each batch starts afresh and memory stays flat.
_BATCH = 100
# A delay that lets sibling nodes finish first, so that a failure or a pause does not race with them.
_DELAY = 0.03
# In a case with both, the pause comes after the failure's last attempt, or the two would race each other.
_SECOND_DELAY = 4 * _DELAY
_STATE: Spec = {
    "x": {"default": 0},
    "y": {"default": 0},
    "log": {"default": [], "reducer": "append"},
    "total": {"default": 0, "reducer": "add"},
    "items": {"default": [1, 2]},
    "answer": {"default": ""},
    COUNTER: {"default": 0},
}


@dataclass(frozen=True)
class Space:
    """What may be generated: the families that the user chose, limited to the targets' features."""

    families: list[str]
    features: Collection[str]
    variants: Sequence[str] = ()


def cases(space: Space, seed: int, scratch: Path) -> Iterator[Case]:
    """Yield distinct cases until the space is exhausted. The same seed gives the same cases."""
    set_hypothesis_home_dir(scratch / "hypothesis")
    seen: set[int] = set()
    for batch in itertools.count():
        before = len(seen)
        for case in _batch(space, f"{seed} {batch}"):
            if hash(case.key) not in seen:
                seen.add(hash(case.key))
                yield case
        if len(seen) == before:
            return


def _batch(space: Space, seed: str) -> list[Case]:
    drawn: list[Case] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=_BATCH,
        phases=[hypothesis.Phase.generate],
        database=None,
        deadline=None,
        derandomize=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy(space))
    def collect(case: Case) -> None:
        drawn.append(case)

    collect()
    return drawn


@st.composite
def strategy(draw: st.DrawFn, space: Space) -> Case:
    return _CaseBuilder(draw, space).case()


class _CaseBuilder:
    def __init__(self, draw: st.DrawFn, space: Space) -> None:
        self._draw = draw
        self._space = space
        # Each case uses only a few families, so that one common bug does not show in every case.
        self._families = {name for name in space.families if self._chance(2 if name == "branches" else 4)}
        self._nodes: dict[str, Spec] = {}
        self._edges: list[Edge] = []
        self._routes: dict[str, list[Spec]] = {}

    def case(self) -> Case:
        self._add_nodes()
        steps = {
            "joins": self._add_join,
            "cycles": self._add_cycle,
            "maps": self._add_map,
            "routes": self._add_route,
            "goto": self._add_goto,
            "subgraphs": self._add_subgraph,
            "failures": self._add_failure,
            "pauses": self._add_pause,
        }
        for family, step in steps.items():
            if family in self._families:
                step()
        variant = self._pick(self._space.variants) if self._space.variants else None
        # Hypothesis favours the first choice. Put late nodes first, where there is more progress to lose.
        places = list(self._nodes)[:: 1 if variant == "pause-after" else -1]
        mark = self._pick(places) if variant not in (None, "stream") else None
        return Case(_STATE, self._nodes, self._edges, self._routes, variant, mark).tidied()

    def _pick(self, choices: Sequence[T]) -> T:
        return self._draw(st.sampled_from(choices))

    def _chance(self, one_in: int) -> bool:
        return self._pick(range(one_in)) == one_in - 1

    def _has(self, feature: str) -> bool:
        return feature in self._space.features

    def _successors(self, source: str) -> list[str]:
        return [target for sources, target in self._edges if sources == (source,)]

    def _writers(self) -> list[str]:
        """Return the nodes that so far only write to the state."""
        return [name for name, spec in self._nodes.items() if set(spec) <= {"set", "compute"}]

    def _add_nodes(self) -> None:
        for name in "abcdefg"[: self._pick(range(2, MAX_NODES + 1))]:
            earlier = [START, *self._nodes]
            forks = self._families & {"branches", "joins"} and self._chance(2)
            self._edges.append(((self._pick(earlier) if forks else earlier[-1],), name))
            self._nodes[name] = self._draw_body(name)

    def _draw_body(self, name: str) -> Spec:
        bodies: list[Spec] = [{}, {"set": {"x": ord(name[0]) - ord("a") + 1}}, {"compute": {"y": "x + 1"}}]
        if "reducers" in self._families:
            bodies += [{"set": {"log": [f"from {name}"]}}] * 3 + [{"set": {"total": 1}}]
        return dict(self._pick(bodies))

    def _add_join(self) -> None:
        source, target = self._pick(list(itertools.combinations(self._nodes, 2)))
        sources = [edge[0][0] for edge in self._edges if edge[1] == target]
        if self._has("join") and START not in sources and source not in sources and self._chance(2):
            self._edges = [edge for edge in self._edges if edge[1] != target]
            self._edges.append(((*sources, source), target))
        else:
            self._edges.append(((source,), target))

    def _add_cycle(self) -> None:
        self._families.discard("subgraphs")  # a subgraph returns the whole state, and could reset the counter
        name = self._pick(list(self._nodes))
        before = [name]
        for node in before:
            before += [
                s for edge in self._edges if edge[1] == node for s in edge[0] if s not in (START, *before)
            ]
        self._nodes[name]["count"] = COUNTER
        self._routes[name] = [{"if": GUARD, "to": [self._pick(before)]}, {"to": self._unlink(name) or [END]}]

    def _unlink(self, source: str) -> list[str]:
        """Remove the edges from `source`, and return their targets."""
        targets = self._successors(source)
        self._edges = [edge for edge in self._edges if edge[0] != (source,)]
        return list(dict.fromkeys(targets))

    def _add_map(self) -> None:
        joined = {source for sources, _ in self._edges if len(sources) > 1 for source in sources}
        if names := [name for name in self._writers() if name not in joined]:
            name, worker = self._pick(names), "worker"
            onward = self._unlink(name)
            self._edges += [((worker,), target) for target in onward]
            self._nodes[worker] = {"compute": {"log": "[item]"}} if "reducers" in self._families else {}
            self._nodes[name] = {"map": {"over": "items", "to": worker}}

    def _add_route(self) -> None:
        sources = [*self._writers(), *([START] if self._has("route-from-start") else [])]
        if sources := [source for source in sources if self._successors(source)]:
            source = self._pick(sources)
            targets = self._unlink(source)
            if len(targets) > 1 and self._has("route-beside-edge") and self._chance(2):
                self._edges.append(((source,), targets.pop()))
            cut = self._pick(range(1, len(targets) + 1))
            condition = self._pick(["x == 0", "x > 0", "y > 0"])
            self._routes[source] = [{"if": condition, "to": targets[:cut]}, {"to": targets[cut:] or [END]}]

    def _add_goto(self) -> None:
        if names := [name for name in self._writers() if self._successors(name) and name not in self._routes]:
            name = self._pick(names)
            targets = self._unlink(name)
            if len(targets) > 1 and self._has("route-beside-edge") and self._chance(2):
                self._edges.append(((name,), targets.pop()))
            self._nodes[name]["goto"] = targets

    def _add_subgraph(self) -> None:
        if names := [name for name in self._writers() if name != "worker"]:
            name = self._pick(names)
            inner = {"inner": self._nodes[name]}
            self._nodes[name] = {"graph": {"nodes": inner, "edges": ["START -> inner -> END"]}}

    def _pick_body(self) -> Spec | None:
        """Pick a node, at any depth, to add a failure or a pause to."""
        inner = [spec["graph"]["nodes"]["inner"] for spec in self._nodes.values() if "graph" in spec]
        bodies = [
            spec for spec in (*inner, *(self._nodes[name] for name in self._writers())) if "fail" not in spec
        ]
        second = any("wait" in spec for spec in (*inner, *self._nodes.values()))
        if not bodies:
            return None
        body: Spec = self._pick(bodies)
        if self._families & {"branches", "joins", "maps"}:
            body["wait"] = _SECOND_DELAY if second else _DELAY
        return body

    def _add_failure(self) -> None:
        if (body := self._pick_body()) is not None:
            body["fail"] = {"error": self._pick(["ValueError", "ConnectionError"])}
            if self._has("retry") and self._chance(2):
                body["fail"]["times"], body["retry"] = self._pick([1, 2]), 2

    def _add_pause(self) -> None:
        places = [at for at in ("inside", "before", "after") if self._has(f"pause-{at}")]
        if places and (body := self._pick_body()) is not None:
            at = self._pick(places)
            # The items of a map would all write their answers to one key.
            stores_answer = at == "inside" and body is not self._nodes.get("worker")
            body["pause"] = {"into": "answer"} if stores_answer else {"at": at}
