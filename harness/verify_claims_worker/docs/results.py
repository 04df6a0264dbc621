"""Infers the result of a call, an `await`, a `with`, a loop or a subscript."""

import ast
import collections.abc as abc
import contextlib
import inspect
import typing
from dataclasses import replace
from typing import Any

from verify_claims_worker.docs import annotations, members
from verify_claims_worker.docs.values import (
    Instance,
    Live,
    Method,
    OneOf,
    PageClass,
    PageFunction,
    PageInstance,
    Value,
    class_in,
    coroutine,
    either,
    is_coroutine,
    is_standard,
)
from verify_claims_worker.introspection import callees, source
from verify_claims_worker.introspection.fields import typed_keys

_MANAGERS = (contextlib.AbstractContextManager, contextlib.AbstractAsyncContextManager)


def infer_call(callee: Value, arguments: abc.Sequence[Value] = ()) -> Value:
    match callee:
        case OneOf(options):
            return either(infer_call(option, arguments) for option in options)
        case PageClass():
            return PageInstance(callee)
        case PageFunction(returns):
            return returns
        case Method(function=None):
            return _of_mapping(callee, arguments)
        case Method():
            return _of_function(callee.function, callee, arguments)
        case Instance():
            return _call_dunder(callee, "__call__")
        case Live(thing) if source.is_standard(getattr(thing, "__module__", None)):
            return _of_standard(thing, arguments)
        case Live(thing):
            return _instantiate(thing) if callees.is_class(thing) else _of_function(thing, None, arguments)
    return None


def _instantiate(kind: type) -> Value:
    if issubclass(kind, type) or typed_keys(kind) is not None:
        return None
    return None if callees.constructor(kind) is source.NOTHING else Instance(kind, exact=True)


def _of_standard(function: Any, arguments: abc.Sequence[Value]) -> Value:
    name = f"{source.package_of(function)}.{getattr(function, '__name__', '')}"
    if not arguments:
        return None
    if name == "asyncio.run":
        return infer_await(arguments[0])
    if name in ("builtins.list", "builtins.sorted", "builtins.reversed", "builtins.iter"):
        return Instance(list, (infer_item(arguments[0]),), exact=True)
    if name == "builtins.enumerate":
        return Instance(abc.Iterator, (Instance(tuple, (None, infer_item(arguments[0]))),))
    return infer_item(arguments[0]) if name == "builtins.next" and len(arguments) == 1 else None


def _of_mapping(method: Method, arguments: abc.Sequence[Value]) -> Value:
    if len(pair := method.receiver.arguments) != 2:
        return None
    if method.name == "get" and len(arguments) == 1:
        return pair[1]
    items = {"keys": pair[0], "values": pair[1], "items": Instance(tuple, pair)}
    return Instance(abc.Iterable, (items[method.name],)) if method.name in items else None


def _of_function(outer: Any, method: Method | None, arguments: abc.Sequence[Value]) -> Value:
    function = callees.unwrap(outer)
    if not inspect.isfunction(function) or "__wrapped__" in vars(function):
        return None
    receiver = method and (method.own or method.receiver)
    context = annotations.module_context(function.__globals__, receiver)
    context = replace(context, variables=_variables(function, method, arguments, context))
    value = annotations.from_object(function.__annotations__.get("return"), context)
    if method and _returns_self(function):
        value = receiver
    if inspect.iscoroutinefunction(function):
        value = coroutine(value)
    elif function.__code__.co_flags & _GENERATORS:
        value = _generator(function, value)
    wrappers = []
    while outer is not function:
        wrappers.append(outer)
        outer = outer.__wrapped__
    for wrapper in reversed(wrappers):
        value = _through_wrapper(wrapper, value)
    return value


def _generator(function: Any, declared: Value) -> Value:
    kind = abc.AsyncGenerator if inspect.isasyncgenfunction(function) else abc.Generator
    return Instance(kind, (_argument(declared, (abc.Iterable, abc.AsyncIterable)),), exact=True)


def _returns_self(function: Any) -> bool:
    """Return whether the method returns `self`. Fluent methods often declare their class, or nothing."""
    if function.__code__.co_varnames[:1] != ("self",) or function.__code__.co_flags & _GENERATORS:
        return False
    declared = function.__annotations__.get("return")
    home = function.__qualname__.partition(".")[0]
    if declared is not None and home not in str(declared):
        return False
    node = source.definition(function)
    returns = [
        part
        for part in source.statements(node.body if node else [], nested=False)
        if isinstance(part, ast.Return)
    ]
    return bool(returns) and all(part.value and ast.unparse(part.value) == "self" for part in returns)


_GENERATORS = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR


def _through_wrapper(wrapper: Any, value: Value) -> Value:
    if not inspect.isfunction(wrapper):
        return value
    if wrapper.__globals__.get("__name__") == "contextlib":
        if wrapper.__code__.co_name != "helper":
            return value
        is_async = "_AsyncGeneratorContextManager" in wrapper.__code__.co_names
        return Instance(_MANAGERS[is_async], (infer_item(value),), exact=True)
    node = source.definition(wrapper)
    body = source.statements(node.body if node else [], nested=False)
    returned = [_passed_on(part.value, wrapper, value) for part in body if isinstance(part, ast.Return)]
    # A wrapper with a second way out may run the coroutine itself.
    result = either(returned if is_coroutine(value) else filter(None, returned))
    return coroutine(result) if inspect.iscoroutinefunction(wrapper) else result


def _passed_on(result: ast.expr | None, wrapper: Any, value: Value) -> Value:
    """Return the value of a wrapper's `return wrapped(…)` or `return await wrapped(…)`."""
    if isinstance(result, ast.Await):
        return infer_await(_passed_on(result.value, wrapper, value))
    calls = (
        isinstance(result, ast.Call) and callees.resolve(result.func, wrapper, None) is wrapper.__wrapped__
    )
    return value if calls else None


def _variables(
    function: Any, method: Method | None, arguments: abc.Sequence[Value], context: annotations.Context
) -> dict[Any, Value]:
    """Bind type variables from the receiver, and from parameters declared as `T` or `type[T]`."""
    variables = annotations.type_variables(method.receiver) if method else {}
    bound = [context.receiver] if method and method.binding in ("instance", "class") else []
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    for index, (name, argument) in enumerate(zip(names, [*bound, *arguments], strict=False)):
        variable, of_class = _variable_in(function.__annotations__.get(name), function.__globals__)
        if variable is not None and variable not in variables:
            kind = class_in(argument)
            made = (
                PageInstance(argument)
                if isinstance(argument, PageClass)
                else Instance(kind)
                if kind
                else None
            )
            variables[variable] = made if of_class and index >= len(bound) else argument
    return variables


def _variable_in(annotation: Any, namespace: dict[str, Any]) -> tuple[Any, bool]:
    of_class = typing.get_origin(annotation) is type
    if of_class:
        annotation = next(iter(typing.get_args(annotation)), None)
    elif isinstance(annotation, str):
        of_class = annotation.lower().startswith("type[")
        annotation = namespace.get(annotation[5:-1] if of_class else annotation)
    return annotation if isinstance(annotation, typing.TypeVar) else None, of_class


def _call_dunder(value: Value, name: str) -> Value:
    found = members.resolve(value, name)
    return infer_call(found[0]) if found and isinstance(found[0], Method) and found[0].function else None


def _argument(value: Value, kinds: tuple[type, ...], index: int = 0) -> Value:
    if isinstance(value, Instance) and is_standard(value.kind) and issubclass(value.kind, kinds):
        return value.arguments[index] if value.arguments else None
    return None


def infer_await(value: Value) -> Value:
    if isinstance(value, OneOf):
        return either(map(infer_await, value.options))
    return _argument(value, (abc.Awaitable,), -1)


def infer_with(value: Value, *, is_async: bool) -> Value:
    if isinstance(value, Instance) and is_standard(value.kind):
        return _argument(value, _MANAGERS)
    return infer_await(_call_dunder(value, "__aenter__")) if is_async else _call_dunder(value, "__enter__")


def infer_item(value: Value) -> Value:
    """Return the item that `for` or `async for` takes from the value."""
    if isinstance(value, OneOf):
        return either(map(infer_item, value.options))
    if not isinstance(value, Instance):
        return None
    if value.kind is tuple:
        return either(value.arguments[:1] if value.arguments[1:] == (None,) else value.arguments)
    if is_standard(value.kind):
        return _argument(value, (abc.Iterable, abc.AsyncIterable))
    for name in ("__iter__", "__aiter__"):
        if isinstance(iterator := _call_dunder(value, name), Instance) and is_standard(iterator.kind):
            return infer_item(iterator)
    return _call_dunder(value, "__next__") or infer_await(_call_dunder(value, "__anext__"))


def infer_subscript(value: Value, index: ast.expr) -> Value:
    if class_in(value) or isinstance(value, PageClass):
        generic = isinstance(value, Live) and hasattr(value.thing, "__class_getitem__")
        return value if generic or isinstance(value, PageClass) else None
    if not isinstance(value, Instance) or not is_standard(value.kind):
        return None if isinstance(index, ast.Slice) else _call_dunder(value, "__getitem__")
    if isinstance(index, ast.Slice):
        return value if value.kind is list else None
    if value.kind is tuple:
        parts = unpack(value, len(value.arguments))
        position = index.value if isinstance(index, ast.Constant) else None
        return parts[position] if isinstance(position, int) and position < len(parts) else None
    return _argument(value, (abc.Mapping,), -1) or _argument(value, (abc.Sequence,))


def unpack(value: Value, count: int) -> list[Value]:
    if isinstance(value, Instance) and value.kind is tuple and len(value.arguments) == count:
        return list(value.arguments)
    return [None] * count
