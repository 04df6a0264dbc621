"""Targets that are an executable or a checkout. These are never fetched, built or changed."""

import os
import shutil
from pathlib import Path

from verify_claims._errors import InputError, Place
from verify_claims._targets.target import Form, Target, is_project, path_from

FORMS: tuple[Form, ...] = ("executable", "checkout")


def find(form: Form, text: str, base: Path) -> Path | None:
    """Return the path of the executable or checkout, or None. A bare executable name may be on PATH."""
    path = path_from(base, text)
    try:
        if path.is_dir() if form == "checkout" else path.is_file() and os.access(path, os.X_OK):
            # Not resolved: a program may behave according to its link's name.
            return Path(os.path.normpath(path.absolute()))
    except OSError:  # a long requirement is not a valid file name
        return None
    found = shutil.which(text) if form == "executable" and Path(text).name == text else None
    return Path(found).absolute() if found else None


def required(form: Form, text: str, base: Path, place: Place | None) -> Path:
    if path := find(form, text, base):
        return path
    if form == "checkout":
        raise InputError(f'there is no folder "{text}". Clone the repository, and give its path.', place)
    raise InputError(f'there is no executable "{text}". Check its path and its permissions.', place)


def read_spec(spec: str, form: Form | None, *, plain_folders: bool) -> Target | None:
    """Parse a `--target` that is an executable or a checkout. `form` is that of the target it replaces.

    With `plain_folders`, any folder that is not a Python project is a checkout.
    """
    base = Path.cwd()
    for named in FORMS:
        if spec.startswith(f"{named}:"):
            form, spec = named, spec.removeprefix(f"{named}:")
    folder, commit = spec, None
    if form != "executable" and "@" in spec[1:] and not find("checkout", spec, base):
        folder, _, commit = spec.rpartition("@")
    if form is None and spec.startswith((".", "/", "~")):
        if find("executable", spec, base) and not spec.endswith((".whl", ".tar.gz")):
            form = "executable"
        elif plain_folders and (path := find("checkout", folder, base)) and (commit or not is_project(path)):
            form = "checkout"
    if form is None:
        return None
    path = required(form, folder if form == "checkout" else spec, base, None)
    return Target(
        path.name or form, form=form, path=path, commit=(commit or None) if form == "checkout" else None
    )
