"""Reading each package's hashes, file addresses and index from lock files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from packaging.markers import Marker
from packaging.utils import canonicalize_name

from verify_claims._files.requirements import as_requirement
from verify_claims._files.toml import Table, table, tables
from verify_claims._projects import poetry
from verify_claims._projects.indexes import Index, index_of

_OF_GROUPS = re.compile(r"""["'][^"']*["'] +(not +)?in +(extras|dependency_groups)""")


@dataclass(frozen=True)
class Release:
    name: str
    version: str | None
    """None for a package that is given by its URL."""
    hashes: tuple[str, ...] = ()
    """Each as `sha256:DIGEST`."""
    index: Index | None = None
    urls: tuple[str, ...] = ()
    """The addresses of the release's files, if the lock file gives addresses and no index."""


def releases(packages: Iterable[Table], lock: Table, base: Path) -> Iterator[Release]:
    """Yield the releases of uv.lock, poetry.lock, pdm.lock or pylock.toml."""
    for package in packages:
        keys = ("wheels", "sdist", "archive", "files")
        files = [file for key in keys for file in tables(package.get(key))]
        files += tables(table(lock, "metadata", "files").get(package["name"]))  # before Poetry 1.3
        source = table(package, "source")
        url = source.get("registry") or package.get("index")
        if source.get("type") == "legacy":
            url = source.get("url")
        # uv.lock calls a folder of wheels a registry too.
        is_flat = any("path" in file and "/" not in file["path"] for file in files) and "registry" in source
        entry = {"name": source.get("reference", ""), "url": url, "format": "flat" if is_flat else "simple"}
        places = [] if url or "archive" in package else [f.get("url") or f.get("path") for f in files]
        is_direct = "archive" in package or (not url and ("url" in source or "path" in source))
        yield Release(
            canonicalize_name(package["name"]),
            None if is_direct else package.get("version"),
            tuple(digest for file in files for digest in hashes_of(file)),
            index_of(entry, base) if url else None,
            tuple(index_of({"url": place}, base).url for place in places if place),
        )


def hashes_of(file: Table) -> list[str]:
    listed = [f"{algorithm}:{digest}" for algorithm, digest in table(file, "hashes").items()]
    return [file["hash"]] if file.get("hash") else listed


def applies(package: Table, lock: Table) -> bool:
    """Return whether a package of pylock.toml is installed on this system and Python, with no extra."""
    chosen = {"extras": frozenset[str](), "dependency_groups": frozenset(lock.get("default-groups", ()))}
    return "marker" not in package or Marker(package["marker"]).evaluate(chosen, context="lock_file")


def standard_pins(packages: list[Table], lock: Table) -> Iterator[str]:
    """Yield the versions of pylock.toml. Each keeps its marker, as the app's Python is not chosen yet."""

    def decided(term: re.Match[str]) -> str:  # a requirement's marker cannot speak of groups
        return "python_version >= '0'" if applies({"marker": term[0]}, lock) else "python_version < '0'"

    for package in packages:
        marker = _OF_GROUPS.sub(decided, package.get("marker", ""))
        yield poetry.with_marker(_pin(package), marker)


def pins(packages: list[Table]) -> Iterator[str]:
    """Yield the versions of poetry.lock or pdm.lock. Markers choose among several versions of a package."""
    versions = Counter(name for name, _ in {(one["name"], one.get("version")) for one in packages})
    for package in packages:
        is_forked = versions[package["name"]] > 1
        marker = is_forked and (package.get("marker") or poetry.marker_of(package))
        yield poetry.with_marker(_pin(package), marker or None)


def _pin(package: Table) -> str:
    return str(package["name"]) + (f"=={package['version']}" if "version" in package else "")


def reachable(roots: Iterable[str], packages: list[Table]) -> list[str]:
    """Return the names that the requirements `roots` lead to in poetry.lock or pdm.lock."""
    needs: dict[str, list[str]] = {}
    for package in packages:
        needs.setdefault(canonicalize_name(package["name"]), []).extend(_dependencies(package))
    lines, found = list(roots), dict[str, None]()
    for line in lines:  # the list grows during the loop
        item = as_requirement(line)
        applies = item and (not item.marker or item.marker.evaluate())
        if item and applies and (name := canonicalize_name(item.name)) not in found:
            found[name] = None
            lines += needs.get(name, [])
    return list(found)


def _dependencies(package: Table) -> Iterator[str]:
    if isinstance(listed := package.get("dependencies"), list):
        yield from map(str, listed)
    for name, given in table(package, "dependencies").items():
        for entry in tables(given) or [{}]:
            is_conditional = "markers" in entry and not entry.get("optional")
            yield f"{name} ; {entry['markers']}" if is_conditional else name
