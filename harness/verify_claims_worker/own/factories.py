"""Calls a graph's factory as a server would."""

import contextlib
import inspect
import re
import typing
from collections.abc import Awaitable, Callable
from typing import Any

from verify_claims_worker.own import hints
from verify_claims_worker.protocol import CannotObserve, Message

Wait = Callable[[Awaitable[Any]], Any]
"""Runs a coroutine on the run's one event loop."""
Supply = Callable[[str, Message], Any]
"""Gives an argument by its role, or raises KeyError."""

# The words in a type such as `dict[str, Any] | None`, as `str` gives it.
_MAPPINGS = {"dict", "Dict", "Mapping", "MutableMapping", "Any", "object"}
_VAGUE_TYPE = {*_MAPPINGS, "class", "str", "None", "Optional", "Union"}
_RUNTIME = re.compile(r"\b(Server|_Execution|_Read)Runtime\b")
_held = contextlib.AsyncExitStack()  # what a factory opened stays open for the run


def roles(factory: Any, action: Message) -> dict[str, str]:
    """Return what each parameter is for: "runtime", "config", or else its own name."""
    types = {one.name: hints.hint_of(one, factory) for one in _parameters(factory)}
    others = [one for one in _parameters(factory) if not _RUNTIME.search(str(types[one.name]))]
    found = dict.fromkeys(types, "runtime")
    for one in others:
        # LangGraph's server passes the config to the one parameter beside the runtime, whatever its name.
        by_place = len(others) == 1 and one.name not in ("checkpointer", "store")
        by_place &= action["served"] or (one.default is one.empty and not isinstance(factory, type))
        if _is_for_config(one, types[one.name], action, by_place=by_place):
            found[one.name] = "config"
        else:
            found[one.name] = "" if one.name in ("config", "runtime") else one.name
    return found


def _parameters(factory: Any) -> list[inspect.Parameter]:
    parameters = inspect.signature(factory).parameters.values()
    return [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]


def _is_for_config(parameter: inspect.Parameter, hint: Any, action: Message, *, by_place: bool) -> bool:
    """Return whether the parameter takes the framework's config, and not the app's own settings.

    An optional one that is a plain dict or has no type may be either. It counts only if the step has a
    config, or the app is written for a server.
    """
    classes = (hint, *typing.get_args(hint))
    if "RunnableConfig" in str(hint) or any(
        "configurable" in getattr(one, "__annotations__", ()) for one in classes
    ):
        return True
    words = set(re.findall(r"(\w+)\b(?!\.)", str(hint)))
    is_vague = hint is parameter.empty or (words <= _VAGUE_TYPE and bool(words & _MAPPINGS))
    may_be = is_vague and (by_place or parameter.name == "config")
    if parameter.default is parameter.empty:
        return may_be or (by_place and action["served"])
    return may_be and bool(action["config"] or action["served"]) and parameter.default in (None, {})


def call(factory: Any, action: Message, supply: Supply, wait: Wait, shown: str) -> Any:
    positional, named, role = [], {}, roles(factory, action)
    for parameter in _parameters(factory):
        name, value = parameter.name, parameter.default
        given = (
            _with_context(action, hints.hint_of(parameter, factory)) if role[name] == "runtime" else action
        )
        with contextlib.suppress(KeyError):
            value = supply(role[name], given)
        if value is parameter.empty:
            advice = f"Give it as a literal, as in '{shown}({name}=…)', or name a function that needs none."
            raise CannotObserve(f'{shown} needs the argument "{name}". {advice}')
        if parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(value)
        elif value is not parameter.default:
            named[name] = value
    return entered(factory(*positional, **named), wait)


def _with_context(action: Message, runtime: Any) -> Message:
    """Return the action with its context as the class that `ServerRuntime[Context]` names."""
    kind = next(filter(hints.is_record, typing.get_args(runtime)), None)
    if kind is None or action["context"] is None:
        return action
    return action | {"context": hints.build(kind, action["context"])}


def entered(made: Any, wait: Wait) -> Any:
    """Return what a coroutine or a context manager gives, and anything else as it is."""
    if inspect.isawaitable(made):
        made = wait(made)
    if isinstance(made, contextlib.AbstractAsyncContextManager):
        return wait(_held.enter_async_context(made))
    return _held.enter_context(made) if isinstance(made, contextlib.AbstractContextManager) else made
