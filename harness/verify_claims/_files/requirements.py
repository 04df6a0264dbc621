"""Requirements as text, alone or as the lines of a file."""

import re
from collections.abc import Iterable, Iterator

from packaging.requirements import InvalidRequirement, Requirement


def requirement_lines(text: str) -> Iterator[str]:
    """Without comments and hashes. A hash could not hold once a target moves a package."""
    for line in text.replace("\\\n", " ").split("\n"):
        bare = re.sub(r"(^|\s)#.*|--hash[= ]\S+|--require-hashes", "", line).strip()
        if bare:
            yield bare


def as_requirement(line: str) -> Requirement | None:
    """None for an option, a path or a bare URL."""
    try:
        return Requirement(line)
    except InvalidRequirement:
        return None


def with_extras(name: str, extras: Iterable[str]) -> str:
    return f"{name}[{listed}]" if (listed := ",".join(sorted(extras))) else name
