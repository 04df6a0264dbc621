"""Counts each call of an app's own functions, such as an agent's tools, as a run of a node."""

import contextlib
import functools
import importlib
import inspect
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any

from verify_claims_worker.own.import_hooks import when_defined
from verify_claims_worker.own.watching import Watch
from verify_claims_worker.protocol import CannotObserve


class TracedFunctions:
    """Make it before the app is imported. Each name is `module.function`."""

    def __init__(self, names: Iterable[str], watch: Watch) -> None:
        self._watch, self._names = watch, [name.rpartition(".")[::2] for name in names]
        self._wrappers: list[Callable[..., Any]] = []
        for module, name in self._names:
            when_defined(module, name, functools.partial(self._wrap, name))

    def nodes(self) -> list[str]:
        """Return the nodes' names. Raise CannotObserve for a function whose calls would not be seen."""
        for module, name in self._names:
            found = None
            with contextlib.suppress(ImportError):
                found = getattr(importlib.import_module(module), name, None)
            if found not in self._wrappers:
                what = "does not exist" if found is None else f"is a {type(found).__name__}"
                raise CannotObserve(f'trace: "{module}.{name}" {what}. Name a plain function of a module.')
        return [name for _, name in self._names]

    def _wrap(self, name: str, module: ModuleType) -> None:
        function = getattr(module, name, None)
        if not inspect.isfunction(function) or function in self._wrappers:
            return

        def run(arguments: Any, keywords: Any) -> contextlib.AbstractContextManager[object]:
            try:
                return self._watch.node(
                    name, inspect.signature(function).bind(*arguments, **keywords).arguments
                )
            except TypeError:  # Python refuses the call, so the function does not run
                return contextlib.nullcontext()

        def call(*arguments: Any, **keywords: Any) -> Any:
            with run(arguments, keywords):
                return function(*arguments, **keywords)

        async def await_call(*arguments: Any, **keywords: Any) -> Any:
            with run(arguments, keywords):
                return await function(*arguments, **keywords)

        wrapper = functools.wraps(function)(await_call if inspect.iscoroutinefunction(function) else call)
        self._wrappers.append(wrapper)
        setattr(module, name, wrapper)
