"""What a page's earlier snippets did with their names and attributes. This only ever suppresses a finding."""

import ast
import itertools
from collections import defaultdict

from verify_claims_worker.docs import members
from verify_claims_worker.docs.scope import Scope
from verify_claims_worker.docs.values import Instance, Value, options_of

_RECENT_SNIPPETS = 2


class PageHistory:
    def __init__(self) -> None:
        self.snippets: list[list[ast.stmt]] = []
        """The whole page, for the checks that look ahead."""
        self._current: list[ast.stmt] = []
        self._added: dict[str, list[Value]] = defaultdict(list)
        """For each attribute that the page itself sets or tests for, the objects on which it does so."""
        self.extended: dict[type, set[str]] = defaultdict(set)
        """The attributes that the page's subclasses add to each installed class."""
        self._related: dict[str, set[Instance]] = defaultdict(set)
        self._mentioned: list[set[str]] = []
        self._bound_here: set[str] = set()

    def begin_snippet(self, body: list[ast.stmt]) -> None:
        names = {node.id for part in body for node in ast.walk(part) if isinstance(node, ast.Name)}
        self._mentioned = [*self._mentioned[-_RECENT_SNIPPETS:], names]
        self._bound_here = set()
        self._current = body

    def from_here(self) -> list[list[ast.stmt]]:
        """Return the current snippet and those after it."""
        return list(itertools.dropwhile(lambda body: body is not self._current, self.snippets))

    def uses_name(self, name: str) -> bool:
        """Return whether the page refers to a method of this name, anywhere."""
        nodes = (node for body in self.snippets for part in body for node in ast.walk(part))
        return any(
            name in (getattr(node, field, None) for field in ("attr", "id", "value")) for node in nodes
        )

    def is_from_earlier(self, node: ast.expr) -> bool:
        """Return whether the expression starts from a name that only an earlier snippet binds."""
        return (root := _root(node)) in self._related and root not in self._bound_here

    def earlier_values(self, node: ast.expr) -> set[Instance]:
        """Return what the name that the expression starts from has stood for."""
        return self._related.get(_root(node), set())

    def note_added(self, holder: Value, attribute: str) -> None:
        self._added[attribute].append(holder)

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
        added = self._added.get(attribute, ())
        return any(_may_be_same(holder, other) for other in added) or self.may_extend(holder, attribute)

    def may_extend(self, holder: Value, attribute: str) -> bool:
        declared = {part.kind for part in options_of(holder) if isinstance(part, Instance) and not part.exact}
        extended = (names for parent, names in self.extended.items() if declared.intersection(parent.__mro__))
        return any(attribute in names for names in extended)

    def may_be_reused(self, name: str, attribute: str) -> bool:
        """Return whether a related object has the attribute, as when `graph` also names its builder."""
        others = () if name in self._bound_here else self._related[name]
        resolved = filter(None, (members.resolve(other, attribute) for other in others))
        return any(not fault for _, fault in resolved)


def _root(node: ast.expr) -> str:
    while isinstance(node, (ast.Attribute, ast.Call, ast.Subscript, ast.Await)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _may_be_same(one: Value, other: Value) -> bool:
    """Return False only for instances of unrelated classes."""
    return any(
        not (isinstance(first, Instance) and isinstance(second, Instance))
        or first.kind in second.kind.__mro__
        or second.kind in first.kind.__mro__
        for first in options_of(one)
        for second in options_of(other)
    )
