"""Which nodes of one graph may have appended an item, and which of them race with one another."""

import functools
import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from verify_claims._results.values import canonical
from verify_claims._workflows.language import START
from verify_claims._workflows.workflow import Level

Writer = str | None
"""A node whose `set` names the item, or None for whichever node computed it."""


def union(masks: Iterable[int]) -> int:
    return functools.reduce(operator.or_, masks, 0)


class Races:
    """Which nodes of a graph may run in either order."""

    def __init__(self, level: Level) -> None:
        self.level = level
        self.nodes = level.links.reachable(level.links.forks) & set(level.graph.nodes)
        """The nodes that run after a fork."""

    def rivals(self, marks: Mapping[str, int]) -> dict[str, int]:
        """Return, for each marked node, the marks of the nodes that race with it. Each has its own bits.

        Two nodes race if neither leads to the other, or if each does.
        """
        links, every = self.level.links, union(marks.values())
        before = _inherited(links.components, links.before, marks)
        after = _inherited(reversed(links.components), {n: links.after(n) for n in links.before}, marks)
        return {
            name: every & ~(before[name] | after[name] | (0 if name in self._overlapping else mark))
            for name, mark in marks.items()
        }

    @functools.cached_property
    def _overlapping(self) -> set[str]:
        """Return the nodes whose own runs may overlap, and the subgraphs, whose inner nodes may."""
        nodes, links = self.level.graph.nodes, self.level.links
        joined = {(source, target) for sources, target in links.joins for source in sources}
        ways_in = Counter(
            to for name in (START, *nodes) for to in set(links.after(name)) if (name, to) not in joined
        )
        ways_in.update(target for _, target in links.joins)
        several = {name for name, count in ways_in.items() if count > 1}
        several |= {node.map_.to for node in nodes.values() if node.map_}
        return several | links.reachable(several) | {name for name, node in nodes.items() if node.graph}


def _inherited(
    components: Iterable[set[str]], sources: Mapping[str, list[str]], marks: Mapping[str, int]
) -> dict[str, int]:
    """Return, for each node, the marks of all that its `sources` lead to, outside its own component."""
    inherited: dict[str, int] = {}
    passed_on: dict[str, int] = {}
    for names in components:
        mask = union(passed_on[source] for name in names for source in sources[name] if source not in names)
        inherited |= dict.fromkeys(names, mask)
        passed_on |= dict.fromkeys(names, mask | union(marks.get(name, 0) for name in names))
    return inherited


class Appenders:
    """The nodes of one graph that append to one key after a fork."""

    def __init__(self, races: Races, key: str) -> None:
        self._races = races
        self._computing: list[str] = []
        self.literals: dict[str, set[str]] = defaultdict(set)
        """Each item that a `set` names, in its canonical form, with the racing nodes that name it."""
        for name, node in races.level.graph.nodes.items():
            if isinstance(items := node.set_.get(key), list):
                for item in items:
                    self.literals[canonical(item)] |= {name} & races.nodes
            elif name in races.nodes and (node.call or node.graph or key in node.written_keys):
                self._computing.append(name)
        self._echoes = any(races.level.graph.nodes[name].graph for name in self._computing)

    def __bool__(self) -> bool:
        return bool(self._computing or any(self.literals.values()))

    def writers(self, item: str | None) -> list[Writer]:
        return [*self.literals[item]] if item in self.literals else [None] if self._computing else []

    def may_append(self, item: str | None) -> bool:
        """Return whether a node may append the item. A subgraph appends its whole input list again."""
        return self._echoes or bool(self.writers(item))

    def rivals(self, marks: Mapping[Writer, int]) -> dict[Writer, int]:
        """Return, for each marked writer, the marks of the writers that race with it."""
        named = {name: mark for name, mark in marks.items() if name is not None}
        width = union(marks.values()).bit_length()
        computing = {name: 1 << (width + index) for index, name in enumerate(self._computing)}
        rivals = self._races.rivals(named | computing)

        def folded(mask: int) -> int:
            """Replace the bits of all the computing nodes with the mark of None."""
            return (mask & ((1 << width) - 1)) | (marks.get(None, 0) if mask >> width else 0)

        found: dict[Writer, int] = {name: folded(rivals[name]) for name in named}
        return found | {None: folded(union(rivals[name] for name in computing))}
