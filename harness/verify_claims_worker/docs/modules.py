"""Imports what a page imports, and distinguishes a removed name from a package that is not installed."""

import functools
import pkgutil
import re
import types

from verify_claims_worker import failures
from verify_claims_worker.docs.notes import Fault
from verify_claims_worker.docs.values import Live, Value
from verify_claims_worker.introspection import absence, deprecation, distributions, importer, source
from verify_claims_worker.protocol import CannotObserve

Found = tuple[Value, Fault | None]
UNKNOWN: Found = (None, None)

# The only standard modules to import. The standard library is not checked, and some imports have effects.
_FOLLOWED = ("typing", "collections", "collections.abc", "asyncio", "contextlib", "dataclasses")
_COMPUTES_NAMES = rb"import \*|__getattr__|globals\(|locals\(|vars\(|sys\.modules|exec\("


@functools.cache
def import_module(name: str) -> Found:
    if "__main__" in name.split(".") or (source.is_standard(name) and name not in _FOLLOWED):
        return UNKNOWN
    try:
        module = importer.load(name)
    except importer.Absent as absent:
        return None, _absent_module(absent, name)
    except (Exception, SystemExit) as error:
        return None, _failure(name, error)
    # A module may trigger a warning about something that it uses, which does not concern the page.
    relevant = re.compile(rf"\b({name.replace('.', '|')}|module|package|import\w*)\b", re.I)
    notices = [notice for notice in importer.resolve(name)[1] if relevant.search(notice)]
    return Live(module, name), Fault("deprecated", name, detail=notices[0]) if notices else None


@functools.cache
def import_member(module: types.ModuleType, path: str, name: str) -> Found:
    if name == "__main__":
        return UNKNOWN
    if source.is_standard(module.__name__):
        return (Live(getattr(module, name), f"{path}:{name}"), None) if hasattr(module, name) else UNKNOWN
    try:
        with importer.deprecations() as warned:
            thing = importer.member(module, name)
    except importer.Absent:
        return None, _absent_member(module, path, name)
    except (Exception, SystemExit) as error:
        # A module's `__getattr__` may raise ImportError to say where a name has moved.
        refused = isinstance(error, ImportError) and name in str(error) and error.name in (None, path)
        if refused and not failures.missing_dependency(error) and not failures.module_raising(error):
            return None, _absent_member(module, path, name)
        return None, _failure(f"{path}.{name}", error)
    notice = warned[0] if warned else deprecation.find_notice(thing)
    fault = None if notice is None else Fault("deprecated", path, name, detail=notice)
    return Live(thing, thing.__name__ if is_module(thing) else f"{path}:{name}"), fault


def absent_from_source(module: str, name: str) -> Fault | None:
    """Return a fault if a module that cannot be imported clearly has no such name."""
    texts = source.texts(module.partition(".")[0])
    if module not in texts or f"{module}.{name}" in texts:
        return None
    if re.search(rb"\b%b\b|%b" % (re.escape(name.encode()), _COMPUTES_NAMES), texts[module]):
        return None
    # Another distribution, or a compiled file, may add a submodule.
    if name.islower() and any(other.startswith(f"{module}.") for other in texts):
        return None
    defined = re.findall(rb"^(?:class|def|async def) ([A-Za-z]\w*)", texts[module], re.M)
    return Fault("name", module, name, module, nearest=absence.nearest(name, map(bytes.decode, defined)))


def is_module(thing: object) -> bool:
    return issubclass(type(thing), types.ModuleType)


def _failure(name: str, error: BaseException) -> Fault:
    if needs := distributions.needed_by(error):
        return Fault("needs", name, path=name, detail=needs)
    return Fault("broken", name, path=name, detail=failures.sentence(error))


def _absent_module(absent: importer.Absent, asked: str) -> Fault:
    if absent.owner is None:
        return Fault("uninstalled", absent.name, path=absent.name)
    owner = asked[: len(absent.owner.__name__)]
    if separate := _separate(absent.owner, absent.name):
        return separate
    modules = pkgutil.iter_modules(vars(absent.owner).get("__path__", []))
    nearest = absence.nearest(absent.name, (module.name for module in modules if module.name[0] != "_"))
    return Fault("module", owner, absent.name, owner, nearest=nearest)


def _absent_member(module: types.ModuleType, path: str, name: str) -> Fault:
    if needs := distributions.optional_dependency(module, name):
        return Fault("needs", f"{path}.{name}", path=path, detail=needs)
    try:
        facts = absence.describe(importer.Absent(module, name))
    except CannotObserve as error:
        return Fault("needs", f"{path}.{name}", path=path, detail=failures.missing_dependency(error) or "")
    if name.islower() and not facts["lives_in"] and (separate := _separate(module, name)):
        return separate
    return Fault("name", path, name, path, nearest=facts["nearest"], lives_in=facts["lives_in"])


def _separate(parent: types.ModuleType, name: str) -> Fault | None:
    module, distribution = f"{parent.__name__}.{name}", distributions.find_supplier(parent, name)
    return Fault("separate", module, path=module, detail=distribution) if distribution else None
