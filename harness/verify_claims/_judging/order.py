"""Which orders a workflow guarantees, and which depend on timing."""

from collections import Counter, defaultdict
from typing import Any

from verify_claims._judging.appenders import Appenders, Races
from verify_claims._judging.reorderings import explained_by_races
from verify_claims._results.values import canonical
from verify_claims._workflows.scenario import WorkflowScenario


class Order:
    def __init__(self, scenario: WorkflowScenario) -> None:
        self._appenders: dict[str, list[Appenders]] = defaultdict(list)
        self.concurrent = False
        """Whether any two nodes may run at once, so that their events come in any order."""
        self._used: dict[str, list[set[str] | None]] = defaultdict(list)
        for workflow in scenario.workflows:
            for level in workflow.levels:
                for name in level.graph.nodes:
                    self._used[level.path_of(name)].append(level.keys_used(name))
            if workflow.file.ordered:
                continue
            for level in workflow.levels:
                races = Races(level)
                self.concurrent |= bool(races.nodes)
                for name, key in level.state.items():
                    if races.nodes and key.reducer == "append" and (appenders := Appenders(races, name)):
                        self._appenders[name].append(appenders)
        self.unordered = set(self._appenders)
        """The keys to which concurrent nodes append."""

    @property
    def confirmations(self) -> int:
        """Return how many more runs must show a difference. A race may go the same way twice by chance."""
        return 4 if self.concurrent else 1

    def same(self, key: str, one: Any, other: Any) -> bool:
        """Return whether two values of a key differ at most in the order of concurrently appended items."""
        if canonical(one) == canonical(other):
            return True
        if key not in self.unordered or not isinstance(one, list) or not isinstance(other, list):
            return False
        first, second = list(map(canonical, one)), list(map(canonical, other))
        return Counter(first) == Counter(second) and explained_by_races(first, second, self._appenders[key])

    def blanked(self, text: str) -> str:
        """Return the text with a label in place of each secret, as the runs have it. A workflow has none."""
        return text

    def restored(self, text: str) -> str:
        return text

    def read_by(self, node: str, state: dict[str, Any]) -> dict[str, Any]:
        """Return the part of a state that the node may read."""
        used = self._used.get(node, [None])
        return {key: value for key, value in state.items() if any(one is None or key in one for one in used)}

    def ignores(self, key: str, one: Any, other: Any) -> bool:
        """Return whether the two values still differ when their order is set aside."""
        return key in self.unordered and self.sorted({key: one}) != self.sorted({key: other})

    def sorted(self, value: Any) -> str:
        """Return a canonical form of a state or an event, in which the unordered lists are multisets."""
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
