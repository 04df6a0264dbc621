"""Which orders a workflow promises, and which are left to the clock."""

import functools
import itertools
from collections import Counter, defaultdict
from typing import Any

from verify_claims._judging.values import canonical
from verify_claims._workflows.language import START, Node
from verify_claims._workflows.scenario import Scenario
from verify_claims._workflows.workflow import Level


class Order:
    def __init__(self, scenario: Scenario) -> None:
        self._writers: dict[str, list[_Writers]] = defaultdict(list)
        self.concurrent = False
        """Whether any two nodes may run at once, so that their events come in any order."""
        for workflow in scenario.workflows:
            if workflow.file.ordered:
                continue
            for level in workflow.levels:
                racing = level.links.reachable(level.links.forks) & set(level.graph.nodes)
                self.concurrent |= bool(racing)
                for name, key in level.state.items():
                    if key.reducer == "append" and (writers := _Writers(level, name, racing)).any:
                        self._writers[name].append(writers)
        self.unordered = set(self._writers)
        """The keys to which concurrent nodes append."""

    @property
    def confirmations(self) -> int:
        """How many more runs a difference must survive. A race may go the same way twice by chance."""
        return 4 if self.concurrent else 1

    def same(self, key: str, one: Any, other: Any) -> bool:
        """Whether two values of a key differ at most in the order of concurrently appended items."""
        if canonical(one) == canonical(other):
            return True
        if key not in self.unordered or not isinstance(one, list) or not isinstance(other, list):
            return False
        first, second = _numbered(one), _numbered(other)
        if set(first) != set(second):
            return False
        position = {item: index for index, item in enumerate(second)}
        counts = Counter(item for item, _ in first)
        # A wide fan-out need not be judged pair by pair.
        if any(writers.all_commute(counts) for writers in self._writers[key]):
            return True
        return all(
            any(writers.commute(a[0], b[0], counts) for writers in self._writers[key])
            for a, b in itertools.combinations(first, 2)
            if position[a] > position[b]
        )

    def ignores(self, key: str, one: Any, other: Any) -> bool:
        """Whether the two values still differ when their order is set aside."""
        return key in self.unordered and self.sorted({key: one}) != self.sorted({key: other})

    def sorted(self, value: Any) -> str:
        """A canonical form of a state or an event, in which the unordered lists are multisets."""
        return canonical(self._sorted(value))

    def _sorted(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {
            key: sorted(item, key=canonical)
            if key in self.unordered and isinstance(item, list)
            else self._sorted(item)
            for key, item in value.items()
        }


def _numbered(items: list[Any]) -> list[tuple[str, int]]:
    counts: Counter[str] = Counter()
    numbered = []
    for text in map(canonical, items):
        counts[text] += 1
        numbered.append((text, counts[text]))
    return numbered


class _Writers:
    """The nodes of one graph that append to one key after a fork."""

    def __init__(self, level: Level, key: str, racing: set[str]) -> None:
        self._racing = racing
        self._literal: dict[str, set[str]] = defaultdict(set)
        self._computing: set[str] = set()
        self._after = functools.cache(lambda name: level.links.reachable([name]))
        for name, node in level.graph.nodes.items():
            if isinstance(items := node.set_.get(key), list):
                for item in items:
                    self._literal[canonical(item)].add(name)
            elif _may_write(node, key):
                self._computing.add(name)
        # A subgraph returns the whole list, with the items that it was given.
        self._echoing = {name for name, node in level.graph.nodes.items() if node.graph}
        self._overlapping = _overlapping(level)
        self.any = bool(racing & self._computing.union(*self._literal.values()))

    def commute(self, one: str, other: str, counts: Counter[str]) -> bool:
        # Where an item repeats, nothing tells which run of its node appended which copy.
        repeated = counts[one] > 1 or counts[other] > 1
        return any(
            repeated or self._race(a, b) for a in self._of(one, repeated) for b in self._of(other, repeated)
        )

    def _race(self, one: str, other: str) -> bool:
        if one == other:  # the items of one update keep their order
            return one in self._overlapping
        return (other in self._after(one)) == (one in self._after(other))

    def all_commute(self, counts: Counter[str]) -> bool:
        """Whether each item has a racing writer and an update to itself, and no writer follows another."""
        writers = [self._of(item, repeated=False) for item in counts]
        names = set().union(*writers)
        sole = Counter(name for own in writers if len(own) == 1 for name in own - self._overlapping)
        if any(count > 1 for count in sole.values()):
            return False
        return all(writers) and all(names.isdisjoint(self._after(name)) for name in names)

    def _of(self, item: str, repeated: bool) -> set[str]:
        known = self._literal.get(item, set())
        guessed = self._computing if item not in self._literal else self._echoing if repeated else set()
        return (known | guessed) & self._racing


def _overlapping(level: Level) -> set[str]:
    """The nodes whose items may come from work that overlaps: several runs of theirs, or a subgraph's."""
    nodes, links = level.graph.nodes, level.links
    joined = {(source, target) for sources, target in links.joins for source in sources}
    ways_in = Counter(
        to for name in (START, *nodes) for to in set(links.after(name)) if (name, to) not in joined
    )
    ways_in.update(target for _, target in links.joins)
    several = {name for name, count in ways_in.items() if count > 1}
    several |= {node.map_.to for node in nodes.values() if node.map_}
    return several | links.reachable(several) | {name for name, node in nodes.items() if node.graph}


def _may_write(node: Node, key: str) -> bool:
    return bool(node.call or node.graph or key in node.written_keys)
