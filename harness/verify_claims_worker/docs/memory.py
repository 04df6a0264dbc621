"""How loosely a page uses its names. What is remembered here only ever withdraws a finding."""

import ast
from collections import defaultdict

from verify_claims_worker.docs import members
from verify_claims_worker.docs.scope import Scope
from verify_claims_worker.docs.values import Instance, Value, options_of

_SNIPPETS_IN_MIND = 2


class Memory:
    def __init__(self) -> None:
        self.added: set[str] = set()
        """The attributes that the page itself sets on something, or tests for."""
        self.extended: dict[type, set[str]] = defaultdict(set)
        """What the page's own subclasses add to each installed class."""
        self._related: dict[str, set[Instance]] = defaultdict(set)
        self._mentioned: list[set[str]] = []
        self._bound_here: set[str] = set()

    def begin(self, body: list[ast.stmt]) -> None:
        names = {node.id for part in body for node in ast.walk(part) if isinstance(node, ast.Name)}
        self._mentioned = [*self._mentioned[-_SNIPPETS_IN_MIND:], names]
        self._bound_here = set()

    def bound(self, name: str, *related: Value) -> None:
        """`related` are its value, and the object that gave it that value."""
        self._bound_here.add(name)
        self._related[name].update(value for value in related if isinstance(value, Instance))

    def out_of_mind(self, scope: Scope) -> list[str]:
        """Objects that the last snippets did not mention. In a function, such a name means something else."""
        in_mind = self._bound_here.union(*self._mentioned[:-1])
        return [name for name, value in scope.items() if isinstance(value, Instance) and name not in in_mind]

    def supplies(self, holder: Value, attribute: str) -> bool:
        declared = {part.kind for part in options_of(holder) if isinstance(part, Instance) and not part.exact}
        extended = (names for parent, names in self.extended.items() if declared.intersection(parent.__mro__))
        return attribute in self.added or any(attribute in names for names in extended)

    def may_mean_another(self, name: str, attribute: str) -> bool:
        """A page that calls a compiled graph `graph` in one block calls its builder so in the next."""
        others = () if name in self._bound_here else self._related[name]
        return any((found := members.member(other, attribute)) and not found[1] for other in others)
