"""Analyses statements in order, so that each name has the value that the page last gave it."""

import ast
from collections import Counter
from collections.abc import Callable

from verify_claims_worker.docs import guards, import_checks, members, notes, overrides, patterns, results
from verify_claims_worker.docs.expressions import Expressions
from verify_claims_worker.docs.scope import Scope, bind, dotted_name, merge_scopes
from verify_claims_worker.docs.values import (
    Lost,
    PageClass,
    PageFunction,
    PageInstance,
    Value,
    coroutine,
    either,
)
from verify_claims_worker.introspection import source
from verify_claims_worker.introspection.source import Function, bindings

_LEAVING = (ast.Return, ast.Raise, ast.Continue, ast.Break)
_UNCHANGED_BY = ("dataclass", "staticmethod", "classmethod", "override", "final")


class Statements:
    def __init__(self, read: Expressions) -> None:
        self._read = read
        self._returns: list[Value] = []
        self._last_bound: dict[str, int] = {}

    def snippet(self, body: list[ast.stmt]) -> None:
        self._returns = []
        self._read.history.begin_snippet(body)
        self._last_bound = _last_bound(body)
        self._block(body)

    def _block(self, body: list[ast.stmt]) -> None:
        for statement in body:
            name = type(statement).__name__.lower().removeprefix("async").removesuffix("star")
            reader: Callable[[ast.stmt], None] = getattr(self, f"_{name}", self._other)
            reader(statement)

    def _other(self, node: ast.stmt) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr) and not isinstance(
                getattr(child, "ctx", None), (ast.Store, ast.Del)
            ):
                self._read.value(child)
        self._forget([node])

    def _expr(self, node: ast.Expr) -> None:
        self._read.value(node.value)

    def _forget(self, nodes: list[ast.stmt]) -> None:
        for name, _ in bindings(nodes):
            bind(self._read.scope, name, None)

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for name, value in import_checks.bound_by(node, self._read.notes):
            if isinstance(value, Lost):
                self._read.unresolved.imported(self._read.scope, name, value)
            else:
                bind(self._read.scope, name, value)

    _importfrom = _import

    def _assign(self, node: ast.Assign) -> None:
        value = self._read.value(node.value)
        for target in node.targets:
            self._read.assign(target, value, node.value)
        match node:
            case ast.Assign(targets=[ast.Name(name)], value=ast.Call(func=ast.Attribute(value=receiver))):
                with self._read.notes.muted():
                    self._read.history.note_binding(
                        name, None if dotted_name(receiver) == name else self._read.value(receiver)
                    )

    def _annassign(self, node: ast.AnnAssign) -> None:
        declared = self._read.declared(node.annotation)
        value = self._read.value(node.value) if node.value else None
        self._read.assign(node.target, value or declared, node.value)

    def _return(self, node: ast.Return) -> None:
        self._returns.append(self._read.value(node.value) if node.value else None)

    def _assert(self, node: ast.Assert) -> None:
        self._read.value(node.test)
        self._read.scope.update(self._read.implied(node.test, True))

    def _branch(self, body: list[ast.stmt], known: Scope | None = None) -> list[Scope]:
        """Return the scope after the block, or no scope if the block returns, raises or jumps."""
        with self._read.branch(known) as scope:
            self._block(body)
        return [] if body and isinstance(body[-1], _LEAVING) else [scope]

    def _join(self, branches: list[Scope]) -> None:
        if branches:
            after = merge_scopes(branches)
            self._read.scope.clear()
            self._read.scope.update(after)

    def _if(self, node: ast.If) -> None:
        read = self._read
        read.value(node.test)
        with read.notes.expecting(guards.faults_guarded_by(node.test)):
            taken = self._branch(node.body, read.implied(node.test, True))
            self._join(taken + self._branch(node.orelse, read.implied(node.test, False)))

    def _enter_loop(self, body: list[ast.stmt]) -> None:
        """Give each name that the body binds either its value so far or that from an earlier iteration."""
        counts = Counter(name for name, _ in bindings(body))
        known = {name: self._read.scope.get(name) for name, count in counts.items() if count == 1}
        known = {name: value for name, value in known.items() if value}
        self._forget(body)
        if known and not self._read.notes.is_muted:  # or nested loops would take exponential time
            with self._read.notes.muted():
                for after in self._branch(body):
                    self._read.scope.update({name: either([known[name], after.get(name)]) for name in known})

    def _for(self, node: ast.For | ast.AsyncFor) -> None:
        item = self._read.item_of(node)
        self._read.assign(node.target, item, node.iter)
        self._enter_loop(node.body)
        self._read.assign(node.target, item, node.iter)
        self._join([dict(self._read.scope), *self._branch(node.body)])
        self._block(node.orelse)

    def _while(self, node: ast.While) -> None:
        self._enter_loop(node.body)
        self._read.value(node.test)
        self._join([dict(self._read.scope), *self._branch(node.body, self._read.implied(node.test, True))])
        self._block(node.orelse)

    def _with(self, node: ast.With | ast.AsyncWith) -> None:
        expected: frozenset[notes.Kind] = frozenset()
        for item in node.items:
            manager = self._read.value(item.context_expr)
            is_async = isinstance(node, ast.AsyncWith)
            self._read.checks.form(item.context_expr, manager, "async with" if is_async else "with")
            if item.optional_vars:
                entered = results.infer_with(manager, is_async=is_async)
                self._read.unresolved.through(item.context_expr, item.context_expr, manager, entered)
                self._read.assign(item.optional_vars, entered, item.context_expr)
            expected |= guards.faults_suppressed_by(item.context_expr)
        with self._read.notes.expecting(expected):
            self._block(node.body)

    def _try(self, node: ast.Try) -> None:
        expected = frozenset(kind for handler in node.handlers for kind in guards.caught_by(handler.type))
        with self._read.notes.expecting(expected):
            branches = self._branch(node.body)
        with self._read.branch(branches[0] if branches else None):
            branches = self._branch(node.orelse)
        # A name that a handler does not bind keeps its value from the body, or is not used again.
        for handler in node.handlers:
            with self._read.branch(branches[0] if branches else None) as scope:
                if handler.type:
                    self._read.value(handler.type)
                if handler.type and handler.name:
                    bind(scope, handler.name, self._read.instance_of(handler.type))
                with self._read.notes.expecting(guards.caught_by(handler.type) - notes.CALLING):
                    branches += self._branch(handler.body)
        self._join(branches)
        self._block(node.finalbody)

    def _match(self, node: ast.Match) -> None:
        subject, name = self._read.value(node.subject), dotted_name(node.subject)
        branches = [dict(self._read.scope)]
        for case in node.cases:
            self._read.checks.compared(node.subject, subject, patterns.constants(case.pattern))
            with self._read.branch() as scope:
                narrowed = patterns.match_pattern(self._read, case.pattern, subject)
                scope.update({name: narrowed} if name else {})
                if case.guard:
                    self._read.value(case.guard)
                branches += self._branch(
                    case.body, self._read.implied(case.guard, True) if case.guard else {}
                )
        self._join(branches)

    def _functiondef(self, node: Function, owner: PageClass | None = None) -> None:
        read = self._read
        decorators = [read.value(decorator) for decorator in node.decorator_list]
        for default in filter(None, (*node.args.defaults, *node.args.kw_defaults)):
            read.value(default)
        declared = read.declared(node.returns)
        inferred = self._function_body(node, owner)
        returns = declared if node.returns else inferred
        value: Value = PageFunction(coroutine(returns) if isinstance(node, ast.AsyncFunctionDef) else returns)
        if any(isinstance(part, (ast.Yield, ast.YieldFrom)) for part in ast.walk(node)):
            value = PageFunction(declared)
        for written, decorator in reversed(list(zip(node.decorator_list, decorators, strict=True))):
            if not _leaves_unchanged(written):
                value = None if owner else results.infer_call(decorator, [value])
        bind(owner.members if owner else read.scope, node.name, value)

    def _function_body(self, node: Function, owner: PageClass | None) -> Value:
        read = self._read
        # The function runs later, so a name that the snippet rebinds afterwards may have either value.
        known: Scope = {
            name: None for name, line in self._last_bound.items() if line > node.lineno and name in read.scope
        }
        known |= dict.fromkeys(read.history.stale_names(read.scope))
        local = _last_bound(node.body)
        known |= dict.fromkeys([*local, *(name for name, _ in bindings([node.args]))])
        parameters = [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]
        known |= {parameter.arg: read.declared(parameter.annotation) for parameter in parameters}
        if owner and parameters and parameters[0].arg == "self":
            known["self"] = PageInstance(owner)
        outer = self._returns, self._last_bound, read.inside
        self._returns, self._last_bound, read.inside = [], local, owner
        with read.branch() as scope:
            for name, value in known.items():
                bind(scope, name, value)
            for parameter in parameters:
                read.history.note_binding(parameter.arg)
            self._block(node.body)
        returned = either(self._returns)
        self._returns, self._last_bound, read.inside = outer
        for part in source.statements(node.body):
            if isinstance(part, (ast.Global, ast.Nonlocal)):
                read.scope.update(dict.fromkeys(part.names))
        return returned

    def _classdef(self, node: ast.ClassDef) -> None:
        read = self._read
        for expression in (*node.decorator_list, *(keyword.value for keyword in node.keywords)):
            read.value(expression)
        own = PageClass([read.value(base) for base in node.bases])
        if own.parent:
            read.history.extended[own.parent].update(name for name, _ in bindings(node.body))
        methods = [part for part in node.body if isinstance(part, Function)]
        with read.branch():
            self._block([part for part in node.body if not isinstance(part, Function)])
        own.members = {name: None for name, _ in bindings(node.body)}
        for part in node.body:
            if isinstance(part, ast.AnnAssign) and isinstance(part.target, ast.Name):
                with read.notes.muted():
                    own.members[part.target.id] = members.hide_descriptor(read.declared(part.annotation))
        overrides.check(methods, own, read.notes, read.history.uses_name)
        bind(read.scope, node.name, own if all(map(_leaves_unchanged, node.decorator_list)) else None)
        # A decorator may be one of the class's own names, as in `@value.setter`.
        with read.branch({name: None for name in own.members if name not in read.scope}):
            for method in sorted(methods, key=lambda method: method.name != "__init__"):
                self._functiondef(method, own)


def _last_bound(body: list[ast.stmt]) -> dict[str, int]:
    lines: dict[str, int] = {}
    for name, node in bindings(body):
        # Importing a name again does not change its meaning.
        line = 0 if isinstance(node, (ast.Import, ast.ImportFrom)) else getattr(node, "lineno", 0)
        lines[name] = max(line, lines.get(name, 0))
    return lines


def _leaves_unchanged(decorator: ast.expr) -> bool:
    name = dotted_name(decorator.func if isinstance(decorator, ast.Call) else decorator) or ""
    return name.rpartition(".")[2] in _UNCHANGED_BY
