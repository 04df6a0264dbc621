"""What a page's earlier snippets did with their names and attributes. This only ever suppresses a finding."""

import ast
from collections import defaultdict

from verify_claims_worker.docs import members
from verify_claims_worker.docs.scope import Scope
from verify_claims_worker.docs.values import Instance, Value, options_of

_RECENT_SNIPPETS = 2


class PageHistory:
    def __init__(self) -> None:
        self.added: set[str] = set()
        """The attributes that the page itself sets or tests for, on any object."""
        self.extended: dict[type, set[str]] = defaultdict(set)
        """The attributes that the page's subclasses add to each installed class."""
        self._related: dict[str, set[Instance]] = defaultdict(set)
        self._mentioned: list[set[str]] = []
        self._bound_here: set[str] = set()

    def begin_snippet(self, body: list[ast.stmt]) -> None:
        names = {node.id for part in body for node in ast.walk(part) if isinstance(node, ast.Name)}
        self._mentioned = [*self._mentioned[-_RECENT_SNIPPETS:], names]
        self._bound_here = set()

    def note_binding(self, name: str, *related: Value) -> None:
        """Record a binding. `related` are the name's value and the object that produced the value."""
        self._bound_here.add(name)
        self._related[name].update(value for value in related if isinstance(value, Instance))

    def stale_names(self, scope: Scope) -> list[str]:
        """Return the names that recent snippets did not use. A function body reuses one only by chance."""
        recent = self._bound_here.union(*self._mentioned[:-1])
        return [name for name, value in scope.items() if isinstance(value, Instance) and name not in recent]

    def may_add(self, holder: Value, attribute: str) -> bool:
        """Return whether the page, or a subclass that it defines, may give `holder` this attribute."""
        declared = {part.kind for part in options_of(holder) if isinstance(part, Instance) and not part.exact}
        extended = (names for parent, names in self.extended.items() if declared.intersection(parent.__mro__))
        return attribute in self.added or any(attribute in names for names in extended)

    def may_be_reused(self, name: str, attribute: str) -> bool:
        """Return whether a related object has the attribute, as when `graph` also names its builder."""
        others = () if name in self._bound_here else self._related[name]
        resolved = filter(None, (members.resolve(other, attribute) for other in others))
        return any(not fault for _, fault in resolved)
