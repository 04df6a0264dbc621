"""A target's specification, before anything is installed."""

import datetime
import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from verify_claims._adapters import registry
from verify_claims._adapters.manifest import Adapter, Runtime
from verify_claims._errors import InputError, Place
from verify_claims._files.requirements import as_requirement
from verify_claims._files.toml import distribution_of, read_toml
from verify_claims._targets import npm

if TYPE_CHECKING:
    from verify_claims._projects.project import Project

Form = Literal["executable", "checkout", "numbers"]
_BUILD_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_URL = re.compile(r"(git\+[a-z]+|https?|file)://\S+")
_EXTRAS = re.compile(r"(.*?)(\[[\w\s,.-]*\])?", re.DOTALL)


@dataclass(frozen=True)
class Install:
    """One thing to install: a requirement, a URL, an archive, or a project folder."""

    text: str
    distribution: str | None = None
    path: Path | None = None
    runtime: Runtime = "python"
    misnamed: InputError | None = field(default=None, compare=False)
    """The error for any check but of docs, if the name is an adapter's and not its framework's."""

    @property
    def arguments(self) -> list[str]:
        return [f"--editable={self.text}"] if self.path and self.path.is_dir() else [self.text]

    def fingerprint(self) -> str:
        """Return a text that changes when a reinstall is needed. It omits code, which is read in place."""
        if self.path is None:
            return self.text
        files = [self.path]
        if self.path.is_dir():
            files = [*(self.path / name for name in _BUILD_FILES), *self.path.glob("*requirements*.txt")]
            files += self.path.glob("requirements/*.txt")
            files += [self.path / "uv.toml", self.path / "pdm.toml"]
        content = b"".join(file.read_bytes() for file in sorted(files) if file.is_file())
        return f"{self.text} {hashlib.sha256(content).hexdigest()}"


@dataclass(frozen=True)
class Target:
    name: str
    install: tuple[Install, ...] = ()
    pins: tuple[str, ...] = ()
    as_of: datetime.date | None = None
    python: str | None = None
    """The Python version to build with."""
    interpreter: Path | None = None
    """An existing environment, which is never changed."""
    adapter: Adapter | None = None
    project: "Project | None" = None
    """An app that is installed too. It keeps its versions unless this target needs others."""
    missing: str | None = None
    """For an optional target that was not supplied: how to supply it."""
    form: Form | None = None
    """The kind of target, if it is not an environment. Arithmetic is checked on `numbers`."""
    path: Path | None = None
    """The executable, or the checkout's folder."""
    commit: str | None = None
    """The commit that the checkout is expected to be at."""
    locked: bool = False
    """Whether the target is just the claim's app, with the app's own versions."""
    ref: str | None = None
    """The git ref at which the claim's app is taken, in place of the working tree."""
    resolved_with: str | None = None
    """A key that the sides of a comparison share, so that their environments are of the same age."""
    previous: tuple[Install, ...] = field(default=(), compare=False)
    """What to install for the release before this one, if a step names the target `previous`."""
    beside: tuple[Path, ...] = field(default=(), compare=False)
    """The folders of all the targets that are listed with this target."""

    @property
    def folder(self) -> Path | None:
        """The folder of a checkout, or of a project that is installed from a folder."""
        paths = [self.path, *(item.path for item in self.install)]
        return next((path for path in paths if path and path.is_dir()), None)

    @property
    def runtime(self) -> Runtime:
        if self.install:
            return self.install[0].runtime
        return self.adapter.manifest.runtime if self.adapter else "python"

    @property
    def distribution(self) -> str | None:
        if self.adapter:
            return self.adapter.distribution
        return next((item.distribution for item in self.install if item.distribution), None)


def adapter_of(install: tuple[Install, ...]) -> Adapter | None:
    names = [item.distribution for item in install if item.distribution]
    adapters = registry.for_distributions(names, install[0].runtime) if install else []
    return adapters[0] if adapters else None


def read_install(text: str, base: Path, place: Place | None) -> Install:
    if _URL.fullmatch(text):
        return Install(text)
    if not npm.is_spec(text) and (local := _read_local(text, base, place)):
        return local
    text = _expand_adapter_name(text)
    if npm.is_spec(text):
        package, version = npm.read_spec(text, place)
        return Install(f"{package}@{version}" if version else package, package, runtime="node")
    requirement = read_requirement(text, place)
    name = canonicalize_name(requirement.name)
    adapter = registry.bundled().get(name)
    if adapter and adapter.distribution != name:
        return Install(
            text, name, misnamed=InputError(_describe_wrong_name(adapter, requirement, text), place)
        )
    return Install(text, name)


def _describe_wrong_name(adapter: Adapter, requirement: Requirement, text: str) -> str:
    title, renamed = adapter.manifest.title, adapter.manifest.renamed_in
    meant = adapter.distribution + text[len(requirement.name) :]
    if renamed is None:
        return f'the distribution "{adapter.name}" is not {title}. Did you mean "{meant}"?'
    bounds = [part for part in requirement.specifier if part.operator in ("==", "<", "<=", "~=")]
    if any(renamed not in part and Version(part.version.rstrip(".*")) <= Version(renamed) for part in bounds):
        meant = f"{adapter.distribution}>={renamed}"
    return (
        f'"{adapter.name}" is the former name of "{adapter.distribution}", which has {title} '
        f'from {renamed} on. The adapter uses the new name. Did you mean "{meant}"?'
    )


def _expand_adapter_name(text: str) -> str:
    """Replace an adapter's name with its framework's requirement. For npm, a version may follow."""
    if adapter := registry.named(text):
        return adapter.requirement
    name = re.split("@|==", text)[0]
    adapter = registry.bundled().get(name)
    return adapter.requirement + text[len(name) :] if adapter and adapter.manifest.runtime == "node" else text


def read_requirement(text: str, place: Place | None) -> Requirement:
    requirement = as_requirement(text)
    if requirement is None or re.fullmatch(r"v?\d+(\.\w+)+", requirement.name) or not text.isprintable():
        raise InputError(f'"{text}" is not a requirement. Write it as in "langgraph==1.3.6".', place)
    return requirement


def path_from(base: Path, text: str) -> Path:
    return Path(text).expanduser() if text.startswith("~/") else base / text


def _read_local(text: str, base: Path, place: Place | None) -> Install | None:
    written, extras = _EXTRAS.fullmatch(text).groups("")  # type: ignore[union-attr]
    path = path_from(base, written)
    is_path = written.startswith((".", "/", "~")) or (re.search(r"[/\\]", written) and "@" not in written)
    if written.endswith((".whl", ".tar.gz")) and path.is_file():
        name = re.split(r"-\d", path.name)[0]
        return Install(f"{path.resolve()}{extras}", canonicalize_name(name), path.resolve())
    # An adapter's name means the published package, even beside a checkout of that name.
    if (is_path or written not in registry.bundled()) and (is_project(path) or (is_path and _is_app(path))):
        distribution = distribution_of(read_toml(path / "pyproject.toml"))
        return Install(f"{path.resolve()}{extras}", distribution, path.resolve())
    if is_path:
        problem = f"holds none of {', '.join(_BUILD_FILES)}" if path.is_dir() else "does not exist"
        raise InputError(f'the project folder "{written}" {problem}.', place)
    return None


def _is_app(folder: Path) -> bool:
    """Tell whether a framework's settings file makes the folder an app, which need be no package."""
    names = (adapter.manifest.app_file for adapter in registry.bundled().values())
    return any((folder / name).is_file() for name in names if name)


def is_project(folder: Path) -> bool:
    try:
        return any((folder / name).is_file() for name in _BUILD_FILES)
    except OSError:  # a long requirement is not a valid file name
        return False


def find_interpreter(text: str, base: Path) -> Path | None:
    """Return the interpreter at that path, or in the virtual environment at that path."""
    path = path_from(base, text)
    for candidate in (path, path / "bin" / "python", path / "Scripts" / "python.exe"):
        if re.fullmatch(r"(python|pypy)[\d.]*\w?(\.exe)?", candidate.name) and candidate.is_file():
            # Not resolved: a virtual environment's interpreter is a link to the system's.
            return candidate.absolute()
    return None


def read_date(text: str, place: Place | None) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise InputError(f'"{text}" is not a date. Write it as in 2026-12-20.', place) from None
