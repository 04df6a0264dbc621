"""The limits that an app's settings put on packages, whether or not the app requires those packages."""

import re
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import canonicalize_name

from verify_claims._files.toml import Table, read_toml, table


@dataclass(frozen=True)
class Overrides:
    replaced: tuple[str, ...] = ()
    """Requirements that take the place of what any package asks for."""
    limited: tuple[str, ...] = ()
    """Requirements that apply if something needs the package."""
    excluded: tuple[str, ...] = ()
    """The packages that are left out even if something needs them."""
    sourced: tuple[str, ...] = ()
    """The packages that have a source. An override that names one would send uv to the default index."""


def read_overrides(root: Path) -> Overrides:
    """Read the settings of uv and PDM. `root` is the workspace's root, as uv ignores a member's own."""
    tool = table(read_toml(root / "pyproject.toml"), "tool")
    uv, pdm = table(tool, "uv"), table(tool, "pdm", "resolution")
    of_pdm = [_pdm_requirement(name, str(given)) for name, given in table(pdm, "overrides").items()]
    return Overrides(
        (*_texts(uv, "override-dependencies"), *of_pdm),
        _texts(uv, "constraint-dependencies"),
        (*_texts(uv, "exclude-dependencies"), *_texts(pdm, "excludes")),
        tuple(map(canonicalize_name, table(uv, "sources"))),
    )


def _texts(settings: Table, key: str) -> tuple[str, ...]:
    return tuple(item for item in settings.get(key, ()) if isinstance(item, str))


def _pdm_requirement(name: str, given: str) -> str:
    return name + (" @ " if "://" in given else "==" if re.match(r"\d", given) else "") + given
