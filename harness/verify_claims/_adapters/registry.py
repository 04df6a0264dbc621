"""Finding adapters: the bundled ones, a folder, or a package that has an entry point."""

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
    """Other packages' adapters: each name, with the package that holds its manifest.

    This reads the metadata of every distribution, so it is asked only when no bundled adapter will do.
    """
    import importlib.metadata

    return {point.name: point.value for point in importlib.metadata.entry_points(group=ENTRY_POINTS)}


def every_name() -> list[str]:
    """The bundled adapters, and then those of other packages."""
    return list(dict.fromkeys([*bundled(), *entry_points()]))


def named(name: str) -> Adapter | None:
    if name in bundled():
        return bundled()[name]
    if not re.fullmatch(r"[\w.-]+", name) or any(name == one.distribution for one in bundled().values()):
        return None
    return _of_entry_point(name) if name in entry_points() else None


@functools.cache
def _of_entry_point(name: str) -> Adapter:
    package = entry_points()[name]
    top, *inner = package.split(".")
    # Found, never imported: the package may import its framework, which only a target has.
    spec = importlib.util.find_spec(top) if top.isidentifier() else None
    for root in (spec.submodule_search_locations or []) if spec else []:
        if (folder := Path(root, *inner)).joinpath(MANIFEST).is_file():
            return read_adapter(folder, name)
    raise InputError(
        f'the entry point "{name}" of {ENTRY_POINTS} gives "{package}", which is not a package that holds '
        f"{MANIFEST}. Name the package alone, and ship its data files."
    )


def find(reference: str, base: Path, place: Place | None) -> Adapter:
    """The adapter in the folder that `reference` names from `base`, or else the one of that name."""
    if adapter := in_folder(base / reference) or named(reference):
        return adapter
    hint = suggest(reference, every_name())
    raise InputError(f'"{reference}" is neither a folder with {MANIFEST} nor an adapter.{hint}', place)


def in_folder(folder: Path) -> Adapter | None:
    try:
        found = (folder / MANIFEST).is_file()
    except OSError:  # a long requirement is no file name
        return None
    return _in_folder(folder.resolve()) if found else None


@functools.cache
def _in_folder(folder: Path) -> Adapter:
    return read_adapter(folder, folder.name.replace("_", "-"))


def for_distributions(names: Iterable[str], runtime: Runtime = "python") -> list[Adapter]:
    """The adapters of these distributions, in their order. Bundled ones come before any other."""
    wanted = list(dict.fromkeys(package_name(name, runtime) for name in names))

    def among(adapters: Iterable[Adapter]) -> list[Adapter]:
        known = {one.distribution: one for one in adapters if one.manifest.runtime == runtime}
        return [known[name] for name in wanted if name in known]

    return among(bundled().values()) or among(_sound_entry_points() if wanted else [])


def _sound_entry_points() -> Iterable[Adapter]:
    for name in entry_points():
        with contextlib.suppress(InputError):  # a broken adapter must not stop runs that do not name it
            yield _of_entry_point(name)
