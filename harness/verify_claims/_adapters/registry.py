"""Finding adapters."""

import functools
from collections.abc import Iterable
from pathlib import Path

from packaging.utils import canonicalize_name

import verify_claims_adapters
from verify_claims._adapters.manifest import MANIFEST, Adapter, read_adapter
from verify_claims._errors import InputError, Place, suggest

PACKAGE = Path(verify_claims_adapters.__file__).parent


@functools.cache
def installed() -> dict[str, Adapter]:
    folders = sorted(path.parent for path in PACKAGE.glob(f"frameworks/*/{MANIFEST}"))
    adapters = [read_adapter(folder, folder.name.replace("_", "-")) for folder in folders]
    return {adapter.name: adapter for adapter in adapters}


def find(reference: str, base: Path, place: Place | None) -> Adapter:
    """The adapter in the folder that `reference` names from `base`, or else the one of that name."""
    if (base / reference / MANIFEST).is_file():
        return _in_folder((base / reference).resolve())
    if reference in installed():
        return installed()[reference]
    hint = suggest(reference, installed())
    raise InputError(f'"{reference}" is neither a folder with {MANIFEST} nor an adapter.{hint}', place)


@functools.cache
def _in_folder(folder: Path) -> Adapter:
    return read_adapter(folder, folder.name.replace("_", "-"))


def for_distributions(names: Iterable[str]) -> list[Adapter]:
    """The adapters of these distributions, in their order."""
    by_distribution = {adapter.distribution: adapter for adapter in installed().values()}
    canonical = dict.fromkeys(canonicalize_name(name) for name in names)
    return [by_distribution[name] for name in canonical if name in by_distribution]
