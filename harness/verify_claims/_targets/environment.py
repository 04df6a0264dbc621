"""An environment that is ready to run checks."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name

from verify_claims._errors import NoVerdict

_PROBE = """
import importlib.metadata, json, platform
found = [(d.metadata["Name"], d.version) for d in importlib.metadata.distributions()]
print("\\n" + json.dumps([platform.python_version(), found]))
"""
_OLDEST = (3, 10)


@dataclass(frozen=True)
class Environment:
    interpreter: Path
    python: str
    """The Python version. It is empty for a Node target."""
    packages: dict[str, str]
    requirements: tuple[str, ...] = ()
    """The requirements that were asked for, without their dependencies."""
    node: str | None = None
    """The version of Node, for a Node target."""
    folder: Path | None = None
    """Where a Node target's `node_modules` is."""
    moved: tuple[str, ...] = ()
    """Each of the app's pinned versions that the target forced to change."""

    @property
    def runtime(self) -> str:
        return f"Node {self.node}" if self.node else f"Python {self.python}"


class Probed(NamedTuple):
    version: str
    facts: Any

    def is_older_than(self, oldest: tuple[int, int]) -> bool:
        return tuple(map(int, self.version.split(".")[:2])) < oldest


def probe(command: list[str]) -> Probed | None:
    """Run an interpreter, and return the JSON `[version, facts]` on its last line, or None on failure."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=60)
        return Probed(*json.loads(done.stdout.splitlines()[-1]))
    except (OSError, subprocess.SubprocessError, ValueError, IndexError, TypeError):
        return None


def inspect_interpreter(interpreter: Path) -> Environment:
    probed = probe([str(interpreter), "-I", "-B", "-c", _PROBE])
    if probed is None:
        raise NoVerdict(f"{interpreter} does not run as Python 3.10 or later.")
    python, found = probed
    if probed.is_older_than(_OLDEST):
        raise NoVerdict(f"{interpreter} is Python {python}, and targets need 3.10 or later.")
    # Of two distributions with one name, the first on the path is imported.
    packages: dict[str, str] = {canonicalize_name(name): version for name, version in reversed(found) if name}
    return Environment(interpreter, python, dict(sorted(packages.items())))
