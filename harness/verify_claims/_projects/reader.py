"""Reading an app's dependencies from its files. Reading installs nothing."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from packaging.markers import InvalidMarker
from packaging.utils import canonicalize_name

from verify_claims._errors import InputError, Place
from verify_claims._files.requirements import (
    as_requirement,
    exact_version,
    hashed_lines,
    name_in,
    with_extras,
)
from verify_claims._files.text import read_text
from verify_claims._files.toml import Table, distribution_of, read_toml, table, tables
from verify_claims._projects import indexes, locks, origins, pipenv, poetry, pythons
from verify_claims._projects.indexes import Index
from verify_claims._projects.locks import Release
from verify_claims._projects.origins import Origin

_TOML_LOCKS = ("poetry.lock", "pdm.lock", "pylock.toml")
_PINNED_LISTS = ("requirements.lock", "requirements.txt")
_INCLUDE = re.compile(r"(-r|-c|--requirement|--constraint)[ =]*(.+)")
_LOCAL = re.compile(r"(?:(?:-e|--editable)[ =]*)?(?:file:)?(\.[^\[;]*|/[^\[;]*)(\[(.*)\])?")


@dataclass
class Reader:
    requirements: list[str] = field(default_factory=list)
    locked: list[str] = field(default_factory=list)
    exported: list[Path] = field(default_factory=list)
    packages: dict[Path, str | None] = field(default_factory=dict)
    indexes: list[Index] = field(default_factory=list)
    releases: list[Release] = field(default_factory=list)
    known: dict[str, Origin] = field(default_factory=dict)
    """The origin of each package that has one. The first origin wins, so a lock file is read first."""
    pythons: list[str | None] = field(default_factory=list)
    members: list[Path] = field(default_factory=list)
    root: Path | None = None
    """The folder of the first uv.lock."""
    seen: set[Path | tuple[Path, str]] = field(default_factory=set)

    def folder(self, folder: Path) -> None:
        """Read one folder of the app, with its lock file."""
        if folder in self.seen:
            return
        self.seen.add(folder)
        settings = read_toml(folder / "pyproject.toml")
        tool = table(settings, "tool")
        self.pythons.append(pythons.required(settings, folder))
        is_package = "build-system" in settings and table(tool, "poetry").get("package-mode", True)
        if (is_package and table(tool, "uv").get("package", True)) or (folder / "setup.py").is_file():
            self.packages[folder] = name = distribution_of(settings)
            self._add_origins([(name, folder)] if name else [])
        if found := _uv_lock(folder):
            lock, content = found
            self.exported += [folder / "pyproject.toml", lock]
            self.root = self.root or lock.parent
            self.releases += locks.releases(_packages(content), content, lock.parent)
            for source in (table(package, "source") for package in _packages(content)):
                if place := source.get("editable") or source.get("directory"):
                    self.members.append((lock.parent / place).resolve())
            self._read_dependencies(folder, settings)
            if lock.parent != folder:  # members inherit the workspace's sources
                self._read_sources(lock.parent, read_toml(lock.with_name("pyproject.toml")))
            return
        has_roots = bool(table(settings, "project").get("dependencies") or table(tool, "poetry"))
        self._add_dynamic_metadata(folder, settings)
        try:
            packages = self._read_lock(folder, has_roots=has_roots)
        except InvalidMarker as error:
            raise InputError(f"invalid marker: {error}", Place(folder / "pylock.toml")) from None
        self._read_dependencies(folder, settings)
        # A package that the app needs only through another has its origin too.
        sourced = {*self.known, *(release.name for release in self.releases if release.index)}
        self.requirements += [
            name for name in locks.reachable(self.requirements, packages) if name in sourced
        ]

    def located(self) -> Iterator[str]:
        """Yield the requirements with their origins. A local package is replaced by what it requires."""
        for line in self.requirements:  # the list grows during the loop
            item = as_requirement(line)
            if (
                item is None
                or (origin := self.known.get(canonicalize_name(item.name))) is None
                or isinstance(origin, Index)
            ):
                yield line
            elif isinstance(origin, Path) and origin.is_dir():
                if not item.marker or item.marker.evaluate():
                    self._read_library(origin, canonicalize_name(item.name))
                    self._read_extras(origin, item.extras)
            else:
                url = origin.as_uri() if isinstance(origin, Path) else origin
                located = f"{with_extras(item.name, item.extras)} @ {url}"
                yield poetry.with_marker(located, str(item.marker or ""))

    def _read_library(self, folder: Path, name: str) -> None:
        """Read a local package that the app requires. Skip its lock file, which is not the app's."""
        self.packages[folder] = name
        if folder not in self.seen:
            self.seen.add(folder)
            settings = read_toml(folder / "pyproject.toml")
            self._add_dynamic_metadata(folder, settings)
            self._read_dependencies(folder, settings)

    def _read_dependencies(self, folder: Path, settings: Table) -> None:
        self.requirements += map(str, table(settings, "project").get("dependencies", []))
        self.requirements += poetry.requirements(settings, folder)
        self._read_sources(folder, settings)

    def _read_sources(self, folder: Path, settings: Table) -> None:
        self.indexes += indexes.of_folder(folder, settings)
        try:
            self._add_origins(origins.of_settings(settings, folder))
        except InvalidMarker as error:
            raise InputError(f"invalid marker: {error}", Place(folder / "pyproject.toml")) from None

    def _add_dynamic_metadata(self, folder: Path, settings: Table) -> None:
        project = table(settings, "project")
        if "dependencies" in project.get("dynamic", []) or table(settings, "tool", "uv").get("sources"):
            self.exported.append(folder / "pyproject.toml")
        elif (folder / "setup.py").is_file() and not project:
            self.exported.append(folder / "setup.py")
        elif "build-system" in settings and not project and (folder / "setup.cfg").is_file():
            self.exported.append(folder / "pyproject.toml")

    def _read_extras(self, folder: Path, extras: Iterable[str]) -> None:
        new = {name for name in map(canonicalize_name, extras) if (folder, name) not in self.seen}
        if new:
            self.seen |= {(folder, name) for name in new}
            settings = read_toml(folder / "pyproject.toml")
            for extra, lines in table(settings, "project", "optional-dependencies").items():
                self.requirements += map(str, lines if canonicalize_name(extra) in new else [])
            self.requirements += poetry.requirements(settings, folder, new)

    def _add_origins(self, found: Iterable[tuple[str, Origin]]) -> None:
        for name, origin in found:
            self.known.setdefault(canonicalize_name(name), origin)

    def _read_lock(self, folder: Path, *, has_roots: bool) -> list[Table]:
        """Read the first lock file that the folder has. Return its packages, if it is written in TOML."""
        for name in _TOML_LOCKS:
            lock = read_toml(folder / name)
            is_standard = name == "pylock.toml"
            if packages := _packages(lock):
                here = [item for item in packages if not is_standard or locks.applies(item, lock)]
                names = {item["name"] for item in here}  # the others may apply on the app's Python
                others = [item for item in packages if item["name"] not in names]
                self._add_origins(origins.of_lock([*here, *others], folder))
                self.releases += locks.releases(packages, lock, folder)
                pins = list(locks.standard_pins(packages, lock) if is_standard else locks.pins(packages))
                self.locked += pins
                self.requirements += [] if has_roots and not is_standard else pins
                if name == "poetry.lock" and any("source" not in item for item in packages):
                    self.indexes.append(indexes.DEFAULT)
                return here
        if lock := pipenv.read_lock(folder):
            self._add_origins(origins.of_pipenv(lock, folder))
            self.indexes += indexes.of_pipenv(lock, folder)
            for line, entry in zip(pipenv.requirements(lock), lock["default"].values(), strict=True):
                self.requirements.append(line)
                self._add_hashes(line, entry.get("hashes", []))
        elif lists := [folder / name for name in _PINNED_LISTS if (folder / name).is_file()]:
            self._read_requirements_file(lists[0], folder, self.requirements)
        return []

    def _add_hashes(self, line: str, hashes: list[str]) -> None:
        if hashes:
            version = exact_version(item) if (item := as_requirement(line)) else None
            self.releases.append(Release(name_in(line), version, tuple(hashes)))

    def _read_requirements_file(self, path: Path, base: Path, into: list[str]) -> None:
        use = path.resolve(), "-c" if into is self.locked else "-r"  # one file may be both
        if use in self.seen:
            return
        self.seen.add(use)
        for line, hashes in hashed_lines(read_text(path)):
            self._add_hashes(line, hashes)
            if named := indexes.of_line(line, path.parent):
                self.indexes += named
            elif include := _INCLUDE.fullmatch(line):
                self._read_requirements_file(
                    path.parent / include[2], base, into if "-r" in include[1] else self.locked
                )
            elif (local := _LOCAL.fullmatch(line)) and (folder := (base / local[1]).resolve()).is_dir():
                self.folder(folder)
                self._read_extras(folder, re.findall(r"[\w.-]+", local[3] or ""))
            else:
                into.append(f"{(base / local[1]).resolve()}{local[2] or ''}" if local else line)


def _uv_lock(folder: Path) -> tuple[Path, Table] | None:
    """Return the folder's uv.lock, or the uv.lock of the workspace that the folder belongs to."""
    if not (folder / "pyproject.toml").is_file():
        return None
    for parent in (folder, *folder.parents):
        if (lock := parent / "uv.lock").is_file():
            content = read_toml(lock)
            sources = [table(package, "source") for package in _packages(content)]
            place = folder.relative_to(parent).as_posix()
            return (lock, content) if any(place in source.values() for source in sources) else None
    return None


def _packages(lock: Table) -> list[Table]:
    return [item for item in tables(lock.get("package") or lock.get("packages")) if "name" in item]
