"""How packages from npm are written: `@scope/name@VERSION`, or `npm:NAME@VERSION`."""

import re

from verify_claims._errors import InputError, Place

NAME = r"(?:@\w[\w.~-]*/)?\w[\w.~-]*"
_SPEC = re.compile(rf"(?:npm:)?({NAME})(?:(?:@|==)([\w^~<>=*][\w.^~<>=*+| -]*))?", re.ASCII)


def is_spec(text: str) -> bool:
    return text.startswith(("npm:", "@"))


def read_spec(text: str, place: Place | None = None) -> tuple[str, str | None]:
    """Return the package's name, and its version, range or tag."""
    if spec := _SPEC.fullmatch(text):
        return spec[1], spec[2]
    raise InputError(f'"{text}" is not a package of npm. Write it as in "npm:zod@4.1.0".', place)


def exact_version(text: str) -> str | None:
    version = read_spec(text)[1]
    return version if version and re.fullmatch(r"\d+\.\d+\.\d+(-[\w.-]+)?", version) else None


def is_reference(text: str) -> bool:
    """Return whether the text is `module` or `module:name.name`. A module is a package or a path in one."""
    return bool(re.fullmatch(rf"(node:)?{NAME}(/[\w.~-]+)*(:(?!\d)[\w$]+(\.(?!\d)[\w$]+)*)?", text))


def split_reference(text: str) -> tuple[str, list[str]]:
    prefix = "node:" if text.startswith("node:") else ""
    module, _, path = text.removeprefix(prefix).partition(":")
    return prefix + module, path.split(".") if path else []
