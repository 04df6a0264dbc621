"""Requirements as text, alone or as the lines of a file."""

import re
from collections.abc import Iterable, Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

_HASH = re.compile(r"--hash[= ]+(\S+)")


def requirement_lines(text: str) -> Iterator[str]:
    """Yield each line without its comment and its hashes."""
    return (line for line, _ in hashed_lines(text))


def hashed_lines(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each line without its comment and its hashes, together with the list of those hashes."""
    for line in text.replace("\\\n", " ").split("\n"):
        written = re.sub(r"(^|\s)#.*|--require-hashes", "", line)
        if bare := _HASH.sub("", written).strip():
            yield bare, _HASH.findall(written)


def name_in(line: str) -> str:
    """Return the name of the package that a requirement, or the path or URL of an archive, stands for."""
    item = None if re.fullmatch(r"[\w.-]+\.(whl|tar\.gz)", line) else as_requirement(line)
    return canonicalize_name(item.name if item else re.split(r"-\d", line.rpartition("/")[2])[0])


def exact_version(item: Requirement) -> str | None:
    exact = [part.version for part in item.specifier if part.operator in ("==", "===")]
    return next((version for version in exact if "*" not in version), None)


def as_requirement(line: str) -> Requirement | None:
    """Parse a requirement. Return None for an option, a path or a bare URL."""
    try:
        return Requirement(line)
    except InvalidRequirement:
        return None


def with_extras(name: str, extras: Iterable[str]) -> str:
    return f"{name}[{listed}]" if (listed := ",".join(sorted(extras))) else name


def without_credentials(text: str) -> str:
    text = re.sub(r"(?i)([?&][\w-]*(?:token|key|secret|password|sig)[\w-]*=)[^&#\s`)]+", r"\1***", text)
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)
