"""Loads an app's graph: imports its module, and calls its factory."""

import contextlib
import difflib
import importlib
import inspect
import re
import sys
import traceback
import typing
from collections.abc import Awaitable, Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.modules import load_file
from verify_claims_worker.protocol import TRY_AS_OF, CannotObserve, Message

Wait = Callable[[Awaitable[Any]], Any]
"""Runs a coroutine on the run's one event loop."""

# The words in a type such as `dict[str, Any] | None`, as `str` gives it.
_VAGUE_TYPE = {
    "class",
    "dict",
    "Dict",
    "Mapping",
    "MutableMapping",
    "str",
    "Any",
    "object",
    "None",
    "Optional",
    "Union",
}
_held = contextlib.AsyncExitStack()  # what a factory opened stays open for the run


def find(reference: Message) -> Any:
    """Return the object that `file.py:name` or `module:name` names. The app's own exceptions pass through."""
    try:
        found: Any = _module(reference)
    except Exception as error:
        _raise_if_environment_failed(error, reference)
        raise
    for name in reference["name"].split("."):
        if not hasattr(found, name):
            near = difflib.get_close_matches(name, dir(found), n=1)
            hint = f' Did you mean "{near[0]}"?' if near else ""
            raise CannotObserve(f'{reference["shown"]}: there is no "{name}".{hint}')
        found = getattr(found, name)
    return found


def _module(reference: Message) -> ModuleType:
    name, file = reference["module"], reference["file"]
    taken = name in sys.modules and file  # such as `queue.py`, which the standard library has too
    return importlib.import_module(name) if name and not taken else load_file("app_under_test", file)


def _raise_if_environment_failed(error: Exception, reference: Message) -> None:
    """Raise CannotObserve for a missing or broken dependency. Any other error means a rejected app."""
    lead = f"{reference['shown']} did not load: {failures.sentence(error)}."
    if needs := failures.missing_dependency(error):
        raise CannotObserve(f'{lead} It needs "{needs}": give --project, or add it to the target.') from error
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    bodies = [frame for frame in frames if frame.f_code.co_name == "<module>"]
    if bodies and "site-packages" in Path(bodies[-1].f_code.co_filename).parts:
        broken = bodies[-1].f_globals["__name__"]
        raise CannotObserve(f"{lead} {broken} cannot be imported here. {TRY_AS_OF}") from error


def takes_config(found: Any) -> bool:
    """Return whether `found` is a factory with a parameter that may be for the framework's config."""
    return callable(found) and any(_is_for_config(one, found, configured=True) for one in _parameters(found))


def _parameters(factory: Any) -> list[inspect.Parameter]:
    parameters = inspect.signature(factory).parameters.values()
    return [one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]


def _is_for_config(parameter: inspect.Parameter, factory: Any, *, configured: bool) -> bool:
    """Return whether the parameter takes the framework's config, and not the app's own settings.

    An optional `config` that is a plain dict or has no type may be either. It counts only if `configured`.
    """
    hint, required = parameter.annotation, parameter.default is parameter.empty
    if isinstance(hint, str):
        with contextlib.suppress(Exception):  # the type may be imported for type checkers only
            hint = eval(hint, vars(sys.modules[getattr(factory, "func", factory).__module__]))
    classes = (hint, *typing.get_args(hint))
    if "RunnableConfig" in str(hint) or any(
        "configurable" in getattr(one, "__annotations__", ()) for one in classes
    ):
        return True
    is_vague = hint is parameter.empty or _VAGUE_TYPE.issuperset(re.findall(r"(\w+)\b(?!\.)", str(hint)))
    if required:
        return is_vague and parameter.name == "config"
    return is_vague and parameter.name == "config" and configured and parameter.default in (None, {})


def call_factory(
    factory: Any, supplies: Callable[[str], Any], wait: Wait, shown: str, *, configured: bool
) -> Any:
    """Call the factory as a server would. `supplies(name)` gives an argument, or raises KeyError.

    `configured` says that the step has a config, or that the app is written for a server.
    """
    positional, named = [], {}
    for parameter in _parameters(factory):
        name, value = parameter.name, parameter.default
        with contextlib.suppress(KeyError):
            if _is_for_config(parameter, factory, configured=configured):
                value = supplies("config")
            elif name != "config":
                value = supplies(name)
        if value is parameter.empty:
            advice = "Name a function that needs no argument."
            raise CannotObserve(f'{shown} needs the argument "{name}". {advice}')
        if parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(value)
        elif value is not parameter.default:
            named[name] = value
    made = factory(*positional, **named)
    if inspect.isawaitable(made):
        made = wait(made)
    if isinstance(made, contextlib.AbstractAsyncContextManager):
        return wait(_held.enter_async_context(made))
    return _held.enter_context(made) if isinstance(made, contextlib.AbstractContextManager) else made


def app_is_asynchronous(root: Path) -> bool:
    """Return whether any module of the app that has been imported defines a coroutine."""
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    own = [Path(file) for file in files if isinstance(file, str) and file.startswith(str(root))]
    return any(
        b"async def " in file.read_bytes()
        for file in own
        if file.suffix == ".py" and "site-packages" not in file.parts
    )
