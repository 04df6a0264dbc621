"""Where a user's graph is: its folder, its module and its name."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._adapters import registry
from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._files.document import Document, read_document
from verify_claims._projects.project import Project, read_project

REFERENCE = re.compile(r"(.+\.py|[^\W\d][\w.]*):([^\W\d][\w.]*)")


@dataclass(frozen=True)
class App:
    root: Path
    """The folder that it is run from."""
    file: Path | None
    module: str | None
    """How it is imported; None for a file whose name no import can spell."""
    name: str
    paths: tuple[Path, ...]
    """The folders to import from."""
    project: Project | None
    env_file: str | None
    reference: str
    env: dict[str, str] = field(default_factory=dict)
    """The variables that the app's settings file gives, with dummies in place of secrets."""


def settings_in(folder: Path) -> Document | None:
    """The file in which a framework's own tools look for an app's graphs."""
    names = (adapter.manifest.app_file for adapter in registry.bundled().values())
    found = [folder / name for name in names if name and (folder / name).is_file()]
    if not found:
        return None
    document = read_document(found[0])
    if not isinstance(document.data, dict) or not isinstance(document.data.get("graphs", {}), dict):
        raise document.error('"graphs" must map each name to its "file.py:name".', "graphs")
    return document


def graph_names(folder: Path) -> list[str]:
    settings = settings_in(folder)
    return list(settings.data.get("graphs", {})) if settings else []


def find_app(reference: str, project: Path | None, base: Path, place: Place | None) -> App:
    """`reference` is looked for in the project, and then from `base`."""
    home = project or base
    settings = settings_in(home)
    data = settings.data if settings else {}
    written = reference
    if settings and reference in data.get("graphs", {}):
        entry, place = data["graphs"][reference], settings.place("graphs", reference)
        project = home  # that file says what the app needs
        written = str(entry.get("path") if isinstance(entry, dict) else entry)
    if (parts := REFERENCE.fullmatch(written)) is None:
        hint = suggest(reference, graph_names(home))
        forms = "file.py:name, module:name, or a name in the project's settings file"
        raise InputError(f'"{written}" names no graph. A graph is {forms}.{hint}', place)
    listed = data.get("dependencies")
    dependencies = [str(item) for item in listed] if isinstance(listed, list) else []
    local = [(home / item).resolve() for item in dependencies if item.startswith(".")]
    paths = [folder for top in (home, *local) for folder in (top, top / "src") if folder.is_dir()]
    paths += [folder.parent for folder in local if (folder / "__init__.py").is_file()]
    file, module = None, str(parts[1]) or None
    if parts[1].endswith(".py"):
        file = _file(parts[1], home, base, place)
        top, module = _importable(file, paths)
        if project is None and not file.is_relative_to(home):
            home, paths = top, []
        paths = [top, *paths, file.parent]
    env_file = data.get("env")
    return App(
        root=home,
        file=file,
        module=module,
        name=parts[2],
        paths=tuple(dict.fromkeys(paths)),
        project=read_project(project, dependencies) if project else None,
        env_file=Path(env_file).name if isinstance(env_file, str) else None,
        reference=reference,
    )


def _file(written: str, home: Path, base: Path, place: Place | None) -> Path:
    for folder in (home, base):
        if (folder / written).is_file():
            return (folder / written).resolve()
    nearby = [
        str(Path(written).with_name(path.name)) for path in sorted((home / written).parent.glob("*.py"))
    ]
    raise InputError(f'there is no file "{written}" in {shown(home)}.{suggest(written, nearby)}', place)


def _importable(file: Path, paths: list[Path]) -> tuple[Path, str | None]:
    """The folder to import it from, and its module's name there. Its relative imports then work."""
    top = file.parent
    while (top / "__init__.py").is_file() and top not in paths and top.name.isidentifier():
        top = top.parent
    above = [folder for folder in paths if top.is_relative_to(folder)]
    if top == file.parent and above and re.search(rb"(?m)^from \.", file.read_bytes()):
        top = max(above, key=lambda folder: len(folder.parts))  # a package with no __init__.py
    parts = file.relative_to(top).with_suffix("").parts
    name = ".".join(parts).removesuffix(".__init__")
    return top, name if all(part.isidentifier() for part in parts) else None
