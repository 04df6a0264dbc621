"""Where an app is: its folder, its module and the name of its graph."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from verify_claims._apps.environment import TELEMETRY_OFF
from verify_claims._apps.settings import Settings, read_settings
from verify_claims._errors import InputError, Place, shown, suggest
from verify_claims._projects.project import Project, read_project
from verify_claims_worker.own import expression, likely_graphs

_REFERENCE = re.compile(r"(.+?\.py|[^\W\d][\w.]*):([^\W\d].*)")


@dataclass(frozen=True)
class App:
    root: Path
    """The app's working folder."""
    file: Path | None
    module: str | None
    """The name to import, or None for a file whose name is no identifier."""
    name: str
    paths: tuple[Path, ...]
    """The folders to import from."""
    project: Project | None
    env_file: str | None
    reference: str
    env: dict[str, str] = field(default_factory=dict)
    """The variables that the app's settings file gives, with dummies in place of secrets."""
    call: bool = False
    """Whether `name` is any function, and not a graph."""
    withheld: frozenset[str] = frozenset()
    """The keys that get no dummy value."""


def split_reference(reference: str) -> tuple[str, str] | None:
    """Return the file or the module, and what follows the colon."""
    parts = _REFERENCE.fullmatch(reference)
    return (parts[1], parts[2]) if parts else None


def code_of(reference: str, project: Path | None, base: Path) -> Path | None:
    """Return the file or the package that `find_app` would load, if these folders hold it."""
    home = project or base
    settings = read_settings(home)
    if (parts := _REFERENCE.fullmatch(_expand_name(reference, settings))) is None:
        return None
    if parts[1].endswith(".py"):
        places = [home / parts[1], base / parts[1]]
    else:
        stems = [top.joinpath(*parts[1].split(".")) for top in _paths(home, settings)]
        places = [place for stem in stems for place in (stem.with_suffix(".py"), stem / "__init__.py")]
    return next((place.resolve() for place in places if place.is_file()), None)


def find_app(
    reference: str, project: Path | None, base: Path, place: Place | None, *, call: bool = False
) -> App:
    """Return the app that `reference` names in the project, or else in `base`."""
    home = project or base
    settings = read_settings(home)
    written = _expand_name(reference, settings)
    if settings and reference in settings.graphs:
        place = settings.document.place("graphs", reference)
        project = home  # that file says what the app needs
    if (parts := _REFERENCE.fullmatch(written)) is None:
        if call:
            raise InputError(f'"{written}" names no function. Write file.py:name or module:name.', place)
        hint = suggest(reference, list(settings.graphs)) if settings else likely_graphs.hint(home)
        forms = "file.py:name, module:name, or a name in the project's settings file"
        raise InputError(f'"{written}" names no graph. A graph is {forms}.{hint}', place)
    try:
        expression.parse(parts[2])
    except ValueError:
        forms = 'attributes, and calls with literal arguments, as in Service("eu").graph'
        raise InputError(f'"{parts[2]}" cannot be read. A name may have {forms}.', place) from None
    paths = _paths(home, settings)
    if settings:
        settings.check()
    file, module = None, str(parts[1]) or None
    if parts[1].endswith(".py"):
        file = _find_file(parts[1], home, base, place, call=call)
        top, module = _find_import(file, paths)
        if project is None and not file.is_relative_to(home):
            home, paths = top, []
        paths = [top, *paths, file.parent]
    return App(
        root=home,
        file=file,
        module=module,
        name=parts[2],
        paths=tuple(dict.fromkeys(paths)),
        project=settings.project(project) if settings else read_project(project) if project else None,
        env_file=settings.env_file if settings else None,
        reference=reference,
        env=(settings.env() if settings else {}) | (TELEMETRY_OFF if call else {}),
        call=call,
    )


def _expand_name(reference: str, settings: Settings | None) -> str:
    entry = settings.graphs.get(reference, reference) if settings else reference
    return str(entry.get("path") if isinstance(entry, dict) else entry)


def _paths(home: Path, settings: Settings | None) -> list[Path]:
    listed = settings.dependencies() if settings else []
    local = [(home / item).resolve() for item in listed if item.startswith((".", "/"))]
    paths = [folder for top in (home, *local) for folder in (top, top / "src") if folder.is_dir()]
    return paths + [folder.parent for folder in local if (folder / "__init__.py").is_file()]


def _find_file(written: str, home: Path, base: Path, place: Place | None, *, call: bool) -> Path:
    for folder in (home, base):
        if (folder / written).is_file():
            return (folder / written).resolve()
    nearby = [
        str(Path(written).with_name(path.name)) for path in sorted((home / written).parent.glob("*.py"))
    ]
    hint = suggest(written, nearby) + ("" if call else likely_graphs.hint(home))
    raise InputError(f'there is no file "{written}" in {shown(home)}.{hint}', place)


def _find_import(file: Path, paths: list[Path]) -> tuple[Path, str | None]:
    """Return the folder and the module name with which the file's relative imports work."""
    top = file.parent
    while (top / "__init__.py").is_file() and top not in paths and top.name.isidentifier():
        top = top.parent
    above = [folder for folder in paths if top.is_relative_to(folder)]
    if top == file.parent and above and re.search(rb"(?m)^from \.", file.read_bytes()):
        top = max(above, key=lambda folder: len(folder.parts))  # a package with no __init__.py
    parts = file.relative_to(top).with_suffix("").parts
    name = ".".join(parts).removesuffix(".__init__")
    return top, name if all(part.isidentifier() for part in parts) else None
