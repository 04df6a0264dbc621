"""Describes a missing name: the closest existing name, and where the name has moved."""

import contextlib
import difflib
import pkgutil
import re
import types
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from verify_claims_worker import failures
from verify_claims_worker.introspection import importer, source
from verify_claims_worker.introspection.fields import declared_fields
from verify_claims_worker.protocol import CannotObserve, Message

_MAX_CANDIDATES = 5


def describe(absent: importer.Absent) -> Message:
    owner, name = absent.owner, absent.name
    return {
        "owner": None if owner is None else label(owner),
        "name": name,
        "nearest": nearest(name, names_in(owner)),
        "lives_in": _find_new_module(owner, name) if isinstance(owner, types.ModuleType) else None,
    }


def label(value: Any) -> str:
    """Return the dotted name of a module, class or function, or else of the value's class."""
    if isinstance(value, types.ModuleType):
        return value.__name__
    named = value if isinstance(getattr(value, "__qualname__", None), str) else type(value)
    return f"{getattr(named, '__module__', None) or 'builtins'}.{named.__qualname__}"


def nearest(name: str, choices: Iterable[str]) -> str | None:
    folded = {choice.lower(): choice for choice in sorted(choices) if choice != name}
    close = difflib.get_close_matches(name.lower(), folded, n=1, cutoff=0.65)
    return folded[close[0]] if close else None


def nearest_keyword(name: str, choices: Iterable[str]) -> str | None:
    """Return the closest keyword. A renamed keyword often keeps a word: `max_loops`, `max_iterations`."""
    public = [choice for choice in choices if not choice.startswith("_")]
    words = set(name.lower().split("_"))
    words -= {"id", "name", "type", "is", "on", "to"}  # too common to be a hint
    sharing = [choice for choice in public if words.intersection(choice.lower().split("_"))]
    return nearest(name, public) or (sharing[0] if len(sharing) == 1 else None)


def names_in(owner: Any) -> set[str]:
    if owner is None:
        return {module.name for module in pkgutil.iter_modules()}
    names = {*dir(owner), *declared_fields(owner)}
    if isinstance(owner, types.ModuleType):
        names.update(vars(owner).get("__all__", ()))
        names.update(module.name for module in pkgutil.iter_modules(vars(owner).get("__path__", [])))
    return {name for name in names if not name.startswith("_")}


def _find_new_module(owner: types.ModuleType, name: str) -> str | None:
    """Return another module of the same package that provides `name`."""
    candidates = sorted(_modules_defining(owner.__name__.partition(".")[0], name), key=_most_public)
    for candidate in candidates[:_MAX_CANDIDATES]:
        try:
            thing = importer.member(importer.load(candidate), name)
        except Exception as error:
            needs = failures.missing_dependency(error)
            if needs and _mentions(owner, name):
                # The usual `try: from .extra import Name` / `except ImportError: pass`.
                raise CannotObserve(
                    f'{owner.__name__}.{name} needs "{needs}", which is not installed. Add it to the target.'
                ) from error
        else:
            return _public_home(candidate, name, thing)
    return None


def _public_home(home: str, name: str, thing: Any) -> str:
    """Return the most public module that exports the object which `home` defines."""
    word = name.encode()
    exporters = [
        module
        for module, text in source.texts(home.partition(".")[0]).items()
        if home.startswith(f"{module}.") or (word in text and _exports(text, word))
    ]
    for module in sorted({home, *exporters}, key=_most_public)[:_MAX_CANDIDATES]:
        with contextlib.suppress(Exception), importer.deprecations() as warned:
            if getattr(importer.load(module), name) is thing and not warned:
                return module
    return home


def _exports(text: bytes, word: bytes) -> bool:
    listed = rb"__all__[^=]*= *[\[(][^\])]*['\"]%b['\"]|\b%b as %b\b" % ((re.escape(word),) * 3)
    return bool(re.search(listed, text))


def _most_public(module: str) -> tuple[bool, int, str]:
    return "._" in module, module.count("."), module


def _mentions(module: types.ModuleType, name: str) -> bool:
    file = vars(module).get("__file__") or ""
    return file.endswith(".py") and bool(
        re.search(rb"\b%b\b" % re.escape(name.encode()), Path(file).read_bytes())
    )


def _modules_defining(package: str, name: str) -> Iterator[str]:
    """Yield modules whose source defines `name`, and packages with such a submodule. Import nothing."""
    word = name.encode()
    definition = re.compile(rb"^(?:(?:class|def|async def) %b\b|%b *[:=])" % ((re.escape(word),) * 2), re.M)
    for module, text in source.texts(package).items():
        parent, _, last = module.rpartition(".")
        if last == name and parent:
            yield parent
        elif word in text and definition.search(text):
            yield module
