"""Infers the value of each expression, and how a condition narrows the names in it."""

import ast
import builtins
import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace

from verify_claims_worker.docs import annotations, arguments, calls, members, narrowing, results
from verify_claims_worker.docs.modules import Found
from verify_claims_worker.docs.notes import Notes
from verify_claims_worker.docs.page_history import PageHistory
from verify_claims_worker.docs.scope import Scope, bind, dotted_name
from verify_claims_worker.docs.unresolved import Unresolved
from verify_claims_worker.docs.use_checks import UseChecks
from verify_claims_worker.docs.values import (
    Instance,
    Live,
    PageClass,
    PageInstance,
    Super,
    Value,
    class_in,
    either,
    is_standard,
    made_by,
    mark_as_page_value,
    unaliased,
)
from verify_claims_worker.introspection import source
from verify_claims_worker.introspection.source import bindings

_AWAITING = ("asyncio.run", "asyncio.create_task", "asyncio.gather", "asyncio.wait_for")


class Expressions:
    def __init__(self, notes: Notes, guess: Callable[[str], Value]) -> None:
        self.notes = notes
        self.scope: Scope = {}
        self.lines: list[str] = []
        self.inside: PageClass | None = None
        """The class whose method is being read."""
        self._guess = guess
        self.history = PageHistory()
        self.checks = UseChecks(notes, self.history)
        self.unresolved = Unresolved(notes)

    def value(self, node: ast.expr) -> Value:
        reader: Callable[[ast.expr], Value] | None = getattr(self, f"_{type(node).__name__.lower()}", None)
        if reader:
            return reader(node)
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.value(child)
        return None

    def declared(self, annotation: ast.expr | None) -> Value:
        return mark_as_page_value(annotations.from_syntax(annotation, annotations.Context(self.value)))

    def record(self, line: int, column: int, name: str, found: Found | None, holder: Value = None) -> Value:
        if found is None:
            return None
        value, fault = found
        if not _is_outside_target(holder, found) and not (fault and self.history.may_add(holder, name)):
            self.notes.use(line, column, name, fault)
        return value

    @contextlib.contextmanager
    def branch(self, known: Scope | None = None) -> Iterator[Scope]:
        """Yield a copy of the scope in which to analyse a branch, and restore the scope afterwards."""
        outer = self.scope
        self.scope = inner = outer | (known or {})
        try:
            yield inner
        finally:
            self.scope = outer

    def assign(self, target: ast.expr, value: Value, written: ast.expr | None = None) -> None:
        """Bind the target. `written` is the expression that the value comes from."""
        if isinstance(target, (ast.Tuple, ast.List)):
            for part, item in zip(target.elts, results.unpack(value, len(target.elts)), strict=True):
                self.assign(part, item, written)
        elif isinstance(target, ast.Starred):
            self.assign(target.value, None)
        elif isinstance(target, ast.Attribute):
            holder = self.value(target.value)
            self.record(*_end(target), target.attr, members.check_assignment(holder, target.attr))
            if isinstance(written, ast.Constant) and (found := members.resolve(holder, target.attr)):
                self.checks.sources[target] = holder
                self.checks.assigned(target, found[0], written)
            if isinstance(holder, PageInstance):
                held = holder.kind.members
                held[target.attr] = either([held[target.attr], value]) if target.attr in held else value
            else:
                self.history.note_added(holder, target.attr)
        elif isinstance(target, ast.Subscript):
            self.value(target.value)
        if name := dotted_name(target):
            bind(self.scope, name, value)
            self.history.note_binding(name, value)
            if value is None and written:
                self.unresolved.bind(self.scope, name, written)

    def _name(self, node: ast.Name) -> Value:
        if node.id in self.scope:
            self.unresolved.name(self.scope, node)
            return unaliased(self.scope[node.id])
        if node.id in vars(builtins):
            return Live(vars(builtins)[node.id], f"builtins:{node.id}")
        return unaliased(self._guess(node.id))

    def _attribute(self, node: ast.Attribute) -> Value:
        holder = self.checks.sources[node] = self.value(node.value)
        if (name := dotted_name(node)) in self.scope:
            return self.scope[name]
        found = members.resolve(holder, node.attr)
        fault = found[1] if found and isinstance(node.value, ast.Name) else None
        if (
            fault
            and fault.kind == "attribute"
            and self.history.may_be_reused(ast.unparse(node.value), node.attr)
        ):
            found = None, replace(fault, sure=False)
        self.unresolved.attribute(node, holder, found)
        return self.record(*_end(node), node.attr, found, holder)

    def _subscript(self, node: ast.Subscript) -> Value:
        holder = self.value(node.value)
        self.value(node.slice)
        if (name := dotted_name(node)) in self.scope:
            return self.scope[name]
        self.checks.member(node, holder)
        return self.unresolved.through(node, node.value, holder, results.infer_subscript(holder, node.slice))

    def _call(self, node: ast.Call) -> Value:
        match node:
            case ast.Call(func=ast.Name("super")):
                parent = self.inside and len(self.inside.owners()) == 1 and self.inside.parent
                return Super(parent) if parent else None
            case ast.Call(
                func=ast.Name("hasattr" | "setattr" | "getattr"), args=[subject, ast.Constant(str(name)), *_]
            ):
                with self.notes.muted():
                    self.history.note_added(self.value(subject), name)
        callee = self.checks.sources[node] = self.value(node.func)
        given = [self.value(argument) for argument in node.args]
        named = {keyword.value: self.value(keyword.value) for keyword in node.keywords}
        calls.check(node, callee, self.notes, abbreviated=calls.is_abbreviated(node, self.lines))
        arguments.check(node, callee, dict(zip(node.args, given, strict=True)) | named, self.notes)
        self.checks.called(node.func, callee)
        if given and dotted_name(node.func) in _AWAITING:
            self.checks.form(node.args[0], given[0], "await")
        starred = any(isinstance(argument, ast.Starred) for argument in node.args)
        value = made_by(callee, results.infer_call(callee, [] if starred else given))
        self.checks.result(node, callee, value)
        self.unresolved.call(node, callee, value)
        return value

    def _compare(self, node: ast.Compare) -> Value:
        sides = [(side, self.value(side)) for side in (node.left, *node.comparators)]
        match node:
            case ast.Compare(ops=[ast.Eq() | ast.NotEq()]):
                for (side, value), (other, _) in (sides, sides[::-1]):
                    self.checks.compared(side, value, [other])
            case ast.Compare(
                ops=[ast.In() | ast.NotIn()],
                comparators=[ast.Tuple(items) | ast.List(items) | ast.Set(items)],
            ):
                self.checks.compared(*sides[0], items)
        return None

    def item_of(self, loop: ast.For | ast.AsyncFor | ast.comprehension) -> Value:
        is_async = isinstance(loop, ast.AsyncFor) or getattr(loop, "is_async", False)
        value = self.value(loop.iter)
        self.checks.form(loop.iter, value, "async for" if is_async else "for")
        return self.unresolved.through(loop.iter, loop.iter, value, results.infer_item(value))

    def _await(self, node: ast.Await) -> Value:
        value = self.value(node.value)
        self.checks.form(node.value, value, "await")
        return self.unresolved.through(node, node.value, value, results.infer_await(value))

    def _namedexpr(self, node: ast.NamedExpr) -> Value:
        value = self.value(node.value)
        self.assign(node.target, value, node.value)
        return value

    def _tuple(self, node: ast.Tuple) -> Value:
        items = tuple(self.value(item) for item in node.elts)
        return None if any(isinstance(item, ast.Starred) for item in node.elts) else Instance(tuple, items)

    def _list(self, node: ast.List) -> Value:
        item = either([self.value(item) for item in node.elts])
        return item and Instance(list, (item,), exact=True)

    def _ifexp(self, node: ast.IfExp) -> Value:
        self.value(node.test)
        sides = []
        for side, holds in ((node.body, True), (node.orelse, False)):
            with self.branch(self.implied(node.test, holds)):
                sides.append(self.value(side))
        return either(sides)

    def _boolop(self, node: ast.BoolOp) -> Value:
        sides = []
        with self.branch() as scope:
            for side in node.values:
                sides.append(self.value(side))
                scope.update(self.implied(side, isinstance(node.op, ast.And)))
        self.scope.update({name: scope.get(name) for name, _ in bindings(node.values)})
        return either(sides)

    def _lambda(self, node: ast.Lambda) -> Value:
        with self.branch({name: None for name, _ in bindings([node.args])}):
            self.value(node.body)
        return None

    def _listcomp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        with self.branch() as scope:
            for loop in node.generators:
                self.assign(loop.target, self.item_of(loop), loop.iter)
                for condition in loop.ifs:
                    self.value(condition)
                    scope.update(self.implied(condition, True))
            if isinstance(node, ast.DictComp):
                return Instance(dict, (self.value(node.key), self.value(node.value)), exact=True)
            item = self.value(node.elt)
        return Instance(list, (item,), exact=True) if isinstance(node, ast.ListComp) else None

    _setcomp = _generatorexp = _dictcomp = _listcomp

    def implied(self, test: ast.expr, holds: bool) -> Scope:
        """Return the narrowed names, given that the already analysed `test` evaluates to `holds`."""
        return narrowing.implied(test, holds, self.instance_of, self.checks.sources.get)

    def instance_of(self, kinds: ast.expr) -> Value:
        """Return an instance of the second argument of `isinstance`, or of a pattern's class."""
        if isinstance(kinds, ast.Tuple):
            return either(map(self.instance_of, kinds.elts))
        with self.notes.muted():
            return self.declared(kinds)


def _end(node: ast.Attribute) -> tuple[int, int]:
    """Return the position of the attribute's name, which may be many lines into a chain of calls."""
    return node.end_lineno or node.lineno, node.end_col_offset or 0


def _is_outside_target(holder: Value, found: Found) -> bool:
    """Return whether the name was found in the standard library or the page, not in the target."""
    if found[1] is not None:
        return False
    if isinstance(holder, Live) and not class_in(holder):
        return source.is_standard(holder.path.partition(":")[0])
    if isinstance(holder, Instance):
        return is_standard(holder.kind)
    own = holder.kind if isinstance(holder, PageInstance) else holder
    return isinstance(own, PageClass) and own.parent is None
