"""Notes what model clients build from types on first use, so that another process can build the same.

Only work that depends on nothing but its arguments is noted: a library's deferred Pydantic models, and the
caches of the clients that Stainless generates, such as OpenAI's and Anthropic's.
"""

import contextlib
import functools
import io
import pickle
import sys
from collections.abc import Callable
from typing import Any

_CLIENTS = ("openai.", "anthropic.", "groq.")
_CACHING_MODULES = [client + module for client in _CLIENTS for module in ("_models", "_utils._transform")]
_CACHE = type(functools.cache(int))

_calls: list[tuple[Callable[..., Any], tuple[Any, ...]]] = []
_watched: set[str] = set()
_kept: list[Any] = []
"""Pydantic forgets a generic model that nothing refers to."""


def watch() -> None:
    """Start afresh, and watch the libraries that have been imported since the last call."""
    _calls.clear()
    for name in {"pydantic.main", *_CACHING_MODULES}.intersection(sys.modules) - _watched:
        _watched.add(name)
        if name in _CACHING_MODULES:
            _watch_caches(name)
        elif hasattr(model := sys.modules[name].BaseModel, "model_rebuild"):
            _watch_models(model)


def noted() -> list[str]:
    """Return each call that another process could repeat, as text."""
    found = []
    for call in list(_calls):
        with contextlib.suppress(Exception):  # such as a class that a function defines
            found.append(pickle.dumps(call).hex())
    return found


def repeat(call: str) -> None:
    with contextlib.suppress(Exception):  # a child that needs it does it itself
        function, arguments = _Unpickler(io.BytesIO(bytes.fromhex(call))).load()
        _kept.append(function(*arguments))


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        """Import nothing, since the module may be the app's."""
        return functools.reduce(getattr, name.split("."), sys.modules[module])


def _watch_models(model: Any) -> None:
    rebuild = model.model_rebuild.__func__

    def noting(cls: Any, /, **keywords: Any) -> Any:
        # Pydantic looks for names in the caller's frame, which is now one further up.
        if depth := keywords.get("_parent_namespace_depth", 2):
            keywords["_parent_namespace_depth"] = depth + 1
        if built := rebuild(cls, **keywords):
            generic = cls.__pydantic_generic_metadata__
            origin = generic["origin"] or cls
            file = getattr(sys.modules.get(origin.__module__), "__file__", None) or ""
            if cls.model_config.get("defer_build") and "site-packages" in file:
                _calls.append((_build_model, (origin, generic["args"])))
        return built

    model.model_rebuild = classmethod(noting)


def _build_model(origin: Any, arguments: tuple[Any, ...]) -> Any:
    model = origin[arguments] if arguments else origin
    model.model_rebuild()
    return model


def _watch_caches(module: str) -> None:
    def noting(name: str, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        _calls.append((_call, (module, name, arguments, keywords)))
        return function(*arguments, **keywords)

    members = vars(sys.modules[module])
    for name, cache in list(members.items()):
        if type(cache) is _CACHE:
            members[name] = functools.lru_cache(**cache.cache_parameters())(
                functools.partial(noting, name, cache)
            )


def _call(module: str, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return getattr(sys.modules[module], name)(*arguments, **keywords)
