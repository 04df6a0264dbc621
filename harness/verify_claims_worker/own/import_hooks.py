"""Patches a module as soon as it has been imported, so that nothing is imported in order to be patched."""

import functools
import sys
from collections import UserDict
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Hook = Callable[[Any], None]
_hooks: dict[str, list[Hook]] = {}
_on_binding: dict[str, list[tuple[str, Hook]]] = {}


def when_imported(name: str, hook: Hook) -> None:
    """Call `hook` with the module before its importer gets the module, or now if that is past."""
    if name in sys.modules:
        hook(sys.modules[name])
        return
    if not _hooks:
        sys.meta_path.insert(0, _Finder())
    _hooks.setdefault(name, []).append(hook)


def when_defined(module: str, name: str, hook: Hook) -> None:
    """Like `when_imported`, but also call `hook` as soon as the module's own code has bound `name`."""
    _on_binding.setdefault(module, []).append((name, hook))
    when_imported(module, hook)


def around(owner: type, name: str) -> Callable[[Callable[..., Any]], None]:
    """Replace a method with the decorated function, whose first argument is the real method."""

    def replace(function: Callable[..., Any]) -> None:
        real = getattr(owner, name)

        @functools.wraps(real)
        def method(*arguments: Any, **keywords: Any) -> Any:
            return function(real, *arguments, **keywords)

        setattr(owner, name, method)

    return replace


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _hooks:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec and spec.loader:
            spec.loader = _Loader(spec.loader, _hooks[name])  # type: ignore[assignment]
        return spec


class _Loader:
    def __init__(self, loader: Any, hooks: list[Hook]) -> None:
        self._loader, self._hooks = loader, hooks

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        name, origin = module.__spec__.name, module.__spec__.origin or ""
        # An app often calls a function in the module that defines it. Libraries are loaded as ever.
        if name in _on_binding and origin.endswith(".py") and "site-packages" not in origin:
            exec(self._loader.get_code(name), vars(module), _Namespace(module, _on_binding[name]))
        else:
            self._loader.exec_module(module)
        for hook in self._hooks:
            hook(module)


class _Namespace(UserDict[str, Any]):
    """A module's variables, as its top-level code sees them."""

    def __init__(self, module: ModuleType, hooks: list[tuple[str, Hook]]) -> None:
        self.data, self._module, self._hooks = vars(module), module, hooks

    def __setitem__(self, name: str, value: Any) -> None:
        self.data[name] = value
        for hook in (hook for wanted, hook in self._hooks if wanted == name):
            hook(self._module)
