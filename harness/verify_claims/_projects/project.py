"""An app's dependencies, as its files state them."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._files.requirements import as_requirement
from verify_claims._files.text import read_text
from verify_claims._files.toml import read_toml, table
from verify_claims._naming import digest
from verify_claims._projects import indexes, origins, pythons
from verify_claims._projects.indexes import Index
from verify_claims._projects.locks import Release
from verify_claims._projects.overrides import Overrides, read_overrides
from verify_claims._projects.reader import Reader

_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "*requirements*.txt", "requirements/*.txt")
_OF_DEPENDENCIES = ("name", "dependencies", "optional-dependencies", "extras", "source", "requires-python")


@dataclass(frozen=True)
class Project:
    folder: Path
    requirements: tuple[str, ...] = ()
    """Lines of a requirements file."""
    locked: tuple[str, ...] = ()
    """The versions in the app's lock file, each as `name==version`."""
    exported: tuple[Path, ...] = ()
    """The files that only uv can turn into requirements: uv.lock, setup.py, a dynamic pyproject.toml."""
    packages: tuple[tuple[Path, str | None], ...] = ()
    """The folders that are themselves installed, each with its name if that is known."""
    indexed: tuple[tuple[str, Index], ...] = ()
    """The packages that come from one index only."""
    python: str | None = None
    """The Python versions that the app runs on."""
    indexes: tuple[Index, ...] = field(default=(), repr=False)
    releases: tuple[Release, ...] = field(default=(), repr=False)
    overrides: Overrides = field(default_factory=Overrides)
    members: tuple[Path, ...] = ()
    """The local packages that uv.lock lists."""

    def local_folders(self) -> list[Path]:
        """Return each folder that installing the app may build."""
        own = [*(folder for folder, _ in self.packages), *(file.parent for file in self.exported)]
        return sorted(origins.local_folders([*own, *self.members]))

    def relative(self, path: Path) -> str:
        return os.path.relpath(path, self.folder)

    def fingerprint(self) -> str:
        """Hash the dependencies. Two checkouts that differ only in their code have the same hash."""
        locks = [file for file in self.exported if file.name == "uv.lock"]
        exported = [
            self.relative(file) if any(file.is_relative_to(lock.parent) for lock in locks) else str(file)
            for file in self.exported
        ]
        local = [(self.relative(folder), _dependencies(folder)) for folder in self.local_folders()]
        packages = [(self.relative(folder), name) for folder, name in self.packages]
        rest = repr((local, packages, self.indexed, self.indexes, self.releases, self.overrides))
        texts = [*map(read_text, locks), *self._archive_hashes()]
        return digest((self.requirements, self.locked, exported, texts, rest), 64)

    def _archive_hashes(self) -> Iterator[str]:
        """Yield the hash of each local wheel or sdist, which may be built again under the same name."""
        for line in self.requirements:
            written = item.url if (item := as_requirement(line)) else line.partition("[")[0]
            if written and written.endswith((".whl", ".tar.gz", ".zip")):
                place = indexes.locate(written, self.folder)
                if isinstance(place, Path) and place.is_file():
                    yield hashlib.sha256(place.read_bytes()).hexdigest()


def build_files(folder: Path) -> list[tuple[str, str]]:
    """Return the path and the text of each file from which a build takes a package's metadata."""
    files = [file for pattern in _BUILD_FILES for file in sorted(folder.glob(pattern)) if file.is_file()]
    return [(str(file), file.read_text(encoding="utf-8", errors="replace")) for file in files]


def _dependencies(folder: Path) -> object:
    """Return what decides a local package's dependencies. If only a build can tell, the path counts."""
    settings = read_toml(folder / "pyproject.toml")
    project, poetry = table(settings, "project"), table(settings, "tool", "poetry")
    is_built = not project and any((folder / name).is_file() for name in ("setup.py", "setup.cfg"))
    if is_built or any("dependencies" in name for name in project.get("dynamic", ())):
        return build_files(folder)
    stated = [part.get(key) for part in (project, poetry) for key in _OF_DEPENDENCIES]
    return stated, table(settings, "tool", "uv")


def read_project(folder: Path, more: Iterable[str] = (), pip_config: Path | None = None) -> Project:
    """Read an app's dependencies. `more` are requirements and folders from a framework's settings file."""
    reader = Reader(indexes=list(indexes.of_pip_config(pip_config)) if pip_config else [])
    reader.folder(folder)
    for line in more:
        if line.startswith((".", "/")):
            reader.folder((folder / line).resolve())
        else:
            reader.requirements.append(line)
    requirements = tuple(dict.fromkeys(reader.located()))
    accepted = ",".join(dict.fromkeys(filter(None, reader.pythons)))
    return Project(
        folder,
        requirements,
        locked=tuple(dict.fromkeys(reader.locked)),
        exported=tuple(reader.exported),
        packages=tuple(reader.packages.items()),
        indexed=tuple((name, at) for name, at in reader.known.items() if isinstance(at, Index)),
        indexes=tuple(dict.fromkeys(reader.indexes)),
        releases=tuple(reader.releases),
        # A .python-version that the app rules out, or that cannot run a worker, does not count.
        python=pythons.common([pythons.pinned(folder), *reader.pythons]) or accepted or None,
        overrides=read_overrides(reader.root or folder),
        members=tuple(reader.members),
    )
