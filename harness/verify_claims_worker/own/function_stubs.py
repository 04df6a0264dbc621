"""Replaces functions and methods of an app or its libraries, which the user gives by their dotted names.

A Python function keeps its identity and gets new code. So the stub also holds where the function was taken
before, as by `from x import f`, and its decorators, such as `contextmanager`, still apply.
"""

import contextlib
import difflib
import functools
import importlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.own import stub_results
from verify_claims_worker.own.import_hooks import when_defined
from verify_claims_worker.own.watching import Watch
from verify_claims_worker.protocol import CannotObserve, Message

_PLUMBING = ("self", "cls", "run_manager", "callbacks")
_TEMPLATE = """
def outer({free}):
    {prefix}def stub(*arguments, **keywords):
        if False:
            [{free}]
        result = "call".__call__(arguments, keywords)
        {ending}
    return stub
"""


class FunctionStubs:
    def __init__(self, names: Iterable[str], watch: Watch) -> None:
        self._watch, self._unmatched = watch, dict.fromkeys(names, "")
        """For each name that has matched nothing so far, a hint."""
        for name in list(self._unmatched):
            for module, rest in _splits(name):
                when_defined(module, rest[0], functools.partial(self._replace, name, rest))

    def require_matches(self) -> None:
        """Raise CannotObserve for a name that is no function. Its module may not have been needed so far."""
        for name in list(self._unmatched):
            try:
                for module, _ in _splits(name):
                    importlib.import_module(module)
            except Exception as error:
                if not (isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}.")):
                    continue  # the module is broken, which the run shows if it matters
            if name in self._unmatched:
                hint = self._unmatched[name] or " Write it as module.function, or module.Class.method."
                raise CannotObserve(f'the stub for "{name}" matches no function.{hint}')

    def _replace(self, name: str, path: list[str], found: Any) -> None:
        for part in path:
            owner, found = found, getattr(found, part, None)
            if found is None and name in self._unmatched:
                near = difflib.get_close_matches(part, dir(owner), n=1)
                self._unmatched[name] = f' Did you mean "{near[0]}"?' if near else ""
            if found is None or inspect.ismodule(found):
                return
        if not callable(found) or not (inspect.isroutine(inspect.unwrap(found)) or isinstance(found, type)):
            self._unmatched[name] = f' It is a {type(found).__name__}. A tool is stubbed under "tools".'
            return
        self._unmatched.pop(name, None)
        inner = inspect.unwrap(getattr(found, "__func__", found))
        if getattr(inner, "_stub_of", None) == name:
            return
        is_own = path[-1] in getattr(owner, "__dict__", ())
        if isinstance(inner, FunctionType) and is_own:
            stub = _make_function(inner, self._answerer(name, inner), found, len(inner.__code__.co_freevars))
            vars(inner).update(__signature__=inspect.signature(inner), _stub_of=name)
            inner.__code__ = stub.__code__
        else:
            self._replace_attribute(name, owner, path[-1], found)

    def _replace_attribute(self, name: str, owner: Any, attribute: str, found: Any) -> None:
        """For a class, native code, or an inherited method, whose code other classes share."""
        call = self._answerer(name, found)
        inner = inspect.unwrap(found)
        stub: Any = _make_function(inner, call, found, 0)
        stub._stub_of = name
        if _is_context_manager(found):
            is_async = inspect.isasyncgenfunction(inner)
            stub = (contextlib.asynccontextmanager if is_async else contextlib.contextmanager)(stub)
        elif isinstance(found, type) and (hasattr(found, "__enter__") or hasattr(found, "__aenter__")):
            stub = functools.wraps(stub)(lambda *given, **named: contextlib.nullcontext(call(given, named)))
        is_bound = inspect.ismethod(found) or isinstance(
            inspect.getattr_static(owner, attribute, 0), staticmethod
        )
        with contextlib.suppress(TypeError, AttributeError, ValueError):
            setattr(owner, attribute, staticmethod(stub) if is_bound and isinstance(owner, type) else stub)
            return
        self._unmatched[name] = " It cannot be replaced, so stub the function that calls it."

    def _answerer(self, name: str, function: Any) -> Callable[[Any, Any], Any]:
        watch, signature = self._watch, inspect.signature(lambda *args, **kwargs: None)
        with contextlib.suppress(ValueError):  # native code may have no signature
            signature = inspect.signature(function)

        def report(method: str, arguments: Message, result: Any) -> None:
            watch.write("gave", name=f"{name}.{method}", arguments=watch.data(arguments), result=result)

        def call(arguments: Any, keywords: Any) -> Any:
            with watch.tool(name, _by_name(signature.bind(*arguments, **keywords))) as run:
                run.gave(run.stand_in())
            try:
                return stub_results.build(run.stand_in(), report)
            except Exception as error:
                why = f'the result of the stub for "{name}" cannot be made: {failures.sentence(error)}'
                watch.write("fault", message=why)  # the app may catch the error
                raise

        return call


def _splits(name: str) -> list[tuple[str, list[str]]]:
    """Return each way to read a dotted name as a module and the attributes in that module."""
    parts = name.split(".")
    return [(".".join(parts[:count]), parts[count:]) for count in range(1, len(parts))]


def _is_context_manager(function: Any) -> bool:
    def is_helper(one: Any) -> bool:
        return getattr(one, "__globals__", None) is vars(contextlib)

    return is_helper(inspect.unwrap(function, stop=is_helper))


def _make_function(inner: Any, call: Callable[[Any, Any], Any], outer: Any, free: int) -> Any:
    """Return a function of the kind of `inner`, whose code needs no globals and has `free` free variables."""
    is_async = inspect.iscoroutinefunction(inner) or inspect.isasyncgenfunction(inner)
    ending = "return result"
    if inspect.isgeneratorfunction(inner) or inspect.isasyncgenfunction(inner):
        items = "[result]" if _is_context_manager(outer) else "result if type(result) is list else [result]"
        ending = f"for item in {items}: yield item"
    names = ", ".join(f"free{number}" for number in range(free))
    scope: dict[str, Any] = {}
    exec(_TEMPLATE.format(free=names, prefix="async " * is_async, ending=ending), scope)
    stub = scope["outer"](*[None] * free)
    constants = tuple(call if one == "call" else one for one in stub.__code__.co_consts)
    stub.__code__ = stub.__code__.replace(co_consts=constants)
    return stub


def _by_name(bound: inspect.BoundArguments) -> Message:
    """Return the arguments that are compared, with the defaults that are plain values."""
    named: Message = {}
    for name, parameter in bound.signature.parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            named |= bound.arguments.get(name, {})
        elif name in bound.arguments:
            named[name] = bound.arguments[name]
        elif isinstance(parameter.default, (str, int, float, type(None))):
            named[name] = parameter.default
    return {name: _without_plumbing(value) for name, value in named.items() if name not in _PLUMBING}


def _without_plumbing(value: Any) -> Any:
    """Of a framework's config or runtime, keep what the user gave. The rest is new in each run."""
    if isinstance(value, Mapping) and isinstance(given := value.get("configurable"), Mapping):
        own = ("__", "checkpoint_")
        return {"configurable": {key: item for key, item in given.items() if not str(key).startswith(own)}}
    is_runtime = type(value).__name__ in ("Runtime", "ToolRuntime") and hasattr(value, "context")
    return {"context": value.context} if is_runtime else value
