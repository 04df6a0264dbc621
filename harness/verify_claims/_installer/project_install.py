"""Installing a target that has an app or a local folder, from the sources that their files name."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from verify_claims._files.requirements import as_requirement, exact_version, name_in, requirement_lines
from verify_claims._files.text import read_text
from verify_claims._files.toml import read_toml, table, tables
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
_PRIVATE = "has-own-index"


@contextlib.contextmanager
def resolving(target: Target, home: Path, uv: Uv, options: list[str]) -> Iterator[Resolver]:
    """Yield a resolver that works in `home`, where uv must run. The first of `options` names the Python."""
    folders = [item.path for item in target.install if item.path and item.path.is_dir()]
    app = target.project or Project(home)
    projects = [app, *(read_project(folder) for folder in folders if folder != app.folder)]
    built = [*folders, *(folder for folder, _ in app.packages), *_exported_folders(app)]
    # The working files may hold an index's password, so they do not stay in the environment.
    with (
        tempfile.TemporaryDirectory(dir=home) as work,
        Copies(home / "built", local_folders(built)) as copies,
    ):
        sources = Sources(projects, Path(work), uv, options[0].removeprefix("--python="))
        yield Resolver(target, sources, copies, Path(work), uv, options)


def install(slot: Slot, target: Target, extras: list[str], uv: Uv, options: list[str]) -> tuple[str, ...]:
    """Install the target. Return a line for each of the app's pinned versions that had to change."""
    with resolving(target, slot.folder, uv, options) as resolver:
        chosen, sources = resolver.resolve(extras), resolver.sources
        lines = [_to_install(line, resolver) for line in resolver.lines]
        files = [sources.write("install.txt", lines), *sources.ties(resolver.tied & set(chosen))]
        common = [options[0], "--compile-bytecode", "--no-deps", "--verify-hashes", *sources.options()]
        uv("pip", "install", *common, *(f"--requirements={file}" for file in files))
        replaced = {item.distribution for item in target.install if item.path != resolver.project.folder}
        for folder, name in resolver.project.packages:
            if name is None or name not in replaced:
                uv("pip", "install", *common, f"--editable={resolver.copies.of(folder)}")
        for site in slot.folder.glob("[lL]ib/**/site-packages"):
            resolver.copies.point_back(site)
        if sources.is_private:
            (slot.folder / _PRIVATE).touch()
        (slot.folder / _RESOLVED).write_text("\n".join(resolver.lines), encoding="utf-8")
        return tuple(
            f"{name} {resolver.preferred[name]} to {chosen[name]}" for name in resolver.moved(chosen)
        )


def installed(environment: Environment) -> list[str] | None:
    """Return the installed requirements, without local packages, or None if the app has a private index."""
    folder = environment.interpreter.parent.parent
    if (folder / _PRIVATE).exists():
        return None
    lines = requirement_lines(read_text(folder / _RESOLVED) if (folder / _RESOLVED).exists() else "")
    return [
        line for line in lines if (item := as_requirement(line)) and not (item.url or "").startswith("file:")
    ]


def _to_install(line: str, resolver: Resolver) -> str:
    """Return a resolved line with the hashes that the app gives for it. A local folder becomes editable."""
    item = as_requirement(line)
    url = item.url if item else None if line.startswith("-") else line
    if url and isinstance(place := locate(url, Path()), Path) and place.is_dir():
        return f"-e {place.as_uri()}"
    name, version = name_in(line), exact_version(item) if item else None
    if not (url or version) or (url and (name in resolver.named or url.startswith("git+"))):
        return line
    releases = [release for release in resolver.project.releases if release.name == name]
    if version:  # a hash that is given with no version is for the app's own file, and not for a target
        is_apps = name not in resolver.named
        releases = [one for one in releases if (is_same(version, one.version) if one.version else is_apps)]
    hashes = [digest for release in releases for digest in release.hashes]
    return " ".join([line, *(f"--hash={digest}" for digest in hashes)])


def _exported_folders(app: Project) -> Iterator[Path]:
    for file in app.exported:
        yield file.parent
        for package in tables(read_toml(file).get("package")) if file.name == "uv.lock" else ():
            paths = [
                path for key, path in table(package, "source").items() if key in ("editable", "directory")
            ]
            yield from ((file.parent / path).resolve() for path in paths)
