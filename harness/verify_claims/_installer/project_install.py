"""Installing a target that has an app or a local folder, from the sources that their files name."""

import contextlib
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from verify_claims._files.requirements import as_requirement, exact_version, name_in, requirement_lines
from verify_claims._files.text import read_text
from verify_claims._installer.copies import Copies
from verify_claims._installer.resolver import Resolver, is_same
from verify_claims._installer.sources import Sources, Uv
from verify_claims._projects.indexes import locate
from verify_claims._projects.origins import local_folders
from verify_claims._projects.project import Project, read_project
from verify_claims._targets.cache import Slot
from verify_claims._targets.environment import Environment
from verify_claims._targets.target import Target

_RESOLVED = "resolved.txt"
_LOCAL = "local-packages.json"
_PRIVATE = "has-own-index"


@contextlib.contextmanager
def resolving(target: Target, home: Path, uv: Uv, options: list[str]) -> Iterator[Resolver]:
    """Yield a resolver that works in `home`, where uv must run. The first of `options` names the Python."""
    app = target.project or Project(home)
    named = [item.path for item in target.install if item.path and item.path.is_dir()]
    with (
        _sources(target, home, uv, options[0]) as (work, sources),
        Copies(work / "built", local_folders([*app.local_folders(), *named])) as copies,
    ):
        yield Resolver(target, sources, copies, work, uv, options)


def install(slot: Slot, target: Target, extras: list[str], uv: Uv, options: list[str]) -> tuple[str, ...]:
    """Install all but the local packages. Return a line for each of the app's versions that had to change."""
    with resolving(target, slot.folder, uv, options) as resolver:
        chosen, sources, app = resolver.resolve(extras), resolver.sources, resolver.project
        folders = {line: _folder_of(line) for line in resolver.lines}
        lines = [_with_hashes(line, resolver) for line, folder in folders.items() if not folder]
        files = [sources.write("install.txt", lines), *sources.ties(resolver.tied & set(chosen))]
        common = [options[0], "--no-deps", "--verify-hashes", *sources.options()]
        uv("pip", "install", *common, *(f"--requirements={file}" for file in files))
        replaced = {item.distribution for item in target.install if item.path != app.folder}
        local = [resolver.copies.original(folder) for folder in folders.values() if folder]
        local += [folder for folder, name in app.packages if name is None or name not in replaced]
        # Another checkout may use this environment, and then means its own folders.
        movable = set(app.local_folders()) - set(_libraries(target))
        places = [app.relative(folder) if folder in movable else str(folder) for folder in local]
        (slot.folder / _LOCAL).write_text(json.dumps(list(dict.fromkeys(places))), encoding="utf-8")
        if sources.is_private:
            (slot.folder / _PRIVATE).touch()
        (slot.folder / _RESOLVED).write_text("\n".join(resolver.lines), encoding="utf-8")
        return tuple(
            f"{name} {resolver.preferred[name]} to {chosen[name]}" for name in resolver.moved(chosen)
        )


def local_packages(slot: Slot, target: Target) -> list[Path]:
    """Return the folders that `install` left out, as they lie in this target's checkout."""
    base = target.project.folder if target.project else slot.folder
    return [(base / place).resolve() for place in json.loads((slot.folder / _LOCAL).read_bytes())]


def install_local(slot: Slot, target: Target, folders: list[Path], uv: Uv) -> None:
    """Install these folders so that their code is read in place."""
    python = f"--python={slot.folder}"
    with (
        _sources(target, slot.folder, uv, python) as (_, sources),
        Copies(slot.folder / "built", local_folders(folders)) as copies,
    ):
        for folder in folders:
            uv("pip", "install", python, "--no-deps", *sources.options(), f"--editable={copies.of(folder)}")
        for site in slot.folder.glob("[lL]ib/**/site-packages"):
            copies.point_back(site)


@contextlib.contextmanager
def _sources(target: Target, home: Path, uv: Uv, python: str) -> Iterator[tuple[Path, Sources]]:
    projects = [target.project or Project(home), *map(read_project, _libraries(target))]
    # The working files may hold an index's password, so they do not stay in the environment.
    with tempfile.TemporaryDirectory(dir=home) as work:
        yield Path(work), Sources(projects, Path(work), uv, python.removeprefix("--python="))


def _libraries(target: Target) -> list[Path]:
    """Return the folders that the target installs, other than the app's."""
    app = target.project and target.project.folder
    return [item.path for item in target.install if item.path and item.path.is_dir() and item.path != app]


def installed(environment: Environment) -> list[str] | None:
    """Return the installed requirements, without local packages, or None if the app has a private index."""
    folder = environment.interpreter.parent.parent
    if (folder / _PRIVATE).exists():
        return None
    lines = requirement_lines(read_text(folder / _RESOLVED) if (folder / _RESOLVED).exists() else "")
    return [
        line for line in lines if (item := as_requirement(line)) and not (item.url or "").startswith("file:")
    ]


def _url_of(line: str) -> str | None:
    item = as_requirement(line)
    return item.url if item else line.removeprefix("-e ").partition(" ; ")[0]


def _folder_of(line: str) -> Path | None:
    place = locate(url, Path()) if (url := _url_of(line)) else None
    return place if isinstance(place, Path) and place.is_dir() else None


def _with_hashes(line: str, resolver: Resolver) -> str:
    """Return a resolved line with the hashes that the app gives for it."""
    item, url = as_requirement(line), _url_of(line)
    name, version = name_in(line), exact_version(item) if item else None
    if not (url or version) or (url and (name in resolver.named or url.startswith("git+"))):
        return line
    releases = [release for release in resolver.project.releases if release.name == name]
    if version:  # a hash that is given with no version is for the app's own file, and not for a target
        is_apps = name not in resolver.named
        releases = [one for one in releases if (is_same(version, one.version) if one.version else is_apps)]
    hashes = [digest for release in releases for digest in release.hashes]
    return " ".join([line, *(f"--hash={digest}" for digest in hashes)])
