"""How a graph's nodes are connected."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from verify_claims._workflows.language import END, START, Graph, WorkflowFile


def hops(chain: str) -> Iterator[tuple[list[str], str]]:
    """Return the (sources, target) pairs of `a & b -> c -> d`. Raise ValueError for an invalid edge."""
    parts = [[name.strip() for name in part.split("&")] for part in chain.split("->")]
    if len(parts) < 2 or not all(name for part in parts for name in part):
        raise ValueError(f'"{chain}" is not an edge. Write it as "a -> b", or "a & b -> c" for a join.')
    if any(len(part) > 1 for part in parts[1:]):
        raise ValueError('"&" joins the sources at the start of an edge. Give each branch its own line.')
    return ((sources, target) for sources, (target,) in itertools.pairwise(parts))


class _Successors(dict[str, list[str]]):
    def __missing__(self, name: str) -> list[str]:
        return []  # not stored, since another target's thread may be iterating over the mapping


class Links:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        pairs = dict.fromkeys((tuple(s), target) for chain in graph.edges for s, target in hops(chain))
        self.edges = [(sources[0], target) for sources, target in pairs if len(sources) == 1]
        self.joins = [(list(sources), target) for sources, target in pairs if len(sources) > 1]
        self.static: dict[str, list[str]] = _Successors()
        """The nodes that always follow each node."""
        for sources, target in (*pairs, *_stage_hops(graph)):
            for source in sources:
                self.static.setdefault(source, []).append(target)

    @cached_property
    def edges_from(self) -> dict[str, list[str]]:
        """The targets of `edges`, by source."""
        found: dict[str, list[str]] = {}
        for source, target in self.edges:
            found.setdefault(source, []).append(target)
        return found

    def routed(self, name: str) -> list[str]:
        """Return the nodes that the route from `name` may lead to."""
        cases = self._graph.routes.get(name, [])
        falls_through = [END] if cases and cases[-1].if_ is not None else []
        return list(dict.fromkeys([target for case in cases for target in case.to] + falls_through))

    def after(self, name: str) -> list[str]:
        """Return every node that may follow `name`."""
        node = self._graph.nodes.get(name)
        own = [*node.goto, *([node.map_.to] if node.map_ else [])] if node else []
        return [*self.static[name], *self.routed(name), *own]

    def reachable(self, names: Iterable[str]) -> set[str]:
        """Return the nodes that may run after any of `names`."""
        found: set[str] = set()
        waiting = list(names)
        while waiting:
            new = set(self.after(waiting.pop())) - found
            found |= new
            waiting.extend(new)
        return found

    @cached_property
    def forks(self) -> list[str]:
        """The nodes after which several may run at once."""
        return [name for name in (START, *self._graph.nodes) if self._width(name) > 1]

    @cached_property
    def cyclic(self) -> bool:
        try:
            TopologicalSorter({name: self.after(name) for name in self._graph.nodes}).prepare()
        except CycleError:
            return True
        return False

    @cached_property
    def before(self) -> dict[str, list[str]]:
        """For each node and each edge target, the nodes that may come directly before it."""
        names = dict.fromkeys([*self._graph.nodes, *self.reachable(self._graph.nodes)])
        found: dict[str, list[str]] = {name: [] for name in names}
        for name in names:
            for target in self.after(name):
                found[target].append(name)
        return found

    @cached_property
    def components(self) -> list[set[str]]:
        """The strongly connected components, in topological order."""
        with contextlib.suppress(CycleError):  # importing networkx takes longer than judging most claims
            return [{name} for name in TopologicalSorter(self.before).static_order()]
        import networkx

        condensed = networkx.condensation(networkx.DiGraph({name: self.after(name) for name in self.before}))
        return [condensed.nodes[index]["members"] for index in networkx.topological_sort(condensed)]

    def _width(self, name: str) -> int:
        node = self._graph.nodes.get(name)
        if node and node.map_:
            return 2
        always = {*self.static[name], *(node.goto if node else [])}
        choices = [case.to for case in self._graph.routes.get(name, [])] or [[]]
        return max(len({*always, *choice} - {END}) for choice in choices)


def _stage_hops(graph: Graph) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(graph, WorkflowFile) and graph.tasks:
        for stage, following in itertools.pairwise([[START], *graph.tasks, [END]]):
            yield from ((tuple(stage), target) for target in following)
