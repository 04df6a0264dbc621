"""Which app a target runs. A target that is a folder of the app runs the graph in that folder."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path

from verify_claims._apps.app import App, code_of, find_app, split_reference
from verify_claims._errors import InputError, Place, shown
from verify_claims._files.toml import distribution_of, read_toml
from verify_claims._targets.target import Target


@dataclass(frozen=True)
class Location:
    """Where a claim says that a graph is."""

    reference: str
    project: Path | None
    base: Path
    place: Place | None
    call: bool = False
    """Whether the reference names any function, and not a graph."""

    def app(self) -> App:
        return find_app(self.reference, self.project, self.base, self.place, call=self.call)

    def code(self) -> Path | None:
        return code_of(self.reference, self.project, self.base)


def resolve_location(target: Target, given: Location) -> Location:
    """Return where the app of this target is."""
    if (folder := target.folder) is None or target.form:
        return given
    # The deepest folder comes first, since one checkout may lie inside another.
    code, folders = given.code(), sorted({folder, *target.beside}, key=lambda one: -len(one.parts))
    home = next((one for one in folders if code and code.is_relative_to(one)), None)
    if home is None and code and target.adapter:  # a framework's checkout, whose examples are not meant
        return given
    own = _move_location(given, home, folder) if home else replace(given, project=folder, base=folder)
    if (found := own.code()) and found.is_relative_to(folder):
        return own
    if home is None or home == folder or (target.adapter and not _has_same_distribution(home, target)):
        return given  # the folder is a library that the app uses
    problem = (
        f'the target "{target.name}" is the folder {shown(folder)}, which has no graph "{given.reference}"'
    )
    raise InputError(f"{problem}. Give it its own graph, or name its project.", given.place)


def _move_location(given: Location, home: Path, folder: Path) -> Location:
    """Return the same place in `folder` as the one that `given` has in `home`."""

    def moved(path: Path) -> Path:
        return folder / path.relative_to(home) if path.is_relative_to(home) else folder

    start, reference = given.project or given.base, given.reference
    file, name = split_reference(reference) or ("", "")
    if file.endswith(".py") and (code := given.code()):
        reference = moved(code).as_posix()
        with contextlib.suppress(ValueError):
            reference = moved(code).relative_to(moved(start)).as_posix()
        reference += f":{name}"
    return replace(given, reference=reference, project=moved(start), base=moved(start))


def _has_same_distribution(folder: Path, target: Target) -> bool:
    return distribution_of(read_toml(folder / "pyproject.toml")) == target.distribution
