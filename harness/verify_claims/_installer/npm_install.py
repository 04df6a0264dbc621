"""Builds a Node target's environment with npm."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from verify_claims._errors import Unavailable
from verify_claims._targets import npm
from verify_claims._targets.environment import Environment, probe
from verify_claims._targets.target import Target

_OLDEST = (20, 6)
_HINT = f"Install Node.js {'.'.join(map(str, _OLDEST))} or later, with npm, from https://nodejs.org"
# These variables would load code into npm, or change which packages it chooses and where they go.
_AMBIENT = ("node_options", "node_env", "npm_config_before", "npm_config_global", "npm_config_prefix")

Run = Callable[[list[str], Path, dict[str, str]], object]
"""Runs an installer's command in a folder, with that environment."""


@dataclass(frozen=True)
class Node:
    path: Path
    version: str


@cache
def find_node() -> Node:
    """Find the real node binary. A version manager's shim would fail in a job, whose HOME is empty."""
    found = shutil.which("node")
    if found is None:
        raise Unavailable(f"there is no node on PATH. {_HINT}")
    probed = probe([found, "-p", "JSON.stringify([process.versions.node, process.execPath])"])
    if probed is None:
        raise Unavailable(f"{found} does not run as Node.js. {_HINT}")
    if probed.is_older_than(_OLDEST):
        raise Unavailable(f"{found} is Node.js {probed.version}. {_HINT}")
    return Node(Path(probed.facts), probed.version)


def install(folder: Path, target: Target, extras: list[str], run: Run) -> Environment:
    node, asked = find_node(), [*(item.text for item in target.install), *extras]
    _npm_install(folder, target, extras, run, ["--no-package-lock", "--prefer-online"])
    packages = dict(sorted(_installed(folder / "node_modules")))
    return Environment(node.path, "", packages, tuple(asked), node=node.version, folder=folder)


def newest(folder: Path, target: Target, run: Run) -> dict[str, str]:
    """Return the version of each package that an install would choose now."""
    # With its own cache, npm would give an old answer when the registry is down.
    options = ["--package-lock-only", "--package-lock", f"--cache={folder / 'cache'}", "--fetch-retries=1"]
    _npm_install(folder, target, [], run, [*options, "--lockfile-version=3"])
    packages = json.loads((folder / "package-lock.json").read_bytes())["packages"]
    return {path.removeprefix("node_modules/"): entry.get("version") for path, entry in packages.items()}


def _npm_install(folder: Path, target: Target, extras: list[str], run: Run, more: list[str]) -> None:
    if (program := shutil.which("npm")) is None:
        raise Unavailable(f"there is no npm on PATH. {_HINT}")
    # If the target and the adapter both name a package, the target's version wins.
    wanted = _versions([*extras, *(item.text for item in target.install)])
    pins = _versions(target.pins)
    project = {
        "private": True,
        "dependencies": {name: pins.get(name, "*") if want == "*" else want for name, want in wanted.items()},
        "overrides": {name: version for name, version in pins.items() if name not in wanted},
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "package.json").write_text(json.dumps(project, indent=1), encoding="utf-8")
    options = [f"--prefix={folder}", "--no-audit", "--no-fund", "--loglevel=error", *more]
    options += [f"--before={target.as_of}T23:59:59Z"] if target.as_of else []
    env = {name: value for name, value in os.environ.items() if name.lower() not in _AMBIENT}
    run([program, "install", *options], folder, env)


def _versions(specs: Iterable[str]) -> dict[str, str]:
    return {name: version or "*" for name, version in map(npm.read_spec, specs)}


def _installed(modules: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and version of each package that a program can import."""
    for file in [*modules.glob("*/package.json"), *modules.glob("@*/*/package.json")]:
        version = json.loads(file.read_bytes()).get("version")
        yield file.parent.relative_to(modules).as_posix(), str(version)


def complaint(output: str) -> str:
    """Return npm's error message, without its prefixes and the path of its log."""
    lines = (re.sub(r"^npm (error|ERR!|warn)\s*", "", line) for line in output.splitlines())
    return "\n".join(line for line in lines if "complete log of this run" not in line)
