"""Poetry's dependency tables, as requirements. `origins` reads where each package comes from."""

import itertools
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from packaging.utils import canonicalize_name

from verify_claims._errors import InputError, Place
from verify_claims._files.requirements import with_extras
from verify_claims._files.toml import Table, table, tables

if TYPE_CHECKING:
    from poetry.core.constraints.version import Version


def requirements(settings: Table, folder: Path, extras: Collection[str] = ()) -> Iterator[str]:
    """Yield the required dependencies in `folder`'s pyproject.toml, or the ones that `extras` add."""
    poetry = table(settings, "tool", "poetry")
    listed = (names for extra, names in table(poetry, "extras").items() if canonicalize_name(extra) in extras)
    added = {canonicalize_name(name) for names in listed for name in names}
    for name, given in table(poetry, "dependencies").items():
        for entry in tables(given) or [{"version": given}]:  # several are for different Pythons or systems
            always = name != "python" and not entry.get("optional")
            if (canonicalize_name(name) in added) if extras else always:
                try:
                    line = with_extras(name, entry.get("extras", [])) + specifiers(
                        str(entry.get("version", "*"))
                    )
                    yield with_marker(line, marker_of(entry))
                except ValueError as error:
                    message = f'invalid version of "{name}": {error}. Write a range such as "^1.2".'
                    raise InputError(message, Place(folder / "pyproject.toml")) from None


def marker_of(entry: Table) -> str:
    """Return the conditions of a dependency, or of a package in poetry.lock, as one marker."""
    written = entry.get("markers")
    parts = [
        written.get("main") if isinstance(written, dict) else written
    ]  # a lock file has one for each group
    if platform := entry.get("platform"):
        parts.append(f"sys_platform == '{platform}'")
    if python := entry.get("python") or entry.get("python-versions"):
        from poetry.core.constraints.version import parse_constraint
        from poetry.core.packages.utils.utils import create_nested_marker

        parts.append(create_nested_marker("python_version", parse_constraint(python)))
    return " and ".join(f"({part})" for part in parts if part)


def with_marker(line: str, marker: str | None) -> str:
    return f"{line} ; {marker}" if marker else line


def specifiers(text: str) -> str:
    """Return a Poetry version range as PEP 440 specifiers."""
    from poetry.core.constraints.version import VersionRange, parse_constraint

    allowed = parse_constraint(text or "*")
    if not (ranges := allowed.flatten()):
        raise ValueError(f'no version satisfies "{text}"')
    # PEP 440 has no "or", so take the span of all the alternatives and exclude the gaps between them.
    span = VersionRange(ranges[0].min, ranges[-1].max, ranges[0].include_min, ranges[-1].include_max)
    gaps = [gap for a, b in itertools.pairwise(ranges) if a.max and b.min for gap in _between(a.max, b.min)]
    excluded = [f"!={gap}" for gap in gaps if not allowed.allows_any(parse_constraint(f"=={gap}"))]
    bounds = f"=={span.min}" if span.min and span.min == span.max else str(span)
    if "dev" not in text:  # poetry-core starts `1.*` at 1.dev0, which would make uv choose prereleases
        bounds = bounds.replace(".dev0", "")
    return ",".join(part for part in (bounds, *excluded) if part != "*")


def _between(low: "Version", high: "Version") -> Iterator[str]:
    """Yield the version at a gap of one version, or else each release series from `low` to `high`."""
    if low == high:
        yield low.text
    starts, ends = ((*version.parts, 0, 0)[:3] for version in (low, high))
    for depth, end in enumerate(ends):
        first = starts[depth] if starts[:depth] == ends[:depth] else 0
        yield from (".".join(map(str, (*ends[:depth], number, "*"))) for number in range(first, end))
