"""A generated workflow, in a form that is easy to edit and shrink."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from verify_claims._files.document import Document, parse_document
from verify_claims._workflows.language import END, START
from verify_claims._workflows.parser import read_scenario
from verify_claims._workflows.scenario import WorkflowScenario
from verify_claims._workflows.workflow import Workflow

Spec = dict[str, Any]
"""A part of a workflow file, as raw YAML data."""
Edge = tuple[tuple[str, ...], str]

COUNTER = "n"
GUARD = f"{COUNTER} < 2"
"""The condition that bounds a cycle. Only a route with this condition may close a cycle."""


@dataclass(frozen=True)
class SavedCase:
    """The contents of a workflow file and of the claim that is saved beside it."""

    workflow: Spec
    kind: str = "equivalent"
    claim: Spec = field(default_factory=dict)
    """The claim's other keys."""


@dataclass(frozen=True, eq=False)
class Case:
    state: Spec
    nodes: dict[str, Spec]
    edges: list[Edge]
    routes: dict[str, list[Spec]] = field(default_factory=dict)
    variant: str | None = None
    """When a target is compared with itself: how its second run differs, such as by a pause or a kill."""
    mark: str | None = None
    """The node at which the variant pauses or kills the run."""

    @cached_property
    def data(self) -> Spec:
        """Return the contents of the workflow file, declaring only the state keys in use."""
        words = set(re.findall(r"\w+", json.dumps([self.nodes, self.routes])))
        state = {name: key for name, key in self.state.items() if name in words} or {"x": {"default": 0}}
        edges = [f"{' & '.join(sources)} -> {target}" for sources, target in self.edges]
        parts = {"state": state, "nodes": self.nodes, "edges": edges, "routes": self.routes}
        return {name: part for name, part in parts.items() if part}

    @cached_property
    def key(self) -> str:
        return json.dumps([self.data, self.variant, self.mark])

    @property
    def plain(self) -> "Case":
        """Return the case without its variant."""
        return replace(self, variant=None, mark=None)

    @property
    def node_count(self) -> int:
        return sum(len(spec["graph"]["nodes"]) if "graph" in spec else 1 for spec in self.nodes.values())

    @cached_property
    def size(self) -> tuple[int, int, int]:
        """Return the measure that shrinking reduces. Routes, gotos, maps and subgraphs weigh extra."""
        special = sum(bool({"goto", "map", "graph"} & set(spec)) for spec in self.nodes.values())
        arrows = sum(target != END for _, target, _ in self.arrows)
        return self.node_count + 2 * (special + len(self.routes)), arrows, len(self.key)

    @cached_property
    def scenario(self) -> WorkflowScenario:
        """Return a scenario of one run. Raise InputError if shrinking made the workflow invalid."""
        return read_scenario(as_document(self.data))

    @cached_property
    def data_with_resume(self) -> Spec:
        """Return the workflow file's contents, with steps to resume the run if a node pauses."""
        pause = next((node.pause for node in self.scenario.nodes if node.pause), None)
        return self.data | {"steps": pause_and_resume_steps(pause.at)} if pause else self.data

    @cached_property
    def arrows(self) -> list[tuple[str, str, bool]]:
        """Return (source, target, guarded by the counter) for every edge, route, goto and map."""
        return list(self._transitions())

    def _transitions(self) -> Iterator[tuple[str, str, bool]]:
        yield from ((source, target, False) for sources, target in self.edges for source in sources)
        for source, branches in self.routes.items():
            counted = self.nodes.get(source, {}).get("count") == COUNTER
            yield from ((source, to, counted and c.get("if") == GUARD) for c in branches for to in c["to"])
        for name, spec in self.nodes.items():
            yield from ((name, to, False) for to in spec.get("goto", []))
            yield from [(name, spec["map"]["to"], False)] if "map" in spec else []

    def after(self, name: str) -> list[str]:
        return list(dict.fromkeys(target for source, target, _ in self.arrows if source == name))

    @property
    def terminates(self) -> bool:
        order: TopologicalSorter[str] = TopologicalSorter()
        for source, target, guarded in self.arrows:
            if not guarded:
                order.add(target, source)
        try:
            order.prepare()
        except CycleError:
            return False
        return True

    def redirected(self, to: Callable[[str], list[str]]) -> "Case":
        """Return a copy in which each transition's target is replaced by `to(target)`."""

        def replaced(names: list[str]) -> list[str]:
            return [new for new in dict.fromkeys(new for old in names for new in to(old)) if new != END] or [
                END
            ]

        def node(spec: Spec) -> Spec:
            goto = {"goto": replaced(spec["goto"])} if "goto" in spec else {}
            mapped = {"map": spec["map"] | {"to": replaced([spec["map"]["to"]])[0]}} if "map" in spec else {}
            return spec | goto | mapped

        return replace(
            self,
            nodes={name: node(spec) for name, spec in self.nodes.items()},
            edges=[(sources, new) for sources, old in self.edges for new in to(old)],
            routes={
                name: [c | {"to": replaced(c["to"])} for c in cases] for name, cases in self.routes.items()
            },
        )

    def tidied(self) -> "Case":
        """Return a copy without unreachable nodes, with every branch led to END and nodes named a, b, c."""
        reached = [START]
        for name in reached:
            reached += [target for target in self.after(name) if target not in reached]
        names = {
            old: chr(ord("a") + n) for n, old in enumerate(name for name in self.nodes if name in reached)
        }
        nodes = {names[old]: spec for old, spec in self.nodes.items() if old in names}
        names |= {START: START, END: END}
        kept = ((tuple(names[s] for s in sources if s in names), target) for sources, target in self.edges)
        case = replace(
            self,
            nodes=nodes,
            edges=[(sources, target) for sources, target in kept if sources and target in names],
            routes={names[source]: cases for source, cases in self.routes.items() if source in names},
            mark=names.get(self.mark or ""),
        ).redirected(lambda old: [names[old]] if old in names else [])
        edges = [edge for edge in dict.fromkeys(case.edges) if edge[1] != END]
        without_ends = replace(case, edges=edges)
        return replace(case, edges=edges + [((name,), END) for name in nodes if not without_ends.after(name)])


def pause_and_resume_steps(at: str) -> list[str | Spec]:
    """Return the steps that run to a pause before, inside or after a node, and then resume."""
    return ["run", {"resume": "yes"} if at == "inside" else "resume"]


def as_document(data: Spec) -> Document:
    return parse_document(json.dumps(data), Path("generated.json"))


def case_from_workflow(workflow: Workflow) -> Case:
    """Convert a workflow of the catalogue to a case, dropping its input, limit and steps."""
    data, links = workflow.file.model_dump(exclude_defaults=True), workflow.levels[-1].links
    edges: list[Edge] = [((source,), target) for source, target in links.edges]
    edges += [(tuple(sources), target) for sources, target in links.joins]
    return Case(data.get("state", {}), data["nodes"], edges, data.get("routes", {})).tidied()
