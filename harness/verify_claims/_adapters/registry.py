"""Finds adapters: bundled, in a folder, or in a package with an entry point."""

import contextlib
import functools
import importlib.util
import re
from collections.abc import Iterable
from pathlib import Path

import verify_claims_adapters
from verify_claims._adapters.manifest import MANIFEST, Adapter, Runtime, package_name, read_adapter
from verify_claims._errors import InputError, Place, suggest

PACKAGE = Path(verify_claims_adapters.__file__).parent
ENTRY_POINTS = "verify_claims.adapters"


@functools.cache
def bundled() -> dict[str, Adapter]:
    folders = sorted(path.parent for path in PACKAGE.glob(f"frameworks/*/{MANIFEST}"))
    adapters = [read_adapter(folder, folder.name.replace("_", "-")) for folder in folders]
    return {adapter.name: adapter for adapter in adapters}


@functools.cache
def entry_points() -> dict[str, str]:
    """Map the name of each third-party adapter to the package that contains its manifest.

    This reads the metadata of every distribution, so call it only when no bundled adapter matches.
    """
    import importlib.metadata

    return {point.name: point.value for point in importlib.metadata.entry_points(group=ENTRY_POINTS)}


def adapter_names() -> list[str]:
    """Return the names of the bundled adapters, and then of third-party adapters."""
    return list(dict.fromkeys([*bundled(), *entry_points()]))


def named(name: str) -> Adapter | None:
    if name in bundled():
        return bundled()[name]
    if not re.fullmatch(r"[\w.-]+", name) or any(name == each.distribution for each in bundled().values()):
        return None
    return _load_entry_point(name) if name in entry_points() else None


@functools.cache
def _load_entry_point(name: str) -> Adapter:
    package = entry_points()[name]
    top, *inner = package.split(".")
    # Locate the package without importing it: it may import its framework, which only a target has.
    spec = importlib.util.find_spec(top) if top.isidentifier() else None
    for root in (spec.submodule_search_locations or []) if spec else []:
        if (folder := Path(root, *inner)).joinpath(MANIFEST).is_file():
            return read_adapter(folder, name)
    raise InputError(
        f'the entry point "{name}" of {ENTRY_POINTS} gives "{package}", which is not a package that contains '
        f"{MANIFEST}. Name the package alone, and ship its data files."
    )


def find(reference: str, base: Path, place: Place | None) -> Adapter:
    """Return the adapter in the folder `base / reference`, or else the adapter named `reference`."""
    if adapter := in_folder(base / reference) or named(reference):
        return adapter
    hint = suggest(reference, adapter_names())
    raise InputError(f'"{reference}" is neither a folder with {MANIFEST} nor an adapter.{hint}', place)


def in_folder(folder: Path) -> Adapter | None:
    try:
        found = (folder / MANIFEST).is_file()
    except OSError:  # a requirement can be too long for a file name
        return None
    return _load_folder(folder.resolve()) if found else None


@functools.cache
def _load_folder(folder: Path) -> Adapter:
    return read_adapter(folder, folder.name.replace("_", "-"))


def for_distributions(names: Iterable[str], runtime: Runtime = "python") -> list[Adapter]:
    """Return the adapters for these distributions, in order. Use third-party adapters as a last resort."""
    wanted = list(dict.fromkeys(package_name(name, runtime) for name in names))

    def among(adapters: Iterable[Adapter]) -> list[Adapter]:
        known = {adapter.distribution: adapter for adapter in adapters if adapter.manifest.runtime == runtime}
        return [known[name] for name in wanted if name in known]

    return among(bundled().values()) or among(_loadable_entry_points() if wanted else [])


def _loadable_entry_points() -> Iterable[Adapter]:
    for name in entry_points():
        with contextlib.suppress(InputError):  # a broken adapter must not stop runs that do not name it
            yield _load_entry_point(name)
