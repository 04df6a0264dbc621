"""Where an app gets the packages that are not on the default index.

Installed by name alone, such a package would be missing, or be an unrelated package of the same name.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from packaging.markers import Marker

from verify_claims._files.requirements import as_requirement
from verify_claims._files.toml import Table, read_toml, table, tables
from verify_claims._projects import indexes
from verify_claims._projects.indexes import Index, locate

# The most exact first, as Poetry, PDM, Pipenv and pylock.toml spell them.
_REVISIONS = ("resolved_reference", "revision", "commit-id", "ref", "rev", "tag", "branch", "reference")

Origin = Path | str | Index
"""A local folder or file, a URL, or an index."""
Origins = Iterator[tuple[str, Origin]]


def of_lock(packages: list[Table], base: Path) -> Origins:
    """Yield the origins in poetry.lock, pdm.lock or pylock.toml."""
    for package in packages:
        parts = (table(package, key) for key in ("source", "vcs", "directory", "archive"))
        entry = next(filter(None, parts), package)
        if entry.get("type") == "git":
            entry = entry | {"git": entry.get("url") or (base / entry.get("path", "")).as_uri()}
        if entry.get("type") != "legacy" and (origin := _direct_origin(entry, base)):
            yield package.get("name", ""), origin


def of_pipenv(lock: Table, base: Path) -> Origins:
    sources = list(indexes.of_pipenv(lock, base))
    for name, entry in table(lock, "default").items():
        if origin := _direct_origin(entry, base) or _find_index(entry.get("index"), sources):
            yield name, origin


def of_settings(settings: Table, base: Path) -> Origins:
    """Yield the origins in pyproject.toml."""
    poetry, uv = table(settings, "tool", "poetry"), table(settings, "tool", "uv")
    sources = list(indexes.of_poetry(settings, base))
    for name, given in table(poetry, "dependencies").items():
        for entry in filter(_applies, tables(given)):
            if origin := _direct_origin(entry, base) or _find_index(entry.get("source"), sources):
                yield name, origin
    for name, given in table(uv, "sources").items():  # uv itself exports its other kinds of source
        for entry in filter(_applies, tables(given)):
            if origin := _find_index(entry.get("index"), indexes.of_uv(base)):
                yield name, origin
    optional = table(settings, "project", "optional-dependencies").values()
    for lines in (table(settings, "project").get("dependencies", []), *optional):
        for item in map(as_requirement, map(str, lines)):
            if item and item.url and (not item.marker or item.marker.evaluate()):
                yield item.name, locate(item.url, base)


def local_folders(folders: Iterable[Path]) -> list[Path]:
    """Return these folders, and every local package that a build of one of them may lead uv to."""
    found = list(dict.fromkeys(folders))
    for folder in found:  # the list grows during the loop
        settings = read_toml(folder / "pyproject.toml")
        places = [origin for _, origin in of_settings(settings, folder) if isinstance(origin, Path)]
        given = table(settings, "tool", "uv", "sources").values()
        sources = [entry for source in given for entry in tables(source)]
        places += [folder / entry["path"] for entry in sources if "path" in entry]
        for home in (folder, *folder.parents):
            uv = table(read_toml(home / "pyproject.toml"), "tool", "uv")
            if "workspace" in uv and (sources or uv.get("sources")):
                places += [home, *members(home)]
                break
        found += [new for new in {place.resolve() for place in places} if new.is_dir() and new not in found]
    return found


def members(root: Path) -> list[Path]:
    """Return the members of the uv workspace at `root`."""
    patterns = table(read_toml(root / "pyproject.toml"), "tool", "uv", "workspace").get("members", [])
    return [file.parent for pattern in patterns for file in sorted(root.glob(f"{pattern}/pyproject.toml"))]


def _find_index(name: str | None, known: Iterable[Index]) -> Index | None:
    return next((index for index in known if name and index.url and index.name == name), None)


def _applies(entry: Table) -> bool:
    marker = entry.get("marker") or entry.get("markers")
    return not ("extra" in entry or "group" in entry) and (not marker or Marker(marker).evaluate())


def _direct_origin(entry: Table, base: Path) -> Path | str | None:
    inside = f"#subdirectory={entry['subdirectory']}" if entry.get("subdirectory") else ""
    if repository := entry.get("git"):
        url = re.sub(r"^([\w.-]+@[\w.-]+):/?", r"ssh://\1/", repository.removeprefix("git+"))
        revision = next((f"@{entry[key]}" for key in _REVISIONS if entry.get(key)), "")
        return f"git+{url}{revision}{inside}"
    written = entry.get("path") or entry.get("url") or entry.get("file")
    place = locate(written, base) if written else None
    return place + inside if isinstance(place, str) else place
