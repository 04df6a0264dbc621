"""The packs and workflows that ship with the package."""

import os
from pathlib import Path
from typing import Literal

from verify_claims._errors import InputError, Place, suggest

BundledCategory = Literal["claims", "workflows"]
SUFFIXES = (".yaml", ".yml", ".json")

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds the files inside the package. An editable install reads them from its checkout.
ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent.parent


def names(category: BundledCategory) -> list[str]:
    folder = ROOT / category
    return sorted(path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.yaml"))


def name_of(path: Path, category: BundledCategory) -> str | None:
    """Return the name of a bundled file, or None for the user's own file."""
    if path.is_relative_to(ROOT / category):
        return path.relative_to(ROOT / category).with_suffix("").as_posix()
    return None


def find(reference: str, category: BundledCategory, base: Path, place: Place | None = None) -> Path:
    """Return the path that `reference` names from `base`, or else the bundled file of that name."""
    own, bundled = base / reference, ROOT / category / f"{reference}.yaml"
    # The executable that a pack checks may be in this folder, under the pack's name.
    if own.is_file() and not (bundled.is_file() and os.access(own, os.X_OK)):
        return own.resolve()
    # A folder that has a pack's name is meant only if it is written as a path, such as ./durability.
    if own.is_dir() and category == "claims" and reference not in names(category):
        return own.resolve()
    if bundled.is_file():
        return bundled
    noun = "pack" if category == "claims" else "workflow"
    if reference.endswith(SUFFIXES):
        nearby = [str(Path(reference).with_name(path.name)) for path in sorted(own.parent.glob("*.y*ml"))]
        raise InputError(f'there is no file "{reference}".{suggest(reference, nearby)}', place)
    hint = suggest(reference, names(category))
    raise InputError(f'"{reference}" is neither a path nor a bundled {noun}.{hint}', place)
