"""Finding a user's graph: importing its module, and calling its factory."""

import contextlib
import difflib
import importlib
import inspect
import sys
import traceback
from collections.abc import Awaitable, Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.modules import load_file
from verify_claims_worker.protocol import TRY_AS_OF, CannotObserve, Message

Wait = Callable[[Awaitable[Any]], Any]
"""Runs a coroutine on the run's one event loop."""

_held = contextlib.AsyncExitStack()  # what a factory opened stays open for the run


def find(reference: Message) -> Any:
    """The object that `file.py:name` or `module:name` names. The app's own exceptions pass through."""
    try:
        found: Any = _module(reference)
    except Exception as error:
        _blame_environment(error, reference)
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


def _blame_environment(error: Exception, reference: Message) -> None:
    """An app that names what a release has removed is rejected by it. These are faults of another kind."""
    lead = f"{reference['shown']} did not load: {failures.sentence(error)}."
    if needs := failures.missing_dependency(error):
        raise CannotObserve(f'{lead} It needs "{needs}": give --project, or add it to the target.') from error
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    bodies = [frame for frame in frames if frame.f_code.co_name == "<module>"]
    if bodies and "site-packages" in Path(bodies[-1].f_code.co_filename).parts:
        broken = bodies[-1].f_globals["__name__"]
        raise CannotObserve(f"{lead} {broken} cannot be imported here. {TRY_AS_OF}") from error


def call_factory(factory: Any, supplies: Callable[[str], Any], wait: Wait, shown: str) -> Any:
    """Calls it as a server would. `supplies(name)` gives an argument such as `config`, or raises KeyError."""
    positional, named = [], {}
    for name, parameter in inspect.signature(factory).parameters.items():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        required = parameter.default is parameter.empty
        try:
            value = supplies("config" if "Config" in str(parameter.annotation) and required else name)
        except KeyError:
            if not required:
                continue
            advice = "Name a function that needs no argument."
            raise CannotObserve(f'{shown} needs the argument "{name}". {advice}') from None
        if parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(value)
        elif required or name != "config":
            named[name] = value
    made = factory(*positional, **named)
    if inspect.isawaitable(made):
        made = wait(made)
    if isinstance(made, contextlib.AbstractAsyncContextManager):
        return wait(_held.enter_async_context(made))
    return _held.enter_context(made) if isinstance(made, contextlib.AbstractContextManager) else made


def app_is_asynchronous(root: Path) -> bool:
    """Whether any module of the app that has been imported defines a coroutine."""
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    own = [Path(file) for file in files if isinstance(file, str) and file.startswith(str(root))]
    return any(
        b"async def " in file.read_bytes()
        for file in own
        if file.suffix == ".py" and "site-packages" not in file.parts
    )
